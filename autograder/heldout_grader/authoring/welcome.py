"""The welcome page: a map of the course, drawn from its masters."""

import re
from collections.abc import Sequence
from pathlib import Path

from heldout_grader import course
from heldout_grader.authoring.master import Master
from heldout_grader.authoring.notebooks import make_cell, make_notebook, notebook_text
from heldout_grader.files import write_text
from heldout_grader.roles import Role

INTRODUCTION = (
    "A model that explains the past is easy to build. This course is about building one that is "
    "right about rows it has never seen, and about finding out honestly whether it is. You need "
    "some pandas and one statistics course."
)
HOW_TO_BEGIN = (
    "**Click the first lesson to begin.** Each exercise checks itself as you go, and tells you "
    "what went wrong. Your work is saved in this folder, and nothing here is ever overwritten."
)


def _row(master: Master, suffix: str) -> str:
    time = re.search(r"\*\*Time:\*\*\D*(\d+ minutes)", master.cells[0].source)
    exercises = sum(cell.role == Role.DECLARATION for cell in master.cells)
    link = f"[{master.title}]({master.name}{suffix})"
    return f"| {link} | {time[1] if time else ''} | {exercises or ''} |"


def course_map(masters: Sequence[Master], suffix: str) -> str:
    rows = [_row(master, suffix) for master in masters]
    return "\n".join(["| Lesson | Time | Exercises |", "|:--|--:|--:|", *rows])


def welcome_text(masters: Sequence[Master]) -> str:
    parts = ["# Welcome to Held Out", INTRODUCTION, HOW_TO_BEGIN, course_map(masters, ".ipynb")]
    return notebook_text(make_notebook([make_cell("welcome", "\n\n".join(parts), False, {})]))


def write_welcome(masters: Sequence[Master], folder: Path) -> None:
    write_text(folder / course.WELCOME, welcome_text(masters))
