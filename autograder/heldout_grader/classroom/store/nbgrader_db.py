"""Reads and writes nbgrader's gradebook.db.

nbgrader makes the tables. They are then used through SQL, because importing nbgrader takes as
long as grading ten students.
"""

import json
import sqlite3
import threading
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from uuid import uuid4

from heldout_grader.classroom.grading.markup import tag_free
from heldout_grader.classroom.store.students import Student
from heldout_grader.errors import UserError

BUSY_SECONDS = 30
ANSWER_SUFFIX = "-answer"
_CELL_TABLES = {"GradeCell": "grade_cells", "SolutionCell": "solution_cells"}
_MARK_TABLES = {"GradeCell": "grade", "SolutionCell": "comment"}
SUBMITTED = """
    JOIN base_cell AS cell ON cell.id = cell_id
    JOIN submitted_notebook AS handed ON handed.id = entry.notebook_id
    JOIN submitted_assignment AS submission ON submission.id = handed.assignment_id
    WHERE handed.notebook_id = :notebook"""


@dataclass
class Entry:
    """One student's exercise. `to_review` is nbgrader's "needs manual grade"."""

    auto: float | None = None
    manual: float | None = None
    extra: float | None = None
    to_review: bool = False
    comment: str | None = None


def create(path: Path) -> None:
    """Make an empty gradebook. nbgrader's own way needs the `alembic` program on the PATH."""
    from alembic.migration import MigrationContext
    from alembic.script import ScriptDirectory
    from nbgrader import api, dbutil
    from sqlalchemy import URL, create_engine

    draft = path.with_suffix(".part")
    draft.unlink(missing_ok=True)
    engine = create_engine(URL.create("sqlite", database=str(draft)))
    with engine.begin() as connection:
        api.Base.metadata.create_all(connection)
        MigrationContext.configure(connection).stamp(ScriptDirectory(dbutil.ALEMBIC_DIR), "head")
    engine.dispose()
    draft.replace(path)


