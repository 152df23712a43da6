"""`heldout practice`, `heldout solution` and `heldout copy`."""

from pathlib import Path
from typing import Annotated

import typer

from heldout_grader import course as shipped
from heldout_grader.commands.options import Course, Lesson
from heldout_grader.errors import UserError
from heldout_grader.files import copy_missing, write_text


def practice(
    problem_set: Annotated[str, typer.Argument(help="Its name, such as hw3.")],
    folder: Annotated[Path, typer.Argument(help="Where your work is kept.")] = Path("heldout-work"),
) -> None:
    """Write a fresh variant of a problem set, with full checking, hints and solutions."""
    from heldout_grader.marking.workers import Workers

    path = shipped.find_master(problem_set)
    with Workers(sandbox=False) as workers:
        from heldout_grader.problem_sets.practice import write_practice

        print(f"Wrote {write_practice(path, folder, workers)}")


def solution(
    lesson: Lesson,
    course: Course,
    out: Annotated[Path, typer.Option(help="The notebook to write.", metavar="FILE")],
    student: Annotated[str, typer.Option(help="The id that they type.", metavar="ID")] = "",
) -> None:
    """Write one student's notebook, solved."""
    from heldout_grader.authoring.notebooks import notebook_text
    from heldout_grader.classroom.release.solved import solved_for
    from heldout_grader.classroom.store.folder import Assignment

    assignment = Assignment.find(course, lesson)
    if out.resolve().parent == assignment.notebook.resolve().parent:
        raise UserError(f"{out.parent} is what students are handed. Write it somewhere else.")
    write_text(out, notebook_text(solved_for(assignment, student)))
    copy_missing(assignment.files, out.parent)
    print(f"Wrote {out}")


def copy(
    lesson: Lesson,
    to: Annotated[Path, typer.Argument(help="A new .py or .ipynb file, or a folder.")] = Path(),
) -> None:
    """Copy the master of a lesson or a problem set, so that you can edit it."""
    import jupytext

    from heldout_grader.authoring.master import read_master

    master = read_master(shipped.find_master(lesson))
    target = to if to.suffix in shipped.MASTER_SUFFIXES else to / master.path.name
    if target.exists():
        raise UserError(f"{target} is there already. Name a new file.")
    text = master.path.read_text(encoding="utf-8-sig")
    if target.suffix != master.path.suffix:
        formats = shipped.MASTER_SUFFIXES
        notebook = jupytext.reads(text, fmt=formats[master.path.suffix])
        text = jupytext.writes(notebook, fmt=formats[target.suffix])
    write_text(target, text)
    copy_missing(master.files(), target.parent)
    print(f"Wrote {target}. Edit it, then run `heldout release {target} --course DIR`.")
