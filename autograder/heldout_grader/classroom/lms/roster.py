"""Finds the students in a class list or an LMS gradebook, and who handed in nothing."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from heldout_grader.classroom.store.sheets import Sheet, read_sheet
from heldout_grader.classroom.store.students import Student, fold, match, safe_ids
from heldout_grader.errors import UserError

_HEADINGS = {
    "username": "username user login loginid sisloginid netid userid anmeldename",
    "id": "id identifier studentid studentnumber studentno idnumber sisuserid orgdefinedid sid "
    "matrikelnummer",
    "email": "email emailaddress mail emailadresse",
    "name": "name student students fullname studentname vollständigername nomcomplet",
    "first": "firstname givenname first vorname prénom",
    "last": "lastname surname familyname last nachname nom",
}
_ROLES = {heading: role for role, headings in _HEADINGS.items() for heading in headings.split()}
_IDENTIFIERS = ("canvas", "moodle", "username", "id", "email")
_MOODLE_PARTICIPANT = re.compile(
    r"(?:part[ie]cip|teilnehm|deelnem|delta[gk]|uczestn|osallist|účastn|участн|参加者)\D*(\d+)",
    re.I,
)
_HEADER_ROWS = 30


@dataclass(frozen=True)
class Roster:
    """`students` is keyed by row of `sheet`; `header` is None for a bare list."""

    sheet: Sheet
    layout: str
    header: int | None
    identity_columns: frozenset[int]
    students: dict[int, Student]


@dataclass(frozen=True)
class Attendance:
    """`listed` maps a submission's id to its roster entry. `notes` name everyone left over."""

    listed: dict[str, Student]
    missing: list[Student]
    notes: list[str]


def read_roster(path: Path) -> Roster:
    sheet = read_sheet(path)
    rows = {
        number: [unicodedata.normalize("NFC", " ".join(cell.split())) for cell in row]
        for number, row in enumerate(sheet.rows)
        if any(cell.strip() for cell in row)
    }
    header = _find_header(rows)
    columns: dict[str, int]
    if header is None:
        layout, columns = "plain", {}
        fields = {number: _bare_fields(row, path) for number, row in rows.items()}
    else:
        body = {n: row for n, row in rows.items() if n > header and row != rows[header]}
        layout, columns = _identify_columns(rows[header], list(body.values()))
        fields = {
            number: {role: row[i] for role, i in columns.items() if i < len(row) and row[i]}
            for number, row in body.items()
        }
    students = {n: student for n, row in fields.items() if (student := _student(row, layout))}
    if not students:
        raise UserError(f"{path} lists no students.")
    headings = [] if header is None else rows[header]
    identity = {i for i, heading in enumerate(headings) if _role(heading)} | {*columns.values()}
    return Roster(sheet, layout, header, frozenset(identity), students)


def take_attendance(roster: Roster, submissions: Sequence[Student]) -> Attendance:
    """Nobody is called missing while a submission that could be theirs is unmatched."""
    enrolled: list[Student] = []
    seen = set()
    for student in roster.students.values():
        identity = (student.name, *student.identifiers.items())
        if identity not in seen or not student.identifiers:
            enrolled.append(student)
        seen.add(identity)
    found = match(submissions, enrolled)
    notes = list(found.notes)
    for i, submission in enumerate(submissions):
        if i in found.ambiguous:
            choices = " or ".join(enrolled[j].label for j in found.ambiguous[i])
            notes.append(f"{submission.label} was not matched: others also fit {choices}.")
        elif i not in found.pairs:
            notes.append(f"{submission.label} is not on the roster.")
    present = {*found.pairs.values(), *(j for js in found.ambiguous.values() for j in js)}
    absent = [student for j, student in enumerate(enrolled) if j not in present]
    listed = {submissions[i].id: enrolled[j] for i, j in found.pairs.items()}
    return Attendance(listed, _with_free_ids(absent, submissions), notes)


