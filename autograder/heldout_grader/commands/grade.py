"""`heldout grade`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from heldout_grader.commands.options import Course, FollowThrough, Lesson, NoSandbox
from heldout_grader.commands.printing import publish_and_report, say_list
from heldout_grader.errors import UserError
from heldout_grader.files import MEGABYTE
from heldout_grader.sandbox.protocol import Limits

if TYPE_CHECKING:
    from heldout_grader.classroom.store.folder import Assignment
    from heldout_grader.marking.workers import Workers

USUAL = Limits()


def start_workers(sandbox: bool, hidden: list[Path]) -> "Workers":
    from heldout_grader.marking.workers import Workers

    return Workers(sandbox, hidden)


def grade_and_report(
    assignment: "Assignment",
    sources: Sequence[Path],
    workers: "Workers",
    limits: Limits,
    again: bool = False,
    layout: str | None = None,
    same_students: bool = False,
) -> None:
    from rich import progress

    from heldout_grader.classroom.grading.owners import kept_table, under_earlier_ids
    from heldout_grader.classroom.grading.whole_class import grade_class
    from heldout_grader.classroom.intake.collecting import collect
    from heldout_grader.classroom.intake.namesakes import Register
    from heldout_grader.classroom.store.records import forget, load_records

    earlier, roster = list(load_records(assignment).values()), kept_table(assignment.roster)
    register = Register(earlier, list(roster.students.values()) if roster else [], same_students)
    intake = collect(sources, assignment.name, layout, register)
    submissions = under_earlier_ids(assignment, intake.submissions, earlier)
    for student in register.merged:
        forget(assignment, student)
    print(f"Found {len(intake.submissions)} submissions ({intake.layout} layout).")
    columns = (progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn())
    with progress.Progress("Grading", *columns, transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("", total=len(intake.submissions))
        run = grade_class(
            assignment, submissions, workers, limits, again, lambda: bar.advance(task)
        )
    print(f"Graded {run.graded}; {run.unchanged} unchanged since the last run.")
    say_list("Namesakes", register.notes)
    say_list("Files left out", intake.strays)
    say_list("Graded earlier, not among these, and kept", run.absent)
    say_list(
        "A later attempt was marked, and is kept. Name an older notebook alone to count it",
        run.superseded,
    )
    say_list("Changed automatic marks", run.changes)
    publish_and_report(assignment)


def grade(
    lesson: Lesson,
    course: Course,
    submissions: Annotated[
        list[Path] | None,
        typer.Argument(
            help="Downloads or folders, one for each section. Default: DIR/submitted.", exists=True
        ),
    ] = None,
    roster: Annotated[
        Path | None, typer.Option(help="A class list or gradebook, to find who is missing.")
    ] = None,
    groups: Annotated[
        Path | None, typer.Option(help="A table of who is in which team. Each gets its mark.")
    ] = None,
    layout: Annotated[
        str | None,
        typer.Option(help="The LMS that named the files, or plain, if there is any doubt."),
    ] = None,
    same_students: Annotated[
        bool,
        typer.Option("--same-students", help="A name seen in another download is no namesake's."),
    ] = False,
    no_sandbox: NoSandbox = False,
    cell_seconds: Annotated[
        float, typer.Option(help="Time for one cell.", min=1)
    ] = USUAL.cell_seconds,
    notebook_seconds: Annotated[
        float, typer.Option(help="Time for one student's work.", min=1)
    ] = USUAL.notebook_seconds,
    memory: Annotated[
        int, typer.Option(help="Memory for one notebook, in MB.", min=256)
    ] = USUAL.memory_bytes // MEGABYTE,
    follow_through: FollowThrough = None,
    again: Annotated[bool, typer.Option("--again", help="Grade unchanged files too.")] = False,
) -> None:
    """Grade a class: marks, feedback pages and a report."""
    sources = submissions or [course / "submitted"]
    for source in sources:
        if not source.exists():
            raise UserError(f"There is no {source}. Name the download or folder to grade.")
        holds_course = course.resolve().is_relative_to(source.resolve())
        if holds_course and not (source / "submitted").is_dir():
            raise UserError(f"The course folder must lie outside the submissions in {source}.")
    # First, so that they warm up while everything else is imported.
    with start_workers(not no_sandbox, [course, *sources]) as workers:
        from heldout_grader.classroom.grading.owners import keep_groups
        from heldout_grader.classroom.release.finding import find_or_release
        from heldout_grader.classroom.store.folder import sole_use

        with sole_use(course):
            assignment, notes = find_or_release(lesson, course, workers)
            for note in notes:
                print(note)
            if follow_through is not None:
                assignment = replace(assignment, follow_through=follow_through / 100)
                assignment.save()
            if roster:
                assignment.keep_roster(roster)
            if groups:
                keep_groups(assignment, groups)
            limits = Limits(cell_seconds, notebook_seconds, memory * MEGABYTE)
            try:
                grade_and_report(
                    assignment,
                    sources,
                    workers,
                    limits,
                    again,
                    layout and layout.lower(),
                    same_students,
                )
            except KeyboardInterrupt:
                print("\nStopped. Run the same command again to go on from here.")
                raise
