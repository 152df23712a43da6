"""The welcome page: a map of the course, drawn from its masters."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from heldout_grader import course
from heldout_grader.authoring.master import Master, read_master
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
    "what went wrong. Your work is saved in this folder."
)
PRACTICE = (
    "To practise a problem set, choose *File → New → Terminal* and type its command. Each time "
    "it writes a notebook of fresh questions into this folder, with full checking."
)
OUTDATED = (
    "† There is a newer version of this lesson. Yours still works. To move to the new one, open "
    "the lesson and click **Repair lesson** in its toolbar: your answers are kept, and so is a "
    "copy of the old notebook."
)


@dataclass(frozen=True)
class Standing:
    """A student's progress in one notebook. `worked_at` is 0 until they have answered something."""

    right: int
    checked: int
    unwritten: int
    resume: str
    worked_at: float
    outdated: bool

    @property
    def finished(self) -> bool:
        return self.right == self.checked and not self.unwritten

    @property
    def text(self) -> str:
        if self.finished:
            return f"✓ All {self.checked} right"
        to_write = f", {self.unwritten} to write" if self.unwritten else ""
        return f"[{self.right} of {self.checked} right{to_write}]({self.resume})"


def _time(master: Master) -> str:
    time = re.search(r"\*\*Time:\*\*\D*(\d+ minutes)", master.cells[0].source)
    return time[1] if time else ""


def _exercises(master: Master) -> str:
    """Counted as `progress()` counts them, with the written ones apart."""
    checked, written = (
        sum(cell.role == role for cell in master.cells) for role in (Role.SOLUTION, Role.MODEL)
    )
    return " + ".join([str(checked)] * bool(checked) + [f"{written} written"] * bool(written))


def _row(master: Master, suffix: str) -> list[str]:
    return [f"[{master.title}]({master.name}{suffix})", _time(master), _exercises(master)]


def _table(rows: Sequence[Sequence[str]]) -> str:
    head = [["Lesson", "Time", "Exercises", "Your progress"], [":--", "--:", ":--", ":--"]]
    width = max(map(len, rows), default=3)
    return "\n".join(f"| {' | '.join(row[:width])} |" for row in [*head, *rows])


def course_map(masters: Sequence[Master], suffix: str) -> str:
    return _table([_row(master, suffix) for master in masters])


@cache
def _practice_rows() -> dict[str, list[list[str]]]:
    """A row for each problem set, by the number of the last lesson that it draws on."""
    rows: dict[str, list[list[str]]] = {}
    for master in map(read_master, course.problem_sets()):
        if after := re.search(r"\*\*After lessons?\*\*[^.]*(\d\d)", master.cells[0].source):
            row = [f"*{master.title}*", _time(master), f"`heldout practice {master.name}`"]
            rows.setdefault(after[1], []).append(row)
    return rows


def _invitation(masters: Sequence[Master], standings: Mapping[str, Standing]) -> str:
    latest = max(standings, key=lambda name: standings[name].worked_at, default="")
    if not latest or not standings[latest].worked_at:
        return HOW_TO_BEGIN
    start = [master.name for master in masters].index(latest)
    for master in [*masters[start:], *masters[:start]]:
        if (standing := standings.get(master.name)) and not standing.finished:
            if standing.worked_at:
                return f"**Carry on where you left off: [{master.title}]({standing.resume}).**"
            return f"**Next: [{master.title}]({master.name}.ipynb).**"
    return "**You have finished every lesson.**"


def welcome_markdown(masters: Sequence[Master], standings: Mapping[str, Standing]) -> str:
    """The page's text, with a student's progress in the lessons that `standings` names."""
    rows, offers = [], _practice_rows()
    for master in masters:
        rows.append(row := _row(master, ".ipynb"))
        if standing := standings.get(master.name):
            row[0] += " †" * standing.outdated
            row += [standing.text] * bool(standing.worked_at)
        rows += offers.get(master.name.partition("_")[0], [])
    parts = ["# Welcome to Held Out", INTRODUCTION, _invitation(masters, standings), _table(rows)]
    parts += [PRACTICE] * bool(offers)
    return "\n\n".join(parts + [OUTDATED] * any(s.outdated for s in standings.values()))


def welcome_text(masters: Sequence[Master]) -> str:
    cell = make_cell("welcome", welcome_markdown(masters, {}), False, {"deletable": False})
    return notebook_text(make_notebook([cell]))


def write_welcome(masters: Sequence[Master], folder: Path) -> None:
    write_text(folder / course.WELCOME, welcome_text(masters))
