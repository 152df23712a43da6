"""The late policy of a lesson, and what it costs a submission."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime, timedelta
from pathlib import Path

from heldout_grader.classroom.grading.dates import EXAMPLE, parse_deadline
from heldout_grader.classroom.store.records import Record
from heldout_grader.classroom.store.students import Student, find_student, match
from heldout_grader.errors import UserError
from heldout_grader.versioned import read_versioned, write_versioned

STALE_TIME = "The work has changed since its time was given. Give `heldout late --times` again."


@dataclass(frozen=True)
class Policy:
    """Deadlines carry their zone. `extensions` is keyed by student id.

    `times` serve where a download has none. Without any, work flagged late loses `flat_percent`.
    `timed` has the digest of each piece of work as it was when the times were given.
    """

    due: datetime | None
    percent_per_day: float = 0
    extensions: Mapping[str, datetime] = field(default_factory=dict)
    flat_percent: float = 0
    times: Sequence[tuple[Student, datetime]] = field(default_factory=list)
    timed: Mapping[str, str] = field(default_factory=dict)

    def has_stale_time(self, record: Record) -> bool:
        return not record.timestamp and self.timed.get(record.id, record.digest) != record.digest

    def describe(self) -> list[str]:
        lines, rate, flat = [], self.percent_per_day, self.flat_percent
        if self.due:
            lines.append(f"Due {_spell(self.due)}.")
            lines.append(f"Each day or part of a day late costs {rate:g}% of the marks earned.")
        if flat or not self.due:
            lines.append(f"Work that is flagged late, and has no time, loses {flat:g}%.")
        if self.times:
            lines.append(f"A table gives {len(self.times)} times of submission.")
        return lines + [f"{who} has until {_spell(due)}." for who, due in self.extensions.items()]


@dataclass(frozen=True)
class Lateness:
    """`days` is None when it cannot be known."""

    days: int | None
    percent: float = 0
    note: str | None = None

    def penalty(self, earned: float) -> float:
        """The points to take off."""
        return min(earned, round(earned * self.percent / 100, 2))


def lateness(
    policy: Policy | None, student: str, timestamp: datetime | None, flagged: bool = False
) -> Lateness:
    """A timestamp without a zone is read on the clock of the due date's zone."""
    if policy is None or policy.due is None or timestamp is None:
        if not flagged:
            return Lateness(None)
        if policy and student in policy.extensions:
            return Lateness(None, note="Flagged late by the LMS, but has an extension: no penalty.")
        if policy and (flat := policy.flat_percent):
            return Lateness(None, flat, f"Flagged late by the LMS: {flat:g}% off.")
        return Lateness(None, note="Flagged late by the LMS, which gives no time: no penalty.")
    if timestamp.tzinfo is None:
        timestamp = timestamp.replace(tzinfo=policy.due.tzinfo)
    # In UTC, because Python compares two times of one zone by their clocks alone.
    handed_in = timestamp.astimezone(UTC).replace(second=0, microsecond=0)
    due = max(policy.due, policy.extensions.get(student, policy.due), key=datetime.timestamp)
    if handed_in <= due:
        return Lateness(0)
    # A day ends at the deadline's time on the clock, so it may have 23 or 25 hours.
    days = max(1, (handed_in - due).days)
    while handed_in > due + timedelta(days=days):
        days += 1
    percent = min(100, days * policy.percent_per_day)
    note = f"{days} day{'s' * (days != 1)} late" + (f": {percent:g}% off." if percent else ".")
    return Lateness(days, percent, note)