class NbgraderDatabase:
    """One lesson's part of the gradebook. Each method is a transaction, or joins one."""

    def __init__(self, path: Path, lesson: str) -> None:
        self._path, self._lesson = path, lesson
        self._lock = threading.RLock()
        self._open = False

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        address = f"{self._path.resolve().as_uri()}?mode=rw"
        with self._lock:
            if self._open:
                yield
                return
            try:
                with closing(sqlite3.connect(address, timeout=BUSY_SECONDS, uri=True)) as db, db:
                    self._db, self._open = db, True
                    db.execute("BEGIN IMMEDIATE")
                    yield
            except sqlite3.Error as error:
                raise UserError(f"The gradebook {self._path} cannot be used: {error}.") from error
            finally:
                self._open = False

    def _row(self, table: str, identity: Mapping[str, Any], **on_creation: Any) -> str:
        """The id of the row with this identity, which is made if need be."""
        where = " AND ".join(f"{column} = :{column}" for column in identity)
        if found := self._db.execute(f"SELECT id FROM {table} WHERE {where}", identity).fetchone():
            return str(found[0])
        row = {"id": uuid4().hex, **identity, **on_creation}
        values = ", ".join(f":{column}" for column in row)
        self._db.execute(f"INSERT INTO {table} ({', '.join(row)}) VALUES ({values})", row)
        return str(row["id"])

    def _set(self, table: str, row: str, **values: Any) -> None:
        changes = ", ".join(f"{column} = :{column}" for column in values)
        self._db.execute(f"UPDATE {table} SET {changes} WHERE id = :id", {**values, "id": row})

    def _lesson_rows(self) -> tuple[str, str]:
        found = self._db.execute(
            "SELECT assignment.id, notebook.id FROM assignment JOIN notebook "
            "ON assignment_id = assignment.id WHERE assignment.name = :n AND notebook.name = :n",
            {"n": self._lesson},
        ).fetchone()
        if not found:
            raise UserError(f"{self._lesson} is not in {self._path}. Release it again.")
        return found[0], found[1]

    def _cells(self, notebook: str) -> dict[tuple[str, str], str]:
        query = "SELECT name, type, id FROM base_cell WHERE notebook_id = ?"
        return {(name, kind): row for name, kind, row in self._db.execute(query, [notebook])}

    def _mark_row(self, kind: str, cell: str, handed: str) -> str:
        fresh = {"needs_manual_grade": True} if kind == "GradeCell" else {}
        return self._row(_MARK_TABLES[kind], {"cell_id": cell, "notebook_id": handed}, **fresh)

    def define(self, course_id: str, kernel: Any, cells: Sequence[Mapping[str, Any]]) -> None:
        """Make the lesson's cells these, keeping the marks of each cell that remains."""
        with self._transaction():
            course = self._db.execute("SELECT id FROM course").fetchone()
            course_id = course[0] if course else self._row("course", {"id": course_id})
            assignment = self._row("assignment", {"name": self._lesson}, course_id=course_id)
            notebook = self._row("notebook", {"name": self._lesson, "assignment_id": assignment})
            self._set("notebook", notebook, kernelspec=json.dumps(kernel))
            self._db.execute("DELETE FROM source_cell WHERE notebook_id = ?", [notebook])
            kept = {row for cell in cells for row in self._define_cell(notebook, cell)}
            query = "SELECT id FROM submitted_notebook WHERE notebook_id = ?"
            handed_in = self._db.execute(query, [notebook]).fetchall()
            for (_, kind), row in self._cells(notebook).items():
                if row in kept:
                    for (handed,) in handed_in:
                        self._mark_row(kind, row, handed)
                elif kind in _CELL_TABLES:
                    self._db.execute(f"DELETE FROM {_MARK_TABLES[kind]} WHERE cell_id = ?", [row])
                    for table in (_CELL_TABLES[kind], "base_cell"):
                        self._db.execute(f"DELETE FROM {table} WHERE id = ?", [row])

    def _define_cell(self, notebook: str, cell: Mapping[str, Any]) -> Iterator[str]:
        meta = cell["metadata"]["nbgrader"]
        identity = {"name": meta["grade_id"], "notebook_id": notebook}
        content = {"cell_type": cell["cell_type"], "source": "".join(cell["source"])}
        self._row(
            "source_cell", identity, locked=meta["locked"], checksum=meta["checksum"], **content
        )
        if meta["grade"]:
            yield (row := self._row("base_cell", {**identity, "type": "GradeCell"}))
            self._db.execute(
                "INSERT OR REPLACE INTO grade_cells (id, max_score, cell_type) VALUES (?, ?, ?)",
                [row, meta["points"], cell["cell_type"]],
            )
        if meta["solution"]:
            yield (row := self._row("base_cell", {**identity, "type": "SolutionCell"}))
            self._row("solution_cells", {"id": row})

    def enter(
        self,
        student: Student,
        timestamp: datetime | None,
        scores: Mapping[str, float | None],
        messages: Mapping[str, str],
        changed: Collection[str],
    ) -> None:
        """Replace a student's automatic marks. Manual ones stay, for review where `changed`."""
        if timestamp and timestamp.tzinfo:
            timestamp = timestamp.astimezone(UTC).replace(tzinfo=None)
        with self._transaction():
            assignment, notebook = self._lesson_rows()
            self._row("student", {"id": student.id})
            submission = self._row(
                "submitted_assignment", {"assignment_id": assignment, "student_id": student.id}
            )
            clock = timestamp and timestamp.isoformat(" ", "microseconds")
            self._set("submitted_assignment", submission, timestamp=clock)
            identity = {"notebook_id": notebook, "assignment_id": submission}
            handed = self._row("submitted_notebook", identity, flagged=False)
            for (name, kind), cell in self._cells(notebook).items():
                row = self._mark_row(kind, cell, handed)
                if kind == "SolutionCell":
                    message = messages.get(name.removesuffix(ANSWER_SUFFIX))
                    self._set("comment", row, auto_comment=message and tag_free(message))
                    continue
                self._db.execute(
                    "UPDATE grade SET auto_score = :score, needs_manual_grade = CASE "
                    "WHEN manual_score IS NULL THEN :score IS NULL "
                    "ELSE needs_manual_grade OR :changed END WHERE id = :id",
                    {"score": scores.get(name), "changed": name in changed, "id": row},
                )

    def settle(self, penalties: Sequence[tuple[Student, float | None]]) -> None:
        """Store late penalties, and the names of students who have none yet."""
        with self._transaction():
            assignment, _ = self._lesson_rows()
            for student, penalty in penalties:
                self._db.execute(
                    "UPDATE submitted_notebook SET late_submission_penalty = ? "
                    "WHERE assignment_id = (SELECT id FROM submitted_assignment "
                    "WHERE assignment_id = ? AND student_id = ?)",
                    [penalty, assignment, student.id],
                )
                if student.name not in ("", student.id):
                    self._db.execute(
                        "UPDATE student SET last_name = ?, first_name = ? "
                        "WHERE id = ? AND last_name IS NULL AND first_name IS NULL",
                        [*_last_and_first(tag_free(student.name)), student.id],
                    )

    def entries(self, only: str | None = None) -> dict[str, dict[str, Entry]]:
        """By student and exercise, for everyone or `only` one student."""
        found: dict[str, dict[str, Entry]] = defaultdict(dict)
        with self._transaction():
            wanted = {"notebook": self._lesson_rows()[1], "student": only}
            chosen = SUBMITTED + (" AND student_id = :student" if only else "")
            for student, name, *marks in self._db.execute(
                "SELECT student_id, cell.name, auto_score, manual_score, extra_credit, "
                f"needs_manual_grade FROM grade AS entry {chosen}",
                wanted,
            ):
                found[student][name] = Entry(*marks)
            for student, name, comment in self._db.execute(
                f"SELECT student_id, cell.name, manual_comment FROM comment AS entry {chosen}",
                wanted,
            ):
                entry = found[student].setdefault(name.removesuffix(ANSWER_SUFFIX), Entry())
                entry.comment = comment
        return dict(found)


def _last_and_first(name: str) -> tuple[str, str]:
    last, comma, first = name.partition(",")
    if not comma:
        first, _, last = name.rpartition(" ")
    return last.strip(), first.strip()
