"""Finds the students in a class list or an LMS gradebook, and who handed in nothing."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from heldout_grader.classroom.lms.system import Item, Row, Shape, Table, gives_points
from heldout_grader.classroom.lms.systems import SYSTEMS
from heldout_grader.classroom.store.sheets import Sheet, read_sheets
from heldout_grader.classroom.store.students import (
    PUBLIC_KINDS,
    Student,
    match,
    squash,
    with_free_ids,
)
from heldout_grader.errors import UserError

# An instructor's own table has no fixed shape, so there the headings must say what a column is.
_HEADINGS = {
    "username": "username user login loginid sisloginid netid userid anmeldename",
    "id": "id identifier studentid studentnumber studentno idnumber sisuserid orgdefinedid sid "
    "matrikelnummer",
    "email": "email emailaddress mail emailadresse",
    "name": "name student students fullname studentname vollständigername nomcomplet",
    "first": "firstname givenname first vorname prénom",
    "last": "lastname surname familyname last nachname nom",
    "team": "team teamname group groupname",
}
_ROLES = {heading: role for role, headings in _HEADINGS.items() for heading in headings.split()}
_NOT_IDENTIFIERS = ("name", "first", "last", "team")
_HEADER_ROWS = 30


@dataclass(frozen=True)
class Roster:
    """`students` is keyed by row of `sheet`; `header` is None for a bare list."""

    sheet: Sheet
    layout: str
    header: int | None
    shape: Shape
    students: dict[int, Student]

    @cached_property
    def identity_columns(self) -> set[int]:
        return {index for role, index in self.shape.roles.items() if role != "team"}

    @cached_property
    def marks_columns(self) -> set[int]:
        return {index for index, item in self.shape.items.items() if item.maximum}


@dataclass(frozen=True)
class Attendance:
    """`listed` maps a submission's id to its roster entry. `notes` name everyone left over."""

    listed: dict[str, Student]
    missing: list[Student]
    notes: list[str]


def read_roster(path: Path) -> Roster:
    """Of a workbook, the one sheet that has a header and students."""
    sheets = list(read_sheets(path))
    found = [roster for sheet in sheets if (roster := _with_header(sheet)) and roster.students]
    if found[1:]:
        tabs = " and ".join(repr(roster.sheet.tab) for roster in found)
        raise UserError(f"{path} lists students on the sheets {tabs}. Save one by itself.")
    if not found and sheets and not _with_header(sheets[0]):
        fields = {n: _bare_fields(row, path) for n, row in _filled_rows(sheets[0]).items()}
        students = {n: student for n, row in fields.items() if (student := _student(row))}
        found = [Roster(sheets[0], "plain", None, Shape({}, {}), students)]
    if not found or not found[0].students:
        raise UserError(f"{path} lists no students.")
    return found[0]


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
    return Attendance(listed, with_free_ids(absent, (each.id for each in submissions)), notes)


def _filled_rows(sheet: Sheet) -> dict[int, Row]:
    def tidy(cell: str) -> str:
        return unicodedata.normalize("NFC", re.sub(r"[^\S\n]+", " ", cell).strip())

    rows = enumerate(sheet.rows)
    return {number: list(map(tidy, row)) for number, row in rows if "".join(row).strip()}


def _roles(header: Row) -> dict[str, int]:
    named = [(_ROLES.get(squash(heading)), i) for i, heading in enumerate(header)]
    return {role: i for role, i in reversed(named) if role}


def _own_shape(table: Table) -> Shape:
    points = table.points()
    items = {
        i: Item(re.sub(r"\s*\((\d+|Real)\)$", "", heading), points.get(i, ""))
        for i, heading in enumerate(table.header)
        if heading and squash(heading) not in {*_ROLES, "section"}
    }
    return Shape(table.roles, items)


def _find_header(rows: dict[int, Row]) -> tuple[int, str, Shape] | None:
    """The row at which some system's gradebook begins, or else that with most known headings."""
    tables = {
        number: Table(
            rows[number],
            [row for n, row in rows.items() if n > number and row != rows[number]],
            _roles(rows[number]),
        )
        for number in list(rows)[:_HEADER_ROWS]
    }
    for number, table in tables.items():
        for system in SYSTEMS.values():
            if shape := system.shape(table):
                return number, system.name, shape
    headed = [number for number, table in tables.items() if table.roles.keys() - {"team"}]
    if not headed:
        return None
    number = max(headed, key=lambda n: (len(tables[n].roles), sum(map(bool, rows[n]))))
    return number, "plain", _own_shape(tables[number])


def _with_header(sheet: Sheet) -> Roster | None:
    rows = _filled_rows(sheet)
    if not (found := _find_header(rows)):
        return None
    header, layout, shape = found
    students = {}
    for number, row in rows.items():
        if number > header and row != rows[header] and not gives_points(row):
            cells = {role: row[i] for role, i in shape.roles.items() if i < len(row) and row[i]}
            if student := _student(shape.tidy(cells)):
                students[number] = student
    return Roster(sheet, layout, header, shape, students)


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


def _student(fields: dict[str, str]) -> Student | None:
    fields = {role: text.replace("\n", " ") for role, text in fields.items()}
    own = [kind for kind in fields if kind not in (*PUBLIC_KINDS, *_NOT_IDENTIFIERS)]
    identifiers = {kind: fields[kind] for kind in (*own, *PUBLIC_KINDS) if fields.get(kind)}
    # A column with a gap comes back from a data frame as 101.0.
    identifiers = {kind: re.sub(r"^(\d+)\.0$", r"\1", value) for kind, value in identifiers.items()}
    given = fields.get("first", ""), fields.get("last", "")
    name = fields.get("name", "")
    if all(given) or not name:
        name = " ".join(given).strip()
    elif any(given):
        name = f"{given[0] or name} {given[1] or name}"
    if not identifiers and re.fullmatch(r"\S+", name):
        identifiers["email" if "@" in name else "id"] = name
    key = next(iter(identifiers.values()), name)
    return Student(key, name, identifiers) if squash(key) else None
