"""The students whom each submission of a lesson counts for."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Generic, TypeVar

from heldout_grader.classroom.intake.collecting import Submission
from heldout_grader.classroom.lms.roster import Roster, read_roster, take_attendance
from heldout_grader.classroom.lms.teams import find_teams, suspected_teams, team_column
from heldout_grader.classroom.store.folder import Assignment
from heldout_grader.classroom.store.records import Record, load_records
from heldout_grader.classroom.store.students import Student, squash, with_free_ids
from heldout_grader.errors import UserError

Work = TypeVar("Work", bound=Record | Submission)


@dataclass(frozen=True)
class Owners(Generic[Work]):
    """Each student who has work, with all that the roster adds. `teams` are named by work's id."""

    present: list[tuple[Student, Work]]
    missing: list[Student]
    teams: dict[str, str]
    notes: list[str]


def kept_table(path: Path) -> Roster | None:
    return read_roster(path) if path.exists() else None


def keep_groups(assignment: Assignment, path: Path) -> None:
    table = read_roster(path)
    if "team" not in table.shape.roles and not table.shape.worksheet:
        raise UserError(f"{path} does not say who is in which team. Head a column Group or Team.")
    table.sheet.save(assignment.groups)


def _as_listed(student: Student, listed: Student) -> Student:
    name = student.name if listed.name in ("", listed.id) else listed.name
    return Student(student.id, name, {**listed.identifiers, **student.identifiers})


def owners_of(assignment: Assignment, works: Sequence[Work]) -> Owners[Work]:
    roster = kept_table(assignment.roster)
    teams = find_teams(works, kept_table(assignment.groups), roster)
    # A student who was added to a team after handing in alone, or the reverse, has the later work.
    latest: dict[object, tuple[Student, Work]] = {}
    for work in sorted(works, key=lambda each: each.timestamp.timestamp() if each.timestamp else 0):
        for student in teams.members.get(work.id, [work]):
            latest[student.id, *sorted(student.identifiers.items())] = student, work
    alone = [(student, work) for student, work in latest.values() if student is work]
    shared = [(student, work) for student, work in latest.values() if student is not work]
    members = with_free_ids([student for student, _ in shared], (work.id for _, work in alone))
    present: list[tuple[Student, Work]] = [
        *alone,
        *zip(members, (work for _, work in shared), strict=True),
    ]
    present.sort(key=lambda pair: pair[0].id)
    if not roster:
        return Owners(present, [], teams.names, teams.notes)
    students = [student for student, _ in present]
    found = take_attendance(roster, students)
    return Owners(
        [(_as_listed(s, found.listed.get(s.id, s)), work) for s, work in present],
        found.missing,
        teams.names,
        [*teams.notes, *suspected_teams(students, roster), *found.notes],
    )


def under_earlier_ids(
    assignment: Assignment, submissions: Sequence[Submission], earlier: Sequence[Record]
) -> list[Submission]:
    """A team keeps its id, and so its hand marks, although its file bears another member's."""
    groups, roster = kept_table(assignment.groups), kept_table(assignment.roster)
    before = {team: id for id, team in find_teams(earlier, groups, roster).names.items()}
    now, present = find_teams(submissions, groups, roster).names, {s.id for s in submissions}
    return [
        replace(each, id=before[team])
        if (team := now.get(each.id)) in before
        and squash(team) == squash(each.name)
        and before[team] not in present
        else each
        for each in submissions
    ]


def learn_teams(assignment: Assignment, gradebook: Roster) -> None:
    """A gradebook may be the first table to show that the submissions were teams'."""
    records = list(load_records(assignment).values())
    knows_best = gradebook.shape.worksheet or not owners_of(assignment, records).teams
    if knows_best and team_column(gradebook, records) is not None:
        gradebook.sheet.save(assignment.groups)
