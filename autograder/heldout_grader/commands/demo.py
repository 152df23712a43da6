"""`heldout demo`."""

from pathlib import Path
from typing import Annotated

import typer

from heldout_grader.commands.grade import grade_and_report
from heldout_grader.sandbox.protocol import Limits


def demo(
    folder: Annotated[Path, typer.Argument(help="Where to put it.")] = Path("heldout-demo"),
    lesson: Annotated[str, typer.Option(help="The lesson that the class hands in.")] = "1",
    browser: Annotated[bool, typer.Option(help="Open the report.")] = True,
) -> None:
    """Grade a small simulated class, with typical mistakes and damage, and open its report."""
    import webbrowser

    from heldout_grader.marking.workers import Workers
    from heldout_grader.sandbox.confinement import why_unavailable

    # Only our own code runs, so the sandbox is not a requirement.
    with Workers(why_unavailable() is None, [folder]) as workers:
        from heldout_grader.classroom.demo.simulated_class import prepare_folder, write_class
        from heldout_grader.classroom.release.finding import find_or_release
        from heldout_grader.classroom.store.folder import sole_use

        prepare_folder(folder)
        with sole_use(folder / "course"):
            assignment, _ = find_or_release(lesson, folder / "course", workers)
            print(f"A simulated class hands in {assignment.name}, in {folder / 'submissions'}.")
            assignment.keep_roster(write_class(assignment, folder))
            grade_and_report(assignment, [folder / "submissions"], workers, Limits())
    if browser:
        webbrowser.open(assignment.report.resolve().as_uri())
