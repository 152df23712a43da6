"""Who stands behind each submission: one student, or the members of a team."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from heldout_grader.classroom.lms.roster import Roster
from heldout_grader.classroom.store.students import (
    Author,
    Student,
    fold,
    match,
    name_keys,
    names_differ,
    squash,
)
from heldout_grader.texts import first_few


@dataclass
class Teams:
    """The `names` and `members` of teams, by the id of their submission."""

    names: dict[str, str] = field(default_factory=dict)
    members: dict[str, list[Student]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


def team_column(table: Roster, authors: Sequence[Student]) -> int | None:
    """The column that the submissions are named after, whatever its heading and language."""
    people = {key for student in table.students.values() for key in name_keys(student)}
    names = Counter(squash(a.name) for a in authors if not name_keys(a) & people)
    cells = defaultdict(set)
    for number in table.students:
        for index, cell in enumerate(table.sheet.rows[number]):
            if cell and index not in table.identity_columns and index not in table.marks_columns:
                cells[index].add(squash(cell))
    hits = {index: sum(names[text] for text in texts if text) for index, texts in cells.items()}
    best = max(hits, key=hits.__getitem__, default=None)
    # A worksheet may cover one section. Elsewhere, a few names could fit by chance.
    enough = 1 if table.shape.worksheet else max(len(authors) / 2, 1)
    return best if best is not None and hits[best] >= enough else None


def find_teams(authors: Sequence[Author], groups: Roster | None, roster: Roster | None) -> Teams:
    """A roster's teams count only where the submissions bear their names, and `groups` always."""
    teams = Teams()
    for author in authors:
        if author.members:
            teams.names[author.id], teams.members[author.id] = author.name, list(author.members)
    authors = [author for author in authors if not author.members]
    if not (table := groups or roster):
        return teams
    column = team_column(table, authors)
    if column is None and groups:
        column = groups.shape.roles.get("team")
    if column is None:
        return teams
    members, spelled = defaultdict(list), defaultdict(set)
    students, team_of = list(table.students.values()), []
    for number, student in table.students.items():
        team_of.append(name := "".join(table.sheet.rows[number][column : column + 1]).strip())
        if name:
            members[name].append(student)
            spelled[squash(name)].add(name)
    own = match(authors, students).pairs
    senders = defaultdict(list)
    for index, author in enumerate(authors):
        theirs = team_of[own[index]] if index in own else ""
        named = spelled.get(squash(author.name), set())
        named = {n for n in named if fold(n) == fold(author.name)} or named & {theirs} or named
        if len(named) > 1:
            teams.notes.append(f"{author.label} could be {' or '.join(sorted(named))}.")
        elif team := min(named, default=theirs if groups else ""):
            senders[team].append(author)
    for team, sent in senders.items():
        if sent[1:]:
            labels = " and ".join(author.label for author in sent)
            teams.notes.append(f"{team} handed in twice, so nobody shares the mark of {labels}.")
        else:
            teams.names[sent[0].id], teams.members[sent[0].id] = team, members[team]
    return teams


def suspected_teams(handed_in: Sequence[Student], roster: Roster) -> list[str]:
    """A team's file carries the team's name beside a number that looks like a student's."""
    by_number = {pair: s for s in roster.students.values() for pair in s.identifiers.items()}
    odd = [
        each.label
        for each in handed_in
        if (listed := by_number.get((roster.layout, each.identifiers.get(roster.layout, ""))))
        and names_differ(each, listed)
    ]
    if not odd or len(handed_in) >= len(roster.students):
        return []
    return [
        f"These files are not named after the student whose number they bear: {first_few(odd)}. "
        "If they are teams', the partners have no mark yet: grade again with --groups, a table of "
        "who is in which team."
    ]
