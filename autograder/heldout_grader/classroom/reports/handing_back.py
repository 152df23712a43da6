"""Hands a graded lesson back to the LMS: its totals and its feedback pages."""

from collections.abc import Sequence
from pathlib import Path

from heldout_grader.classroom.grading.standings import Standing, counted_key
from heldout_grader.classroom.lms.uploads import Export, Mark, fill_gradebook, write_feedback_zip
from heldout_grader.classroom.store.folder import Assignment
from heldout_grader.classroom.store.pending import Pending
from heldout_grader.classroom.store.records import load_records
from heldout_grader.errors import UserError


def require_graded(assignment: Assignment) -> None:
    versions = {record.version for record in load_records(assignment).values()}
    if assignment.unfinished.exists():
        waiting = ", ".join(sorted(Pending(assignment.unfinished).students)[:5])
        cause = f"The grading of {assignment.name} was interrupted before it reached {waiting}"
    elif not versions:
        cause = f"{assignment.name} has not been graded"
    elif assignment.version not in versions:
        cause = f"{assignment.name} has changed since it was graded"
    else:
        return
    raise UserError(f"{cause}. Run `heldout grade` first.")


def zip_feedback(assignment: Assignment, standings: Sequence[Standing]) -> Path:
    names = {each.id: each.record.feedback_name for each in standings if each.record}
    out = assignment.table.with_name(f"{assignment.name}-feedback.zip")
    write_feedback_zip({student: assignment.feedback(student) for student in names}, names, out)
    return out


def fill(
    assignment: Assignment,
    standings: Sequence[Standing],
    gradebook: Path,
    out: Path,
    column: str | None,
) -> Export:
    key = counted_key(assignment)
    if out.resolve() == assignment.table.resolve():
        raise UserError(f"{out} is Held Out's own table. Give the copy another name.")
    maximum = sum(exercise.points for exercise in key.exercises)
    marks = [
        Mark(s.id, s.name, s.identifiers, s.total, maximum, " ".join([*s.concerns, *s.notes]))
        for s in standings
        if s.record
    ]
    return fill_gradebook(marks, gradebook, out, lesson=key.lesson, title=key.title, column=column)
