"""`heldout check`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from heldout_grader.errors import UserError

if TYPE_CHECKING:
    from heldout_grader.marking.workers import Workers


def _check_one(path: Path, workers: "Workers") -> None:
    from heldout_grader.marking.own_notebook import mark_own_notebook
    from heldout_grader.student.notices import LOOKS

    key, marked = mark_own_notebook(path, workers)
    print(f"{path}: {key.title}")
    for exercise in key.checked:
        verdict = marked.verdicts[exercise.name]
        marks = "" if exercise.reference is None else f"{verdict.score:g}/{exercise.points:g}"
        print(f"  {LOOKS[verdict.status][0]} {marks:7} {exercise.name}: {verdict.message}")
    for name, text in marked.written.items():
        print(f"  ✎ {'':7} {name}: {'written, for your instructor' if text else 'not written yet'}")
    for name in marked.second_tries:
        print(f"  Note: {name} changes after its last check. Make the checked value your answer.")
    for note in [*marked.repairs, *marked.troubles]:
        print(f"  Note: {note}")
    if all(exercise.reference is None for exercise in key.checked):
        print("This is a graded copy: only the form of your answers was checked.")
    else:
        print(f"Score: {marked.score:g} of {key.max_score:g}")


def check(notebooks: Annotated[list[Path], typer.Argument(help="Your saved notebooks.")]) -> None:
    """Run notebooks from the top and print the marks that grading will give."""
    from heldout_grader.marking.workers import Workers
    from heldout_grader.sandbox.confinement import why_unavailable

    unreadable = False
    with Workers(sandbox=why_unavailable() is None) as workers:
        for path in notebooks:
            try:
                _check_one(path, workers)
            except (UserError, OSError) as error:
                print(f"Error: {error}", file=sys.stderr)
                unreadable = True
    if unreadable:
        raise typer.Exit(2)
