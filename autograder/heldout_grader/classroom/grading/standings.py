"""Where each student stands: automatic marks, manual marks and lateness, put together."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from heldout_grader.answers.key import Exercise, Key
from heldout_grader.classroom.grading.late import (
    STALE_TIME,
    Lateness,
    Policy,
    lateness_of,
    load_policy,
)
from heldout_grader.classroom.grading.own_key import shared_ids
from heldout_grader.classroom.grading.owners import owners_of
from heldout_grader.classroom.grading.rubrics import Item, rubric_of, score_of, worded_for
from heldout_grader.classroom.grading.rulings import apply_rulings
from heldout_grader.classroom.store.folder import Assignment
from heldout_grader.classroom.store.hand_marks import HandMarks, Note
from heldout_grader.classroom.store.nbgrader_db import Entry
from heldout_grader.classroom.store.records import Outcome, Record, load_records
from heldout_grader.classroom.store.students import Student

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
    outcomes: dict[str, Outcome] = field(default_factory=dict)
    # For an answer that was marked by its rubric: each item, and whether it was met.
    rubrics: dict[str, list[tuple[Item, bool]]] = field(default_factory=dict)
    team: str = ""

    @property
    def work_id(self) -> str:
        """The id in the gradebook, which a team's members share."""
        return self.record.id if self.record else self.id

    @property
    def earned(self) -> float:
        """Before any penalty."""
        return _add([self.score, self.written])

    def marked_out_of(self, key: Key) -> float:
        return sum(e.points for e in key.exercises if e.name not in self.unmarked)

    def lost(self, key: Key) -> list[Exercise]:
        marks = ((e, self.points.get(e.name)) for e in key.exercises)
        return [e for e, mark in marks if mark is not None and mark < e.points]


@dataclass(frozen=True)
class _Decisions:
    """What the instructor has settled on the marking page."""

    key: Key
    dropped: set[str]
    cleared: dict[tuple[str, str], list[str]]
    rubrics: dict[str, list[Item]]
    ticks: dict[tuple[str, str], Any]
    conflicts: dict[tuple[str, str], Any]

    def open_concerns(self, student: str, concerns: list[str]) -> list[str]:
        names = self.dropped.union(self.key.by_name)
        about = ((text, names.intersection(re.findall(r"\w+", text))) for text in concerns)
        return [
            text
            for text, named in about
            if text not in self.cleared.get(("", student), [])
            and not (named and named <= self.dropped)
        ]

    def rubrics_met(
        self, student: str, own: Key, entries: dict[str, Entry]
    ) -> dict[str, list[tuple[Item, bool]]]:
        """Not where the mark is no longer what the items give."""
        return {
            e.name: [
                (item, item.id in ticked)
                for item in worded_for(own.by_name[e.name], e, self.rubrics[e.name])
            ]
            for e in self.key.written
            if (ticked := self.ticks.get((e.name, student))) is not None
            and score_of(ticked, self.rubrics[e.name], e) == entries[e.name].manual
        }


def one_for_each_work(standings: Iterable[Standing]) -> list[Standing]:
    """One member stands for each team. Whoever handed in nothing is left out."""
    return list({each.work_id: each for each in standings if each.record}.values())


def counted_key(assignment: Assignment) -> Key:
    """The key without the exercises that were dropped. Totals and maxima come from this."""
    dropped = HandMarks(assignment.gradebook, assignment.name).dropped()
    return replace(
        assignment.key, exercises=[e for e in assignment.key.exercises if e.name not in dropped]
    )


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
    late: Lateness,
    team: str,
    decisions: _Decisions,
) -> Standing:
    key = decisions.key
    current = record.version == assignment.version
    autos = record.scores if current else {}
    entries = {e.name: entries.get(e.name, Entry()) for e in key.exercises}
    points = {name: _points(autos.get(name), entry) for name, entry in entries.items()}
    checked = [points[exercise.name] for exercise in key.checked]
    concerns = [*record.concerns, *([] if current else [OUTDATED])]
    concerns += [doubt for e in key.exercises for doubt in _doubts(e, entries[e.name])]
    concerns += [
        f"{e.name} was also given another mark. Choose between them in `heldout mark`."
        for e in key.written
        if (e.name, record.id) in decisions.conflicts
    ]
    concerns = decisions.open_concerns(record.id, concerns)
    about_team = team and f"This is the work of the team {team}."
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
        notes=[*record.repairs, *record.notes, *filter(None, [late.note, about_team])],
        team=team,
        outcomes={name: record.outcomes[name] for name in points if name in autos},
        rubrics=decisions.rubrics_met(
            record.id, assignment.key.for_student(record.marked_id), entries
        ),
    )


def with_all_concerns(records: list[Record], policy: Policy | None) -> list[Record]:
    """With those that do not show in a student's file alone."""
    shared = shared_ids(records)

    def more(record: Record) -> list[str]:
        is_stale = bool(policy and policy.has_stale_time(record))
        return [*shared.get(record.id, []), *[STALE_TIME] * is_stale]

    return [replace(record, concerns=[*record.concerns, *more(record)]) for record in records]


def standings_of(assignment: Assignment) -> tuple[list[Standing], list[str]]:
    """Everyone who handed in or is on the roster, and notes on whoever could not be matched."""
    policy = load_policy(assignment.late_policy)
    records = with_all_concerns(list(load_records(assignment).values()), policy)
    owners = owners_of(assignment, records)
    late, notes = lateness_of(policy, owners.present, owners.missing)
    book, key = HandMarks(assignment.gradebook, assignment.name), counted_key(assignment)
    with book.together():
        apply_rulings(assignment.key, records, book)
        entries = book.entries()
        rubrics = {exercise.name: rubric_of(exercise, book) for exercise in key.written}
        decisions = _Decisions(
            key,
            book.dropped(),
            book.notes(Note.CLEARED),
            rubrics,
            book.notes(Note.TICKS),
            book.notes(Note.CONFLICT),
        )
    standings = [
        _standing(
            *(student, record, entries.get(record.id, {}), assignment),
            *(late[record.id], owners.teams.get(record.id, ""), decisions),
        )
        for student, record in owners.present
    ]
    standings += [
        Standing(absent.id, absent.name, absent.identifiers, "missing", notes=[NOTHING])
        for absent in owners.missing
    ]
    return sorted(standings, key=lambda each: each.id), [*owners.notes, *notes]
