"""Blackboard: a flat zip with a receipt for each attempt, and the Grade Centre's table."""

import re

from heldout_grader.classroom.intake.claims import Claim, Claims
from heldout_grader.classroom.lms.system import Download, Item, Shape, System, Table

_FILE = re.compile(r"(?P<prefix>.+?_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?P<file>.*)")
_ITEM = re.compile(r"(?P<label>.*?)\s*(?:\[(?P<about>[^\[\]]*)\]\s*)?\|\d+")
_NOT_POINTS = re.compile(r"up to|Percentage|Letter|Text|Complete", re.I)


def _shared_start(prefixes: set[str]) -> str:
    first, last = min(prefixes, default=""), max(prefixes, default="")
    cuts = [first[: i + 1] for i, letter in enumerate(first[:-1]) if letter == "_"]
    return max((cut for cut in cuts if last.startswith(cut)), key=len, default="")


def _claims(download: Download) -> Claims:
    matches = [(entry, _FILE.match(entry.parts[0])) for entry in download.entries]
    names = {}
    for entry, found in matches:
        if found and found["file"] == ".txt":
            first_line = entry.peek().partition("\n")[0]
            if person := re.fullmatch(r"[^:]+: (.*) \(([^()]+)\)\s*", first_line[:300]):
                names[found["prefix"]] = person[1], person[2]
    # Both the assignment and a username may hold underscores; the assignment is what all share.
    prefixes = {found["prefix"] for _, found in matches if found}
    assignment = next(
        (p.removesuffix(user) for p, (_, user) in names.items() if p.endswith(f"_{user}")),
        _shared_start(prefixes),
    )
    claims: Claims = []
    for entry, found in matches:
        if not found:
            claims.append((entry, None))
            continue
        prefix = found["prefix"]
        username = prefix.removeprefix(assignment)
        claim = Claim(
            key=username,
            name=names.get(prefix, (username,))[0],
            identifiers={"username": username},
            is_receipt=found["file"] == ".txt",
        )
        claims.append((entry, claim.at("{}-{}-{} {}:{}:{}".format(*found["time"].split("-")))))
    return claims


def _item(found: re.Match[str]) -> Item:
    about = found["about"] or ""
    maximum = re.search(r"\d[\d.,]*", about)
    return Item(found["label"], maximum[0] if maximum else "", not _NOT_POINTS.search(about))


def _shape(table: Table) -> Shape | None:
    headings = enumerate(table.header)
    items = {i: _item(found) for i, text in headings if (found := _ITEM.fullmatch(text[-500:]))}
    if not items:
        return None
    # In any language the table begins with the last name, the first name and the username.
    by_place = "username" not in table.roles and min(items) > 2
    roles = {"last": 0, "first": 1, "username": 2} if by_place else table.roles
    frame = sorted({*range(min(items)), *roles.values()})
    return Shape(roles, items, frame=frame)


BLACKBOARD = System("blackboard", _claims, _shape)
