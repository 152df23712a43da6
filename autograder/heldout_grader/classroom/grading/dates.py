"""Dates and times as people type them. Whatever could be read in two ways is refused."""

import re
from collections.abc import Iterable
from datetime import datetime, tzinfo
from zoneinfo import ZoneInfo, available_timezones

from dateutil import parser

from heldout_grader.errors import UserError

EXAMPLE = "'2026-10-09 23:59 America/Chicago'"
_NAMED_ZONE = re.compile(r"\s+([A-Za-z_]+(?:/[A-Za-z][\w+-]*)+)$")
_OFFSET = re.compile(
    r"(?:\s*(?:UTC|GMT)|(?<=\d)Z|\s+|(?<=:\d\d))(?:([+-])(\d\d?)(?::?(\d\d))?)?$", re.I
)


def split_zone(text: str) -> tuple[str, tzinfo | None]:
    if found := _NAMED_ZONE.search(text):
        return text[: found.start()], _named_zone(found[1])
    if (found := _OFFSET.search(text)) and found[0]:
        offset = f"{found[1] or '+'}{found[2] or '':0>2}{found[3] or '00'}"
        try:
            return text[: found.start()], datetime.strptime(offset, "%z").tzinfo
        except ValueError as error:
            raise UserError(f"{found[0].strip()!r} is not an offset from UTC.") from error
    return text, None


def _named_zone(name: str) -> ZoneInfo:
    try:
        # A disk that ignores case would keep a spelling that another disk cannot find.
        return ZoneInfo({key.lower(): key for key in available_timezones()}[name.lower()])
    except KeyError:
        raise UserError(f"{name!r} is not a time zone. Write it like {EXAMPLE}.") from None


class UnclearZone(ValueError):
    """An abbreviation such as CST, which stands for several."""


def _refuse_abbreviation(name: str | None, offset: int | None) -> None:
    if name or offset is not None:
        raise UnclearZone(name or offset)


def readings(clock: str, day_first: Iterable[bool]) -> set[datetime]:
    """With different defaults, so that they agree only on what the text really says."""
    try:
        return {
            parser.parse(clock, default=default, dayfirst=order, tzinfos=_refuse_abbreviation)
            for default in (datetime(2000, 1, 1, 0), datetime(2004, 3, 2, 1))
            for order in day_first
        }
    except OverflowError as error:
        raise ValueError(clock) from error


def _parse_clock(text: str, at: datetime | None) -> datetime:
    try:
        found = readings(text, {False, not re.match(r"\d{4}", text)})
    except UnclearZone as zone:
        raise UserError(f"'{zone}' is not a clear time zone. Write it like {EXAMPLE}.") from None
    except ValueError as error:
        raise UserError(f"{text!r} is not a date. Write it like {EXAMPLE}.") from error
    if len({each.date() for each in found}) > 1:
        raise UserError(f"{text!r} leaves the year, month or day unclear. Write it like {EXAMPLE}.")
    if len(found) > 1:
        return min(found).replace(hour=at.hour if at else 23, minute=at.minute if at else 59)
    return min(found).replace(second=0, microsecond=0)


def parse_deadline(text: str, zone: tzinfo | None = None, at: datetime | None = None) -> datetime:
    """`zone` serves if the text names none. A bare date takes the time of `at`, or else 23:59."""
    clock, named = split_zone(text.strip())
    local = _parse_clock(clock, at)
    zone = named or zone
    if zone is None:
        raise UserError(f"{text!r} has no time zone. Write it like {EXAMPLE}.")
    deadline = local.replace(tzinfo=zone)
    if deadline.utcoffset() != deadline.replace(fold=1).utcoffset():
        raise UserError(
            f"Daylight saving skips or repeats {local:%Y-%m-%d %H:%M} in {zone}. "
            "Choose another time, or give an offset such as -05:00."
        )
    return deadline
