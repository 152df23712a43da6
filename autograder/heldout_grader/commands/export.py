"""`heldout export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from heldout_grader.commands.options import Course
from heldout_grader.commands.printing import publish_and_report, say, say_list
from heldout_grader.errors import UserError

if TYPE_CHECKING:
    from heldout_grader.classroom.lms.uploads import Export


def export(
    course: Course,
    lesson: Annotated[
        str | None, typer.Argument(help="A lesson's number or name. Default: the whole term.")
    ] = None,
    into: Annotated[
        Path | None,
        typer.Option(help="The gradebook from your LMS, as CSV or .xlsx. It is not changed."),
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(help="The heading to fill. For the term, LESSON=HEADING, repeated."),
    ] = None,
    out: Annotated[
        Path | None, typer.Option(help="The copy. Default: DIR/grades/<lesson>-upload.csv.")
    ] = None,
    drop_lowest: Annotated[
        int, typer.Option(help="How many marks to leave out of each average of the term.", min=0)
    ] = 0,
    anyway: Annotated[
        bool,
        typer.Option(
            "--anyway", help="Go on although answers are unmarked, or marks are out of range."
        ),
    ] = False,
) -> None:
    """Fill a copy of your LMS's gradebook, and zip the feedback, for a lesson or the term."""
    from heldout_grader.classroom.store.folder import sole_use

    if not into and (column or out):
        raise UserError("--column and --out need --into, the gradebook to fill.")
    if lesson and (drop_lowest or (column and column[1:])):
        raise UserError("--drop-lowest and several --column are for the term. Name no lesson.")
    if not course.is_dir():
        raise UserError(f"No lesson has been released or graded in {course}.")
    with sole_use(course):
        if lesson:
            _export_lesson(lesson, course, into, column[0] if column else None, out, anyway)
        else:
            _export_term(course, into, column or [], out, drop_lowest, anyway)


def _say_filled(done: "Export", about: str = "") -> None:
    say_list(f"Notes{about}", done.notes)
    say_list(f"Marks that were not entered{about}", done.unmatched_marks)
    say_list(f"Rows left as they were{about}", done.unmatched_rows)


def _export_lesson(
    wanted: str, course: Path, into: Path | None, column: str | None, out: Path | None, anyway: bool
) -> None:
    from heldout_grader.classroom.grading.standings import counted_key
    from heldout_grader.classroom.grading.term import Graded
    from heldout_grader.classroom.reports import handing_back
    from heldout_grader.classroom.store.folder import Assignment

    assignment = Assignment.find(course, wanted)
    handing_back.require_graded(assignment)
    book = handing_back.Gradebook(into) if into else None
    if book:
        book.reveal_teams(assignment)
    lesson = Graded(assignment, counted_key(assignment), publish_and_report(assignment))
    if not anyway:
        handing_back.require_marked([lesson])
    zipped, notes = handing_back.zip_feedback(lesson, book)
    print(f"Feedback: {zipped}", *notes, sep="\n")
    if book:
        done = book.fill(lesson, book.column(lesson, column), [(s, s) for s in lesson.standings])
        out = book.save(course, lesson.name, out)
        _say_filled(done)
        say(f"Upload {out}: it has {done.filled} marks in the column '{done.column}'.")


def _export_term(
    course: Path, into: Path | None, chosen: list[str], out: Path | None, drop: int, anyway: bool
) -> None:
    from heldout_grader.classroom.grading.term import people_of
    from heldout_grader.classroom.reports import handing_back
    from heldout_grader.classroom.reports.term_page import write_term

    book = handing_back.Gradebook(into) if into else None
    lessons = handing_back.graded_lessons(course, book)
    if drop >= len(lessons):
        raise UserError(f"--drop-lowest {drop} leaves none of the {len(lessons)} graded lessons.")
    if not anyway:
        handing_back.require_marked(lessons)
    people, notes = people_of(lessons, book.students if book else ())
    columns = book.columns(lessons, chosen) if book else {}
    if book:
        book.excuse(people, columns)
    say_list("Matching", notes)
    table, page = write_term(course, lessons, people, drop, notes)
    print(f"\n{len(people)} students in {len(lessons)} lessons.\nMarks: {table}\nPage:  {page}")
    for lesson in lessons:
        zipped, notes = handing_back.zip_feedback(lesson, book)
        print(f"Feedback: {zipped}", *notes, sep="\n")
    if not book:
        return
    filled = []
    for lesson in lessons:
        if lesson.name in columns:
            marks = [(p.student, s) for p in people if (s := p.standings.get(lesson.name))]
            filled.append(done := book.fill(lesson, columns[lesson.name], marks))
            _say_filled(done, f" in {lesson.name}")
    out = book.save(course, "term", out)
    say_list(
        "No column fits, so choose one with --column LESSON=HEADING",
        (lesson.name for lesson in lessons if lesson.name not in columns),
    )
    say_list(f"Upload {out}", (f"{done.filled} marks in '{done.column}'" for done in filled))
