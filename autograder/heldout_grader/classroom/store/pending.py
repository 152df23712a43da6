"""The students whom a grading run set out to grade. The list outlives a run that is killed."""

import threading
from collections.abc import Iterable
from pathlib import Path

from heldout_grader.files import write_text


class Pending:
    """Its file exists only while someone is waiting."""

    def __init__(self, path: Path) -> None:
        self._path, self._lock = path, threading.Lock()
        self.students = set(path.read_text("utf-8").splitlines() if path.exists() else [])

    def _save(self) -> None:
        if self.students:
            write_text(self._path, "\n".join(sorted(self.students)))
        else:
            self._path.unlink(missing_ok=True)

    def add(self, students: Iterable[str]) -> None:
        self.students.update(students)
        self._save()

    def strike(self, student: str) -> None:
        with self._lock:
            self.students.discard(student)
            self._save()