def _with_free_ids(absent: list[Student], submissions: Sequence[Student]) -> list[Student]:
    uses = Counter(fold(submission.id) for submission in submissions)
    keys = []
    for student in absent:
        uses[fold(student.id)] += 1
        count = uses[fold(student.id)]
        keys.append(student.id if count == 1 else f"{student.id} ({count})")
    ids = safe_ids(keys)
    return [replace(student, id=ids[key]) for student, key in zip(absent, keys, strict=True)]


def squash(heading: str) -> str:
    return re.sub(r"[\W_]", "", fold(heading))


def _role(heading: str) -> str | None:
    return _ROLES.get(squash(heading))


def _find_header(rows: dict[int, list[str]]) -> int | None:
    top = list(rows)[:_HEADER_ROWS]
    for above, number in pairwise(top):
        if len(rows[number]) > 3 and _MOODLE_PARTICIPANT.fullmatch(rows[number][0]):
            return above
    known = {n: (sum(bool(_role(c)) for c in rows[n]), sum(map(bool, rows[n]))) for n in top}
    return max((n for n in top if known[n][0]), key=known.__getitem__, default=None)


def _identify_columns(header: list[str], body: list[list[str]]) -> tuple[str, dict[str, int]]:
    headings = [squash(heading) for heading in header]
    columns: dict[str, int] = {}
    for i, heading in enumerate(header):
        if role := _role(heading):
            columns.setdefault(role, i)
    if body and len(header) > 3 and _MOODLE_PARTICIPANT.fullmatch(body[0][0]):
        return "moodle", {"name": 1} | {r: i for r, i in columns.items() if i} | {"moodle": 0}
    if {"id", "section"} <= set(headings) and {"student", "sisloginid"} & set(headings):
        columns["canvas"] = headings.index("id")
        del columns["id"]
        if "sisuserid" in headings:
            columns["id"] = headings.index("sisuserid")
        return "canvas", columns
    if "endoflineindicator" in headings or "orgdefinedid" in headings:
        return "brightspace", columns
    if any(re.search(r"\|\d+$", heading) for heading in header):
        return "blackboard", columns
    return "plain", columns


def _bare_fields(row: list[str], path: Path) -> dict[str, str]:
    """A row under no header: an id, an address, a name, or one of each."""
    cells = [cell for cell in row if cell]
    ids = [cell for cell in cells if re.fullmatch(r"\S*[\d@]\S*", cell)]
    fields = {"email" if "@" in cell else "id": cell for cell in ids}
    names = [cell for cell in cells if cell not in ids]
    if len(fields) < len(ids) or len(names) > 2:
        raise UserError(
            f"{path} has no header that says who is who. "
            "Head a column Student, Name, ID, Username or Email."
        )
    return fields | {"name": ", ".join(names)}


def _student(fields: dict[str, str], layout: str) -> Student | None:
    identifiers = {kind: fields[kind] for kind in _IDENTIFIERS if kind in fields}
    # A column with a gap comes back from a data frame as 101.0.
    identifiers = {kind: re.sub(r"^(\d+)\.0$", r"\1", value) for kind, value in identifiers.items()}
    given = fields.get("first", ""), fields.get("last", "")
    name = fields.get("name", "")
    if all(given) or not name:
        name = " ".join(given).strip()
    elif any(given):
        name = f"{given[0] or name} {given[1] or name}"
    if layout == "brightspace":
        identifiers = {kind: value.lstrip("#") for kind, value in identifiers.items()}
    if layout == "moodle":
        participant = _MOODLE_PARTICIPANT.fullmatch(fields.get("moodle", ""))
        if not participant:
            return None
        identifiers["moodle"] = participant[1]
    if squash(name) == "pointspossible":
        return None
    if layout == "canvas" and ("canvas" not in fields or name == "Student, Test"):
        return None
    if not identifiers and re.fullmatch(r"\S+", name):
        identifiers["email" if "@" in name else "id"] = name
    key = next(iter(identifiers.values()), name)
    return Student(key, name, identifiers) if squash(key) else None
