"""`heldout export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from heldout_grader.commands.options import Course, Lesson
from heldout_grader.commands.printing import publish_and_report, say, say_list
from heldout_grader.errors import UserError

if TYPE_CHECKING:
    pass


def export(
    lesson: Lesson,
    course: Course,
    into: Annotated[
        Path | None, typer.Option(help="The gradebook from your LMS, as CSV. It is not changed.")
    ] = None,
    column: Annotated[str | None, typer.Option(help="The heading of the column to fill.")] = None,
    out: Annotated[
        Path | None, typer.Option(help="The copy. Default: DIR/grades/<lesson>-upload.csv.")
    ] = None,
) -> None:
    """Take up manual marks, fill a copy of your LMS's gradebook, and zip the feedback."""
    from heldout_grader.classroom.reports import handing_back
    from heldout_grader.classroom.store.folder import Assignment, sole_use

    assignment = Assignment.find(course, lesson)
    if not into and (column or out):
        raise UserError("--column and --out need --into, the gradebook to fill.")
    with sole_use(course):
        handing_back.require_graded(assignment)
        standings = publish_and_report(assignment)
        print(f"Feedback: {handing_back.zip_feedback(assignment, standings)}")
        if into:
            out = out or assignment.table.with_name(f"{assignment.name}-upload.csv")
            done = handing_back.fill(assignment, standings, into, out, column)
            say_list("Notes", done.notes)
            say_list("Marks that were not entered", done.unmatched_marks)
            say_list("Rows left as they were", done.unmatched_rows)
            say(f"Upload {out}: it has {done.filled} marks in the column '{done.column}'.")
