"""Reads a table of who handed in when, for a download that does not say."""

import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from heldout_grader.classroom.grading.dates import readings, split_zone
from heldout_grader.classroom.lms.roster import read_roster
from heldout_grader.classroom.store.students import Student, squash
from heldout_grader.errors import UserError

_MOMENT = re.compile(r"\d[-/.]\d+[-/.]\d|\b\d{4}\b.*\d:\d\d|\d:\d\d.*\b\d{4}\b")
_SHORT_DATE = re.compile(r"(?<![\d./-])(\d\d?)[-/.](\d\d?)[-/.]\d\d")
_EXAMPLE = "2026-10-09 23:59"


def read_times(path: Path, heading: str | None = None) -> list[tuple[Student, datetime]]:
    """A row for each attempt. A time without a zone stays so, and an empty cell is left out."""
    roster = read_roster(path)
    if roster.header is None:
        raise UserError(f"{path} needs a header, such as ID and Submitted.")
    header, rows = roster.sheet.rows[roster.header], roster.sheet.rows
    columns = {
        index: {n: text for n in roster.students if (text := _cell(rows[n], index))}
        for index in range(len(header))
        if index not in roster.identity_columns
    }
    timed = [i for i, cells in columns.items() if any(map(_MOMENT.search, cells.values()))]
    hits = [i for i in timed if heading is None or squash(header[i]) == squash(heading)]
    if len(hits) != 1:
        choices = ", ".join(repr(header[i]) for i in timed)
        raise UserError(
            f"Choose the times in {path} with --time-column: {choices}."
            if timed
            else f"No column of {path} holds times such as {_EXAMPLE}."
        )
    cells = columns[hits[0]]
    short = [found for text in cells.values() if (found := _SHORT_DATE.search(text))]
    # One 13 or more, in any row, shows where the day stands.
    orders = {place == 1 for found in short for place in (1, 2) if int(found[place]) > 12}
    times = []
    for number, text in cells.items():
        try:
            if any(cell.strip() for cell in rows[number][len(header) :]):
                raise ValueError("is in a row with more cells than the header")
            times.append((roster.students[number], _moment(text, orders)))
        except (ValueError, UserError) as cause:
            raise UserError(
                f"In row {number + 1} of {path}, {text!r} {cause}. Write times like {_EXAMPLE}."
            ) from cause
    return times


def _cell(row: list[str], index: int) -> str:
    text = " ".join("".join(row[index : index + 1]).split())
    return text if re.search(r"\d", text) else ""


def _moment(text: str, day_first: set[bool]) -> datetime:
    if not re.search(r"\d:\d\d|\d ?[ap]\.?m", text, re.I):
        raise ValueError("has no time of day")
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    clock, zone = split_zone(text)
    orders = (day_first or {False, True}) if _SHORT_DATE.search(clock) else {False}
    try:
        found = readings(clock, orders)
    except ValueError:
        raise ValueError("is not a time, or has an unclear zone") from None
    if len(found) > 1:
        raise ValueError("leaves the year, month or day unclear")
    return found.pop().replace(tzinfo=zone)
