"""Marks given by hand, and the marking page's notes on how they came about.

The notes lie in a table of their own in gradebook.db, so that one transaction covers both.
"""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from enum import StrEnum, auto
from typing import Any

from heldout_grader.classroom.store.nbgrader_db import ANSWER_SUFFIX, SUBMITTED, NbgraderDatabase

_TABLE = """CREATE TABLE IF NOT EXISTS heldout_note (
    lesson TEXT, kind TEXT, exercise TEXT, subject TEXT, value TEXT,
    PRIMARY KEY (lesson, kind, exercise, subject))"""


class Note(StrEnum):
    """Each says what its subject is."""

    RUBRIC = auto()  # None: the exercise's items.
    TICKS = auto()  # A student: the items that they met.
    CONFLICT = auto()  # A student: marks that were not entered over theirs.
    RULING = auto()  # A sign of a wrong answer: the score for every answer that bears it.
    IMPOSED = auto()  # A student: the score that a ruling or a drop gave, and the one before.
    DROPPED = auto()  # None.
    CLEARED = auto()  # A student, under no exercise: the concerns that were dealt with.


class HandMarks(NbgraderDatabase):
    @contextmanager
    def together(self) -> Iterator[None]:
        """All that is done inside is saved, or none of it."""
        with self._transaction():
            self._db.execute(_TABLE)
            yield

    def notes(self, kind: Note) -> dict[tuple[str, str], Any]:
        """By exercise and subject."""
        query = "SELECT exercise, subject, value FROM heldout_note WHERE lesson = ? AND kind = ?"
        with self.together():
            rows = self._db.execute(query, [self._lesson, kind])
            return {(exercise, subject): json.loads(value) for exercise, subject, value in rows}

    def note(self, kind: Note, exercise: str, subject: str = "") -> Any:
        with self.together():
            found = self._db.execute(
                "SELECT value FROM heldout_note "
                "WHERE lesson = ? AND kind = ? AND exercise = ? AND subject = ?",
                [self._lesson, kind, exercise, subject],
            ).fetchone()
        return json.loads(found[0]) if found else None

    def keep(self, kind: Note, exercise: str, subject: str, value: Any) -> None:
        """A value of None removes the note."""
        identity = [self._lesson, kind, exercise, subject]
        with self.together():
            self._db.execute(
                "DELETE FROM heldout_note "
                "WHERE lesson = ? AND kind = ? AND exercise = ? AND subject = ?",
                identity,
            )
            if value is not None:
                insert = "INSERT INTO heldout_note VALUES (?, ?, ?, ?, ?)"
                self._db.execute(insert, [*identity, json.dumps(value)])

    def identity(self) -> str:
        """Random, and the same for as long as this lesson is in this gradebook."""
        with self._transaction():
            return self._lesson_rows()[1]

    def dropped(self) -> set[str]:
        return {exercise for exercise, _ in self.notes(Note.DROPPED)}

    def _update(self, table: str, changes: str, value: Any, student: str, name: str) -> None:
        with self._transaction():
            self._db.execute(
                f"UPDATE {table} SET {changes} WHERE id IN (SELECT entry.id FROM {table} AS entry "
                f"{SUBMITTED} AND student_id = :student AND cell.name IN (:name, :answer))",
                {
                    "value": value,
                    "notebook": self._lesson_rows()[1],
                    "student": student,
                    "name": name,
                    "answer": name + ANSWER_SUFFIX,
                },
            )

    def give(
        self, student: str, exercise: str, score: float | None, doubtful: bool = False
    ) -> None:
        waiting = "1" if doubtful else ":value IS NULL AND auto_score IS NULL"
        changes = f"manual_score = :value, needs_manual_grade = {waiting}"
        self._update("grade", changes, score, student, exercise)

    def comment(self, student: str, exercise: str, text: str) -> None:
        self._update("comment", "manual_comment = :value", text or None, student, exercise)

    def set_maxima(self, points: Mapping[str, float]) -> None:
        with self._transaction():
            for (name, kind), cell in self._cells(self._lesson_rows()[1]).items():
                if kind == "GradeCell" and name in points:
                    self._set("grade_cells", cell, max_score=points[name])
