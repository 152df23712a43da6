"""Moodle: a folder for each student or team, and the offline grading worksheet.

A worksheet is in the instructor's language, so it is known by its shape and by no heading.
"""

import re
from dataclasses import replace
from itertools import zip_longest

from heldout_grader.classroom.intake.archives import Entry
from heldout_grader.classroom.intake.claims import Claim, Claims, keys_of
from heldout_grader.classroom.lms.system import Download, Fields, Item, Shape, System, Table
from heldout_grader.classroom.store.students import Student

_FILE = re.compile(r"(?P<name>.*?)_(?P<number>\d+)(?P<plugin>_assignsubmission_[a-z]+_?)")
_PARTICIPANT = re.compile(r"(\D{2,}[^\d_-])([1-9]\d*)")
_NUMBER = re.compile(r"\d[\d.,]*")


def _claim(entry: Entry) -> Claim | None:
    found = _FILE.match(entry.parts[0])
    if not found:
        return None
    in_folder = "/" if found[0] == entry.parts[0] else ""
    return Claim(
        key=found["number"],
        name=found["name"],
        identifiers={"moodle": found["number"]},
        feedback_name=f"{found[0]}{in_folder}feedback.html",
    )


def _claims(download: Download) -> Claims:
    claims = [(entry, _claim(entry)) for entry in download.entries]
    words = {word for _, claim in claims if claim for word in claim.name.split()}
    if len(words) == 1 < len(keys_of(claims)):  # In blind marking, everyone is "Participant".
        return [(entry, claim and replace(claim, name="")) for entry, claim in claims]
    return claims


def _feedback_name(downloaded: str, listed: Student) -> str:
    found = _FILE.match(downloaded)
    if not found or "moodle" not in listed.identifiers:
        return downloaded
    number = listed.identifiers["moodle"]
    name = found["name"] if number == found["number"] else re.sub(r"[\W_]+", " ", listed.name)
    return f"{name}_{number}{downloaded[found.start('plugin') :]}"


def _tidy(fields: Fields) -> Fields:
    found = _PARTICIPANT.fullmatch(fields.get("moodle", ""))
    return fields | {"moodle": found[2]} if found else {}


def _shape(table: Table) -> Shape | None:
    """Identifier, name, other fields, status, team, grade, maximum, ..., comments."""
    # Under headings that are known, a line of notes may come before the first student.
    top = table.body[: 3 if len(table.roles) > 1 else 1]
    first = next(filter(None, (_PARTICIPANT.fullmatch(row[0]) for row in top)), None)
    if not first or _PARTICIPANT.fullmatch(table.header[0]):
        return None
    rows = [row for row in table.body if row[0].startswith(first[1])]
    columns = [set(cells) for cells in zip_longest(*rows, fillvalue="")]
    last = len(table.header) - 1
    for grade in reversed(range(2, min(last, len(columns)) - 1)):
        maximum, *others = columns[grade + 1]
        is_scale = "\n" in maximum
        are_marks = any(not cell or _NUMBER.fullmatch(cell) for cell in columns[grade])
        if not others and (is_scale or (_NUMBER.fullmatch(maximum) and are_marks)):
            break
    else:
        return None
    roles = {role: i for role, i in table.roles.items() if 0 < i < grade} | {"moodle": 0}
    # In blind marking the status comes second, where the names would be, and repeats itself.
    if grade > 3 or (grade == 3 and len(columns[1]) > len(rows) / 2):
        roles.setdefault("name", 1)
    for index in range(2, grade):
        if all(re.fullmatch(r"\S+@\S+", cell) for cell in columns[index]):
            roles.setdefault("email", index)
    item = Item(table.header[grade], maximum, takes_points=not is_scale)
    # Without comments the last column is a time, whose cells are never empty and so never filled.
    return Shape(roles, {grade: item}, _tidy, worksheet=True, comments=last)


MOODLE = System("moodle", _claims, _shape, feedback_name=_feedback_name)
