"""Commands for instructors."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from heldout_grader.errors import UserError
from heldout_grader.running.steps import MEGABYTE, Limits

if TYPE_CHECKING:
    from heldout_grader.classroom.folder import Assignment
    from heldout_grader.classroom.standings import Standing
    from heldout_grader.running.workers import Workers

LONGEST_LIST = 30
USUAL = Limits()

Lesson = Annotated[str, typer.Argument(help="A lesson's number or name, or the path of a master.")]
Course = Annotated[Path, typer.Option(help="The course folder.", metavar="DIR", file_okay=False)]
NoSandbox = Annotated[
    bool, typer.Option("--no-sandbox", help="Run student code with all of your own rights.")
]
Practice = Annotated[
    bool | None,
    typer.Option(help="Let `check` say what is right. The notebook then holds the answers."),
]
Personal = Annotated[
    bool | None, typer.Option(help="Draw each student's sample from the id that they type.")
]


def _say(text: str) -> None:
    """File names and messages come from students, and must not steer the terminal."""
    print("".join(letter if letter.isprintable() else "?" for letter in text))


def _list(heading: str, lines: Iterable[str]) -> None:
    if lines := list(lines):
        print(f"\n{heading}:")
        for line in lines[:LONGEST_LIST]:
            _say(f"  {line}")
        if lines[LONGEST_LIST:]:
            print(f"  ... and {len(lines) - LONGEST_LIST} more")


def _publish(assignment: "Assignment") -> "list[Standing]":
    from heldout_grader.classroom.publishing import publish

    standings, unmatched = publish(assignment)
    _list("Matching", unmatched)
    _list("Missing", (each.label for each in standings if each.status == "missing"))
    _list(
        "Need attention",
        (
            f"{each.label}, {'no score' if each.score is None else f'score {each.score:g}'}: "
            + " ".join(each.concerns)
            for each in standings
            if each.concerns
        ),
    )
    counts = Counter(each.status for each in standings)
    statuses = ("graded", "repaired", "attention", "missing")
    print(f"\n{assignment.name}:", ", ".join(f"{counts[name]} {name}" for name in statuses))
    if unmarked := sum(len(each.unmarked) for each in standings):
        print(
            f"Written answers still unmarked: {unmarked}. They count as 0 until you mark them in "
            f"formgrader (run `jupyter lab` in {assignment.root})."
        )
    print(f"Marks:  {assignment.table}\nReport: {assignment.report}")
    return standings


def release(
    lesson: Lesson, course: Course, practice: Practice = None, personal: Personal = None
) -> None:
    """Create or update an nbgrader course folder, with the notebook to hand out."""
    from heldout_grader.classroom.folder import sole_use
    from heldout_grader.classroom.release import master_to_release, release

    path = master_to_release(lesson, course)
    with sole_use(course):
        assignment, notes = release(path, course, practice, personal)
    _list("Notes", notes)
    checks = "says what is right" if assignment.practice else "tests only an answer's form"
    print(f"Hand out {assignment.notebook}. Its `check` {checks}.")
    _list("Hand out these files beside it", assignment.key.files)
    if assignment.personal:
        print("Grade it with `heldout grade`: nbgrader's autograde knows no personal numbers.")
    if (assignment.home / "records").exists():
        print("Run `heldout grade` again to bring the marks up to date. Manual marks are kept.")


def _grade(
    assignment: "Assignment", source: Path, workers: "Workers", limits: Limits, again: bool = False
) -> None:
    from rich import progress

    from heldout_grader.classroom.grading import grade_class
    from heldout_grader.classroom.intake import collect

    intake = collect(source, assignment.name)
    print(f"Found {len(intake.submissions)} submissions ({intake.layout} layout).")
    columns = (progress.BarColumn(), progress.MofNCompleteColumn(), progress.TimeRemainingColumn())
    with progress.Progress("Grading", *columns, transient=True, refresh_per_second=4) as bar:
        task = bar.add_task("", total=len(intake.submissions))
        run = grade_class(
            assignment, intake.submissions, workers, limits, again, lambda: bar.advance(task)
        )
    print(f"Graded {run.graded}; {run.unchanged} unchanged since the last run.")
    _list("Files left out", intake.strays)
    _list("Graded earlier, not among these, and kept", run.absent)
    _list("Changed automatic marks", run.changes)
    _publish(assignment)


def grade(
    lesson: Lesson,
    course: Course,
    submissions: Annotated[
        Path | None,
        typer.Argument(help="A download or a folder. Default: DIR/submitted.", exists=True),
    ] = None,
    roster: Annotated[
        Path | None, typer.Option(help="A class list or gradebook, to find who is missing.")
    ] = None,
    no_sandbox: NoSandbox = False,
    cell_seconds: Annotated[
        float, typer.Option(help="Time for one cell.", min=1)
    ] = USUAL.cell_seconds,
    notebook_seconds: Annotated[
        float, typer.Option(help="Time for one notebook.", min=1)
    ] = USUAL.notebook_seconds,
    memory: Annotated[
        int, typer.Option(help="Memory for one notebook, in MB.", min=256)
    ] = USUAL.memory_bytes // MEGABYTE,
    again: Annotated[bool, typer.Option("--again", help="Grade unchanged files too.")] = False,
) -> None:
    """Grade a class: marks, feedback pages and a report."""
    from heldout_grader.classroom.sealing import sealed_workers

    source = submissions or course / "submitted"
    if not source.exists():
        raise UserError(f"There is no {source}. Name the download or folder to grade.")
    if course.resolve().is_relative_to(source.resolve()) and not (source / "submitted").is_dir():
        raise UserError(f"The course folder must lie outside the submissions in {source}.")
    # First, so that they warm up while everything else is imported.
    with sealed_workers(not no_sandbox, [course, source]) as workers:
        from heldout_grader.classroom.folder import sole_use
        from heldout_grader.classroom.release import find_or_release

        with sole_use(course):
            assignment, notes = find_or_release(lesson, course, workers)
            for note in notes:
                print(note)
            if roster:
                assignment.keep_roster(roster)
            limits = Limits(cell_seconds, notebook_seconds, memory * MEGABYTE)
            try:
                _grade(assignment, source, workers, limits, again)
            except KeyboardInterrupt:
                print("\nStopped. Run the same command again to go on from here.")
                raise


def late(
    lesson: Lesson,
    course: Course,
    due: Annotated[
        str | None, typer.Option(help="As in '2026-10-09 23:59 America/Chicago'.")
    ] = None,
    per_day: Annotated[str | None, typer.Option(help="Percent off for each day late.")] = None,
    extend: Annotated[
        list[str] | None, typer.Option(help="STUDENT=WHEN, or STUDENT=none. May be repeated.")
    ] = None,
) -> None:
    """Set the due date, penalty and extensions, and update the totals. Runs no notebook."""
    from heldout_grader.classroom.folder import Assignment, sole_use
    from heldout_grader.classroom.late import load_policy, save_policy, update_policy
    from heldout_grader.classroom.standings import standings_of

    assignment = Assignment.find(course, lesson)
    with sole_use(course):
        students = standings_of(assignment)[0]
        before = load_policy(assignment.late_policy)
        policy = update_policy(
            before, due=due, per_day=per_day, extend=extend or (), students=students
        )
        save_policy(policy, assignment.late_policy)
        for line in policy.describe():
            _say(line)
        if students:
            standings = _publish(assignment)
            _list("Penalties", (f"{s.label}: {s.penalty:g} off" for s in standings if s.penalty))
            if untimed := sum(1 for s in standings if s.record and not s.record.timestamp):
                print(f"{untimed} submissions have no time in the download, and so no penalty.")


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
    from heldout_grader.classroom import handing_back
    from heldout_grader.classroom.folder import Assignment, sole_use

    assignment = Assignment.find(course, lesson)
    if not into and (column or out):
        raise UserError("--column and --out need --into, the gradebook to fill.")
    with sole_use(course):
        handing_back.require_graded(assignment)
        standings = _publish(assignment)
        print(f"Feedback: {handing_back.zip_feedback(assignment, standings)}")
        if into:
            out = out or assignment.table.with_name(f"{assignment.name}-upload.csv")
            done = handing_back.fill(assignment, standings, into, out, column)
            _list("Notes", done.notes)
            _list("Marks that were not entered", done.unmatched_marks)
            _list("Rows left as they were", done.unmatched_rows)
            _say(f"Upload {out}: it has {done.filled} marks in the column '{done.column}'.")


def gradescope(
    lesson: Lesson,
    course: Annotated[
        Path | None, typer.Option(help="Use the lesson as released here.", metavar="DIR")
    ] = None,
    out: Annotated[Path, typer.Option(help="Where to write.", metavar="DIR")] = Path("gradescope"),
    practice: Practice = None,
    personal: Personal = None,
    no_sandbox: NoSandbox = False,
) -> None:
    """Write the zip for Gradescope's autograder, and the notebook to hand out."""
    from heldout_grader.classroom.gradescope import package

    if course and (practice, personal) != (None, None):
        raise UserError("With --course, give --practice or --personal to `heldout release`.")
    archive, notebook = package(lesson, course, out, practice, personal, not no_sandbox)
    print(f"Upload {archive} as the autograder. It holds the solutions.\nHand out {notebook}.")


