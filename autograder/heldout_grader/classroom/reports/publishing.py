"""Writes everything that follows from the marks: the table, the feedback and the class report."""

from collections.abc import Sequence

from heldout_grader.classroom.grading.standings import Standing, standings_of
from heldout_grader.classroom.reports.class_report import write_report
from heldout_grader.classroom.reports.feedback import write_feedback
from heldout_grader.classroom.store.folder import Assignment
from heldout_grader.classroom.store.nbgrader_db import NbgraderDatabase
from heldout_grader.classroom.store.sheets import write_table
from heldout_grader.files import writable

LEADING = ("student", "status", "score", "max_score")
TRAILING = ("written", "max_written", "penalty", "total", "max_total", "name", "notes")


def _row(assignment: Assignment, standing: Standing) -> list[str | float | None]:
    key = assignment.key
    max_written = sum(exercise.points for exercise in key.written)
    waiting = [f"Not marked yet: {', '.join(standing.unmarked)}."] if standing.unmarked else []
    none_marked = standing.unmarked and len(standing.unmarked) == len(key.written)
    return [
        *(standing.id, standing.status, standing.score, key.max_score),
        *(standing.points.get(exercise.name) for exercise in key.exercises),
        *(None if none_marked else standing.written, max_written),
        *(standing.penalty, standing.total, key.max_score + max_written),
        standing.name,
        writable(" ".join([*standing.concerns, *standing.notes, *waiting])),
    ]


def _write_grades(assignment: Assignment, standings: Sequence[Standing]) -> None:
    exercises = [
        f"{exercise.name} (exercise)" if exercise.name in (*LEADING, *TRAILING) else exercise.name
        for exercise in assignment.key.exercises
    ]
    rows = (_row(assignment, standing) for standing in standings)
    write_table(assignment.table, [*LEADING, *exercises, *TRAILING], rows)


def publish(assignment: Assignment) -> tuple[list[Standing], list[str]]:
    """Takes up the latest manual marks and late policy. Runs no notebook."""
    standings, unmatched = standings_of(assignment)
    penalties = [(each, each.penalty or None) for each in standings if each.record]
    NbgraderDatabase(assignment.gradebook, assignment.name).settle(penalties)
    write_feedback(assignment, standings)
    write_report(assignment, standings, unmatched)
    _write_grades(assignment, standings)
    return standings, unmatched
