"""What a file's place in a download says about whose it is."""

import re
from dataclasses import dataclass, replace
from datetime import datetime

from dateutil import parser

from heldout_grader.classroom.intake.archives import Entry
from heldout_grader.classroom.store.students import Student

NBGRADER_TIMESTAMP, NBGRADER_SECRET = "timestamp.txt", "submission_secret.txt"


@dataclass(frozen=True)
class Claim:
    """`key` is the same for all of one student's files, or of one team's, if it has `members`."""

    key: str
    name: str
    identifiers: dict[str, str]
    late: bool = False
    timestamp: datetime | None = None
    upload_order: int = 0
    feedback_name: str | None = None
    is_receipt: bool = False
    note: str | None = None
    members: tuple[Student, ...] = ()

    def at(self, clock: str) -> "Claim":
        try:
            # Without a month's name or a leading year, day and month could be either way round.
            if re.match(r"\d{4}-|.*[A-Za-z]{3}", clock):
                has_offset = re.search(r":\d\d(\.\d+)? ?(Z|UTC|[+-]\d\d:?\d\d)$", clock)
                return replace(self, timestamp=parser.parse(clock, ignoretz=not has_offset))
        except (ValueError, OverflowError):
            pass
        return replace(self, note=f"The time of submission, {clock!r}, could not be read.")


Claims = list[tuple[Entry, Claim | None]]


def keys_of(claims: Claims) -> set[str]:
    return {claim.key for _, claim in claims if claim}
