"""nbgrader's `submitted/{student}/{lesson}/`. Other lessons' folders are left out."""

from heldout_grader.classroom.intake.claims import (
    NBGRADER_SECRET,
    NBGRADER_TIMESTAMP,
    Claim,
    Claims,
)
from heldout_grader.classroom.lms.system import Download, System
from heldout_grader.errors import UserError


def _claims(download: Download) -> Claims:
    filed = [entry for entry in download.entries if len(entry.parts) > 2]
    if not any(
        entry.parts[2] == NBGRADER_TIMESTAMP
        or (download.name == "submitted" and entry.parts[1] == download.lesson)
        for entry in filed
    ):
        return []
    claims: Claims = [(entry, None) for entry in download.entries if len(entry.parts) <= 2]
    for entry in filed:
        student, assignment, file = entry.parts[:3]
        if assignment.casefold() == download.lesson.casefold():
            is_receipt = file in (NBGRADER_TIMESTAMP, NBGRADER_SECRET)
            claims.append((entry, Claim(student, student, {"id": student}, is_receipt=is_receipt)))
    if not any(claim for _, claim in claims):
        raise UserError(f"{download.name} holds no submissions of {download.lesson}.")
    return claims


NBGRADER = System("nbgrader", _claims)
