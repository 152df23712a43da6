"""Writes everything that follows from the marks: the table, the feedback and the class report."""

from collections.abc import Collection, Sequence

from heldout_grader.answers.key import Key
from heldout_grader.classroom.grading.standings import Standing, counted_key, standings_of
from heldout_grader.classroom.reports.class_report import write_report
from heldout_grader.classroom.reports.feedback import write_feedback
from heldout_grader.classroom.store.folder import Assignment
from heldout_grader.classroom.store.nbgrader_db import NbgraderDatabase
from heldout_grader.classroom.store.sheets import write_table
from heldout_grader.files import writable

LEADING = ("student", "status", "score", "max_score")
TRAILING = ("written", "max_written", "penalty", "total", "max_total", "name", "notes")


def _row(key: Key, standing: Standing) -> list[str | float | None]:
    max_written = sum(exercise.points for exercise in key.written)
    waiting = [f"Not marked yet: {', '.join(standing.unmarked)}."] if standing.unmarked else []
    none_marked = standing.unmarked and len(standing.unmarked) == len(key.written)
    return [
        *(standing.id, standing.status, standing.score, key.max_score),
        *(standing.points.get(exercise.name) for exercise in key.exercises),
        *(None if none_marked else standing.written, max_written),
        *(standing.penalty, standing.total, key.max_total),
        standing.name,
        writable(" ".join([*standing.concerns, *standing.notes, *waiting])),
    ]


def _write_grades(assignment: Assignment, key: Key, standings: Sequence[Standing]) -> None:
    exercises = [
        f"{exercise.name} (exercise)" if exercise.name in (*LEADING, *TRAILING) else exercise.name
        for exercise in key.exercises
    ]
    rows = (_row(key, standing) for standing in standings)
    write_table(assignment.table, [*LEADING, *exercises, *TRAILING], rows)


def publish(
    assignment: Assignment, only: Collection[str] | None = None
) -> tuple[list[Standing], list[str]]:
    """Takes up the latest manual marks and late policy. Runs no notebook.

    With `only`, the other students' feedback is left as it is.
    """
    standings, unmatched = standings_of(assignment)
    penalties = [(s.record if s.team else s, s.penalty or None) for s in standings if s.record]
    NbgraderDatabase(assignment.gradebook, assignment.name).settle(penalties)
    key = counted_key(assignment)
    _write_grades(assignment, key, standings)
    write_feedback(assignment, key, [s for s in standings if only is None or s.work_id in only])
    write_report(assignment, key, standings, unmatched)
    return standings, unmatched
