"""Where each student stands: automatic marks, manual marks and lateness, put together."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from heldout_grader.answers.key import Exercise
from heldout_grader.classroom.grading.late import Policy, lateness, load_policy
from heldout_grader.classroom.grading.own_key import shared_ids
from heldout_grader.classroom.lms.roster import Attendance, read_roster, take_attendance
from heldout_grader.classroom.store.folder import Assignment
from heldout_grader.classroom.store.nbgrader_db import Entry, NbgraderDatabase
from heldout_grader.classroom.store.records import Record, load_records
from heldout_grader.classroom.store.students import Student, find_student
from heldout_grader.errors import UserError

NOTHING = "Nothing was handed in."
OUTDATED = "The lesson has changed since this was marked. Grade this student's file again."


@dataclass(frozen=True)
class Standing(Student):
    """`points` is None for an exercise that has no mark yet, and `score` and `total` for work that
    has none. `score` covers the checked exercises; `total` adds `written` and takes off `penalty`.
    """

    status: str
    record: Record | None = None
    entries: dict[str, Entry] = field(default_factory=dict)
    points: dict[str, float | None] = field(default_factory=dict)
    score: float | None = None
    written: float | None = None
    penalty: float | None = None
    total: float | None = None
    unmarked: list[str] = field(default_factory=list)
    concerns: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def _points(auto: float | None, entry: Entry) -> float | None:
    given = auto if entry.manual is None else entry.manual
    return None if given is None else round(given + (entry.extra or 0), 4)


def _add(marks: list[float | None]) -> float:
    return round(math.fsum(filter(None, marks)), 4)


def _doubts(exercise: Exercise, entry: Entry) -> Iterator[str]:
    if entry.manual is None:
        return
    if entry.to_review:
        yield f"{exercise.name} has changed since it was marked by hand. That mark still counts."
    if not 0 <= entry.manual <= exercise.points:
        yield f"{exercise.name} was given {entry.manual:g} by hand, out of {exercise.points:g}."


def _standing(
    student: Student,
    record: Record,
    entries: dict[str, Entry],
    assignment: Assignment,
    policy: Policy | None,
) -> Standing:
    key = assignment.key
    current = record.version == assignment.version
    autos = record.scores if current else {}
    entries = {e.name: entries.get(e.name, Entry()) for e in key.exercises}
    points = {name: _points(autos.get(name), entry) for name, entry in entries.items()}
    checked = [points[exercise.name] for exercise in key.checked]
    concerns = [*record.concerns, *([] if current else [OUTDATED])]
    concerns += [doubt for e in key.exercises for doubt in _doubts(e, entries[e.name])]
    late = lateness(policy, record.id, record.timestamp, record.late)
    score = written = penalty = total = None
    unmarked = []
    if None not in checked and (autos or any(mark is not None for mark in points.values())):
        unmarked = [exercise.name for exercise in key.written if points[exercise.name] is None]
        score = _add(checked)
        written = _add([points[exercise.name] for exercise in key.written])
        penalty = late.penalty(score + written)
        total = round(score + written - penalty, 4)
    return Standing(
        student.id,
        student.name,
        student.identifiers,
        status="attention" if concerns else "repaired" if record.repairs else "graded",
        record=record,
        entries=entries,
        points=points,
        score=score,
        written=written,
        penalty=penalty,
        total=total,
        unmarked=unmarked,
        concerns=concerns,
        notes=[*record.repairs, *record.notes, *([late.note] if late.note else [])],
    )


def _with_known_ids(policy: Policy, students: list[Student]) -> tuple[Policy, list[str]]:
    """An extension may have been granted, by roster id or name, before the work came in."""
    extensions, notes = {}, []
    for typed, due in policy.extensions.items():
        try:
            extensions[find_student(typed, students).id] = due
        except UserError as cause:
            notes.append(f"An extension was not applied. {cause}")
    return replace(policy, extensions=extensions), notes


def _as_listed(record: Record, listed: Student) -> Student:
    name = record.name if listed.name in ("", listed.id) else listed.name
    return Student(record.id, name, {**listed.identifiers, **record.identifiers})


def standings_of(assignment: Assignment) -> tuple[list[Standing], list[str]]:
    """Everyone who handed in or is on the roster, and notes on whoever could not be matched."""
    records = list(load_records(assignment).values())
    attendance = Attendance({}, [], [])
    if assignment.roster.exists():
        attendance = take_attendance(read_roster(assignment.roster), records)
    shared = shared_ids(records)
    records = [replace(r, concerns=[*r.concerns, *shared.get(r.id, [])]) for r in records]
    students = [_as_listed(record, attendance.listed.get(record.id, record)) for record in records]
    policy, notes = load_policy(assignment.late_policy), list[str]()
    if policy:
        policy, notes = _with_known_ids(policy, [*students, *attendance.missing])
    entries = NbgraderDatabase(assignment.gradebook, assignment.name).entries()
    standings = [
        _standing(student, record, entries.get(record.id, {}), assignment, policy)
        for student, record in zip(students, records, strict=True)
    ]
    standings += [
        Standing(absent.id, absent.name, absent.identifiers, "missing", notes=[NOTHING])
        for absent in attendance.missing
    ]
    return sorted(standings, key=lambda each: each.id), [*attendance.notes, *notes]
