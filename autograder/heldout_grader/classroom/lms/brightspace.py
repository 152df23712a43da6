"""Brightspace: a folder for each attempt, and a gradebook whose rows end in `#`."""

import re

from heldout_grader.classroom.intake.archives import Entry
from heldout_grader.classroom.intake.claims import Claim, Claims
from heldout_grader.classroom.lms.system import Download, Fields, Item, Shape, System, Table
from heldout_grader.classroom.store.students import squash

_FILE = re.compile(
    r"(?P<user>\d+)-\d+ - (?P<name>.+?) ?- (?P<time>[^-]*\d{4}[^-]*?\d{3,4}[^-]*?)(?: - .*)?$"
)


def _claim(entry: Entry) -> Claim | None:
    found = _FILE.match(entry.parts[0])
    if not found:
        return None
    claim = Claim(
        key=found["user"],
        name=found["name"],
        identifiers={"brightspace": found["user"]},
        feedback_name=entry.parts[0][: found.end("time")]
        + ("/feedback.html" if entry.parts[1:] else " - feedback.html"),
    )
    return claim.at(re.sub(r"(\d\d?)(\d\d)(\D*)$", r"\1:\2\3", found["time"]))


def _claims(download: Download) -> Claims:
    return [(entry, _claim(entry)) for entry in download.entries if entry.name != "index.html"]


def _tidy(fields: Fields) -> Fields:
    return {role: text.lstrip("#") for role, text in fields.items()}


def _item(heading: str) -> Item:
    maximum = re.search(r"<[^<>:]*:\s*([\d.,]+)[^<>]*>$", heading)
    label = re.sub(r"( Points Grade)? ?(<[^<>]*>)?$", "", heading, flags=re.I)
    return Item(label, maximum[1] if maximum else "")


def _shape(table: Table) -> Shape | None:
    at = {squash(heading): i for i, heading in enumerate(table.header)}
    closing = [at["endoflineindicator"]] if "endoflineindicator" in at else []
    if not closing and table.body and all(row[-1] == "#" for row in table.body):
        closing = [len(table.header) - 1]
    if not table.roles or not (closing or "orgdefinedid" in at):
        return None
    frame = sorted(table.roles.values())
    items = {i: _item(h) for i, h in enumerate(table.header) if h and i not in {*frame, *closing}}
    return Shape(table.roles, items, _tidy, frame=frame, closing=closing)


BRIGHTSPACE = System("brightspace", _claims, _shape)