def lateness_of(
    policy: Policy | None, present: Sequence[tuple[Student, Record]], missing: Sequence[Student]
) -> tuple[dict[str, Lateness], list[str]]:
    """By record, with notes on what fitted nobody. A team has its members' latest of each."""
    students = [*(student for student, _ in present), *missing]
    work_of = {student.id: record.id for student, record in present}
    extensions: dict[str, datetime] = {}
    times: dict[str, datetime] = {}
    notes = []

    def keep_latest(found: dict[str, datetime], student: Student, time: datetime) -> None:
        if work := work_of.get(student.id):
            found[work] = max(time, found.get(work, time))

    if policy and policy.due:
        # An extension may have been granted, by roster id or name, before the work came in.
        for typed, due in policy.extensions.items():
            try:
                keep_latest(extensions, find_student(typed, students), due)
            except UserError as cause:
                notes.append(f"An extension was not applied. {cause}")
        listed = {repr(student): student for student, _ in policy.times}
        pairs = match(list(listed.values()), students).pairs
        whose = {who: students[pairs[i]] for i, who in enumerate(listed) if i in pairs}
        for student, time in policy.times:
            if known := whose.get(repr(student)):
                keep_latest(times, known, time.replace(tzinfo=time.tzinfo or policy.due.tzinfo))
            else:
                notes.append(f"The time for {student.label} fits no one student, and was not used.")
        policy = replace(policy, extensions=extensions)
    return {
        record.id: lateness(
            policy, record.id, record.timestamp or times.get(record.id), record.late
        )
        for _, record in present
    }, notes


def update_policy(
    policy: Policy | None,
    *,
    due: str | None = None,
    per_day: str | None = None,
    extend: Sequence[str] = (),
    flat: str | None = None,
    times: Sequence[tuple[Student, datetime]] | None = None,
    students: Sequence[Student] = (),
) -> Policy:
    """Applies what an instructor typed. With `students`, an extension must name one of them."""
    before = policy or Policy(None)
    if flat is not None:
        before = replace(before, flat_percent=_parse_percent(flat))
    if times is not None:
        before = replace(before, times=times)
    deadline = before.due
    if due is not None:
        deadline = parse_deadline(due, deadline.tzinfo if deadline else None)
    if not deadline:
        if (policy or flat is not None) and not (extend or times or per_day):
            return before
        raise UserError(f"This lesson has no due date yet. Give one, as in --due {EXAMPLE}.")
    extensions = dict(before.extensions)
    for text in extend:
        student, _, when = (part.strip() for part in text.rpartition("="))
        if not student:
            raise UserError(f"Write an extension as STUDENT=WHEN, not {text!r}.")
        if students and student not in extensions:
            student = find_student(student, students).id
        if when.lower() == "none":
            extensions.pop(student, None)
            continue
        extensions[student] = parse_deadline(when, deadline.tzinfo, at=deadline)
        if extensions[student].timestamp() < deadline.timestamp():
            raise UserError(f"The extension {text!r} ends before {_spell(deadline)}.")
    percent = before.percent_per_day if per_day is None else _parse_percent(per_day)
    return replace(before, due=deadline, percent_per_day=percent, extensions=extensions)


def save_policy(policy: Policy, path: Path) -> None:
    stored = {
        "due": policy.due and _spell(policy.due),
        "flat_percent": policy.flat_percent,
        "times": [[asdict(student), time.isoformat()] for student, time in policy.times],
        "timed": policy.timed,
        "percent_per_day": policy.percent_per_day,
        "extensions": {student: _spell(due) for student, due in policy.extensions.items()},
    }
    write_versioned(path, stored)


def load_policy(path: Path) -> Policy | None:
    """None if no policy has been saved."""
    if not path.exists():
        return None
    stored = read_versioned(path)
    try:
        return Policy(
            stored["due"] and parse_deadline(stored["due"]),
            _parse_percent(str(stored["percent_per_day"])),
            {student: parse_deadline(due) for student, due in stored["extensions"].items()},
            _parse_percent(str(stored.get("flat_percent", 0))),
            [(Student(**who), datetime.fromisoformat(at)) for who, at in stored.get("times", [])],
            stored.get("timed", {}),
        )
    except (ValueError, KeyError, TypeError, AttributeError, UserError) as error:
        raise UserError(f"The late policy in {path} cannot be read: {error}") from error


def _spell(deadline: datetime) -> str:
    return f"{deadline:%Y-%m-%d %H:%M} {deadline.tzinfo}"


def _parse_percent(text: str) -> float:
    found = re.fullmatch(r"\s*(\d*[.,]?\d+)\s*%?\s*", text)
    if not found or (percent := float(found[1].replace(",", "."))) > 100:
        raise UserError(f"A penalty must be a percentage from 0 to 100, not {text!r}.")
    return percent
