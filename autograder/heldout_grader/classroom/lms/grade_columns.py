"""Finds a lesson's column in a gradebook, and the points that it is out of."""

import re
from dataclasses import dataclass

from heldout_grader.classroom.lms.roster import Roster, squash
from heldout_grader.classroom.store.sheets import parse_number
from heldout_grader.classroom.store.students import fold
from heldout_grader.errors import UserError

# What each LMS adds to the name that the instructor gave an assignment.
_DECORATION = re.compile(
    r"\s*(\(\d+\)|\(Real\)|\[.*\]\s*\|\d+|\|\d+|Points Grade\s*(<.*>)?)$", re.I
)
_STATED_MAXIMUM = re.compile(r"(?:MaxPoints:|\[[^\]:]*:)\s*([\d.,]+)", re.I)
_NOT_POINTS = re.compile(r"\[.*(up to|Percentage|Letter|Text|Complete).*\]\s*\|\d+$", re.I)
_MOODLE_GRADE = {"grade", "bewertung", "note", "calificación", "nota", "cijfer", "valutazione"}
_FILLER = {"lesson", "lab", "homework", "hw", "assignment", "notebook", "held", "out", "heldout"}


@dataclass(frozen=True)
class Column:
    index: int
    heading: str
    maximum: float | None


def find_column(roster: Roster, lesson: str, title: str, wanted: str | None) -> Column:
    """The one column named `wanted` or, without that, named after the lesson."""
    if roster.header is None:
        raise UserError("The gradebook has no header with a Student, Name, ID or Username column.")
    header = [heading.strip() for heading in roster.sheet.rows[roster.header]]
    points = _points_row(roster)
    offered = {
        i: heading
        for i, heading in enumerate(header)
        if heading
        and i not in roster.identity_columns
        and "read only" not in points.get(i, "").lower()
        and squash(heading) not in ("section", "endoflineindicator")
    }
    if wanted is not None:
        hits = [i for i, heading in offered.items() if squash(heading) == squash(wanted)] or [
            i for i, heading in offered.items() if squash(_label(heading)) == squash(wanted)
        ]
    elif roster.layout == "moodle":
        hits = [i for i, heading in offered.items() if squash(heading) in _MOODLE_GRADE]
    else:
        hits = [i for i, heading in offered.items() if _names(_label(heading), lesson, title)]
    if len(hits) != 1:
        choices = "".join(f"\n  {offered[i]}" for i in hits or offered)
        raise UserError(
            f"{'Several columns fit' if hits else 'No column fits'} {wanted or lesson!r}. "
            + (f"Choose one with --column:{choices}" if choices else "Add one to the gradebook.")
        )
    [index] = hits
    return Column(index, header[index], _maximum(roster, header[index], index, points))


def _label(heading: str) -> str:
    return _DECORATION.sub("", heading)


def _words(text: str) -> list[str]:
    return [word.lstrip("0") or "0" for word in re.findall(r"\d+|[^\W\d_]+", fold(text))]


def _names(label: str, lesson: str, title: str) -> bool:
    """`Lab 5: Lasso` and `Lesson 5` name 05_lasso; `Lasso quiz` and `Homework 5` may not."""
    number = [word for word in _words(lesson)[:1] if word.isdecimal()]
    if number and _words(label) == ["lesson", *number]:
        return True
    label_core, *cores = (
        [word for word in _words(text) if word not in _FILLER and word not in number]
        for text in (label, lesson, title)
    )
    return _words(label) == _words(lesson) or (bool(label_core) and label_core in cores)


def _points_row(roster: Roster) -> dict[int, str]:
    for row in roster.sheet.rows[(roster.header or 0) + 1 :]:
        if any(squash(cell) == "pointspossible" for cell in row):
            return dict(enumerate(row))
    return {}


def _maximum(roster: Roster, heading: str, index: int, points: dict[int, str]) -> float | None:
    if _NOT_POINTS.search(heading):
        raise UserError(f"{heading!r} does not take points. Set it to show a score in the LMS.")
    if roster.layout == "moodle":  # The maximum follows the grade, in every language.
        stated = "".join(roster.sheet.rows[min(roster.students)][index + 1 : index + 2])
    elif found := _STATED_MAXIMUM.search(heading):
        stated = found[1]
    else:
        stated = points.get(index, "")
    maximum = parse_number(stated)
    if stated.strip() and maximum is None:
        raise UserError(f"The maximum of {heading!r} is {stated!r}, which is not a clear number.")
    return maximum