def demo(
    folder: Annotated[Path, typer.Argument(help="Where to put it.")] = Path("heldout-demo"),
    lesson: Annotated[str, typer.Option(help="The lesson that the class hands in.")] = "1",
    browser: Annotated[bool, typer.Option(help="Open the report.")] = True,
) -> None:
    """Grade a small simulated class, with typical mistakes and damage, and open its report."""
    import webbrowser

    from heldout_grader.classroom.sealing import sealed_workers
    from heldout_grader.running.confinement import why_unavailable

    # Only our own code runs, so the sandbox is not a requirement.
    with sealed_workers(why_unavailable() is None, [folder]) as workers:
        from heldout_grader.classroom.demo import prepare_folder, write_class
        from heldout_grader.classroom.folder import sole_use
        from heldout_grader.classroom.release import find_or_release

        prepare_folder(folder)
        with sole_use(folder / "course"):
            assignment, _ = find_or_release(lesson, folder / "course", workers)
            print(f"A simulated class hands in {assignment.name}, in {folder / 'submissions'}.")
            assignment.keep_roster(write_class(assignment, folder))
            _grade(assignment, folder / "submissions", workers, USUAL)
    if browser:
        webbrowser.open(assignment.report.resolve().as_uri())


COMMANDS: Sequence[Callable[..., None]] = (release, grade, late, export, gradescope, demo)
