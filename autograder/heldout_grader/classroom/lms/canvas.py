"""Canvas: a flat zip, a gradebook of every assignment, and a table of groups."""

import re
from itertools import takewhile

from heldout_grader.classroom.intake.archives import Entry
from heldout_grader.classroom.intake.claims import Claim, Claims
from heldout_grader.classroom.lms.system import Download, Fields, Item, Shape, System, Table
from heldout_grader.classroom.store.sheets import parse_number
from heldout_grader.classroom.store.students import squash

_FILE = re.compile(
    r"(?:(?P<early_late>LATE_)?anon_(?P<anonymous>[A-Za-z0-9]+)"
    r"|(?P<name>.*?)(?P<late>_LATE|_late)?_(?P<user>\d+))"
    r"_(?:(?P<attachment>[1-9]\d{0,19})_|(?:text|link)\.html$)"
)
# The importer wants these headings, in this order, before any assignment.
_FRAME = "student lastname firstname id sisuserid sisloginid integrationid rootaccount section"


def _claim(entry: Entry) -> Claim | None:
    found = _FILE.match(entry.parts[0])
    if not found:
        return None
    kind = "canvas" if found["user"] else "canvas_anonymous"
    user = found["user"] or found["anonymous"]
    return Claim(
        key=found["user"] or f"anon_{user}",
        name=found["name"] or "",
        identifiers={kind: user},
        late=bool(found["late"] or found["early_late"]),
        upload_order=int(found["attachment"] or 0),
        feedback_name=f"{found[0]}feedback.html" if found["attachment"] else None,
    )


def _claims(download: Download) -> Claims:
    claims = [(entry, _claim(entry)) for entry in download.entries]
    people = {(claim.key, claim.name) for _, claim in claims if claim}
    # In `ada_2026_10_x` and `bo_2026_10_x`, 2026 is nobody's user id.
    if len(people) > len({key for key, _ in people}):
        return []
    # Nor is the 1 in `hw_1_101_ada` and `hw_1_102_bo`: Canvas's own ids are longer.
    shared = len(people) == 1 < len(claims) and all(len(key) < 3 for key, _ in people)
    return [] if shared else claims


def _tidy(fields: Fields) -> Fields:
    return fields if "canvas" in fields and fields.get("name") != "Student, Test" else {}


def _shape(table: Table) -> Shape | None:
    at = {squash(heading): i for i, heading in enumerate(table.header)}
    roles = {role: i for role, i in table.roles.items() if role != "id"}
    if {"canvasuserid", "userid", "loginid"} <= at.keys():  # The table of a group set.
        own = {"canvas": at["canvasuserid"], "id": at["userid"], "username": at["loginid"]}
        return Shape({"name": 0} | roles | own, {}, _tidy)
    if not {"id", "section"} <= at.keys() or not {"student", "sisloginid"} & at.keys():
        numbered = any(re.search(r"\(\d+\)$", heading) for heading in table.header)
        if not (numbered and {"lastname", "firstname", "id", "section"} <= at.keys()):
            return None
    roles |= {"canvas": at["id"]} | ({"id": at["sisuserid"]} if "sisuserid" in at else {})
    frame = [at[heading] for heading in _FRAME.split() if heading in at]
    # Above the students, the row that has numbers and no id gives the maxima.
    rows = (dict(enumerate(row)) for row in table.body)
    above = takewhile(lambda row: not row.get(at["id"]), rows)
    points = table.points() or next((r for r in above if any(map(parse_number, r.values()))), {})
    items = {
        i: Item(re.sub(r"\s*\(\d+\)$", "", heading), points.get(i, ""))
        for i, heading in enumerate(table.header)
        if heading and i not in frame and "read only" not in points.get(i, "").lower()
    }
    return Shape(roles, items, _tidy, frame=frame)


CANVAS = System("canvas", _claims, _shape, loose=True, separators=",;")
