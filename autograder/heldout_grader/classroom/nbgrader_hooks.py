"""Plugins that a course's nbgrader_config.py switches on, through nbgrader's own settings."""

import os
from pathlib import Path
from typing import Any

from nbgrader.api import MissingEntry
from nbgrader.converters import Autograde, GenerateAssignment
from nbgrader.plugins import ExportPlugin
from nbgrader.preprocessors import ClearSolutions, NbGraderPreprocessor

from heldout_grader.classroom.store.folder import Assignment, released_lessons
from heldout_grader.classroom.store.sheets import write_table
from heldout_grader.errors import UserError

COLUMNS = (
    *("assignment", "duedate", "timestamp", "student_id", "last_name", "first_name", "email"),
    *("raw_score", "late_submission_penalty", "score", "max_score"),
)


class KeepStarters(ClearSolutions):  # type: ignore[misc]
    """Our source notebooks hold starter code, not solutions, so there is nothing to clear."""

    def preprocess(self, nb: Any, resources: Any) -> Any:
        return (nb, resources) if "heldout" in nb.metadata else super().preprocess(nb, resources)


class RefusePersonal(NbGraderPreprocessor):  # type: ignore[misc]
    """nbgrader would mark everyone's own sample against the common numbers."""

    def preprocess(self, nb: Any, resources: Any) -> Any:
        root, name = Path(self.config.CourseDirectory.root), resources["nbgrader"]["assignment"]
        if name in released_lessons(root) and Assignment.load(root, name).personal:
            raise UserError(f"{name} has personal numbers. Grade it with `heldout grade`.")
        return nb, resources


def _row(gradebook: Any, assignment: Any, student: Any) -> list[str | float | None]:
    time = None
    scores: list[float | None] = [0.0, 0.0, 0.0]
    try:
        submission = gradebook.find_submission(assignment.name, student.id)
    except MissingEntry:
        pass
    else:
        time, penalty = submission.timestamp, submission.late_submission_penalty
        scores = [submission.score, penalty, max(0.0, submission.score - penalty)]
        grades = [grade for notebook in submission.notebooks for grade in notebook.grades]
        if all(grade.auto_score is None and grade.manual_score is None for grade in grades):
            scores = [None, None, None]
    who = [student.id, student.last_name, student.first_name, student.email]
    times = [str(each or "") for each in (assignment.duedate, time)]
    return [assignment.name, *times, *who, *scores, assignment.max_score]


class QuotedExport(ExportPlugin):  # type: ignore[misc]
    """nbgrader's columns, but names stay text and work without any mark has no score."""

    def export(self, gradebook: Any) -> None:
        rows = (
            _row(gradebook, assignment, student)
            for assignment in gradebook.assignments
            if not self.assignment or assignment.name in map(str, self.assignment)
            for student in gradebook.students
            if not self.student or student.id in map(str, self.student)
        )
        write_table(Path(self.to or "grades.csv"), COLUMNS, rows)


def configure(config: Any) -> None:
    steps = GenerateAssignment.class_traits()["preprocessors"].default()
    config.GenerateAssignment.preprocessors = [
        KeepStarters if step is ClearSolutions else step for step in steps
    ]
    checks = Autograde.class_traits()["sanitize_preprocessors"].default()
    config.Autograde.sanitize_preprocessors = [RefusePersonal, *checks]
    # Under another backend, a kernel draws each plot on top of the one before.
    os.environ.pop("MPLBACKEND", None)
    # The package for Colab would otherwise be copied with every submission.
    config.CourseDirectory.ignore.append("heldout_*.whl")
    config.ExportApp.plugin_class = QuotedExport
