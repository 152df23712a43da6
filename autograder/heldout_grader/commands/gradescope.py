"""`heldout gradescope`."""

from pathlib import Path
from typing import Annotated

import typer

from heldout_grader.commands.options import FollowThrough, Lesson, NoSandbox, Personal, Practice
from heldout_grader.errors import UserError


def gradescope(
    lesson: Lesson,
    course: Annotated[
        Path | None, typer.Option(help="Use the lesson as released here.", metavar="DIR")
    ] = None,
    out: Annotated[Path, typer.Option(help="Where to write.", metavar="DIR")] = Path("gradescope"),
    practice: Practice = None,
    personal: Personal = None,
    follow_through: FollowThrough = None,
    no_sandbox: NoSandbox = False,
) -> None:
    """Write the zip for Gradescope's autograder, and the notebook to hand out."""
    from heldout_grader.classroom.gradescope.packing import package

    if course and (practice, personal, follow_through) != (None, None, None):
        raise UserError("With --course, give the release's own options to `heldout release`.")
    share = None if follow_through is None else follow_through / 100
    archive, notebook = package(lesson, course, out, practice, personal, not no_sandbox, share)
    print(f"Upload {archive} as the autograder. It holds the solutions.\nHand out {notebook}.")
