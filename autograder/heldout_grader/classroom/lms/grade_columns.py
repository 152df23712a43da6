"""Finds a lesson's column in a gradebook, and the points that it is out of."""

import re
from dataclasses import dataclass

from heldout_grader.classroom.lms.roster import Roster
from heldout_grader.classroom.store.sheets import parse_number
from heldout_grader.classroom.store.students import fold, squash
from heldout_grader.errors import UserError

_FILLER = {"lesson", "lab", "homework", "hw", "assignment", "notebook", "held", "out", "heldout"}


@dataclass(frozen=True)
class Column:
    index: int
    heading: str
    maximum: float | None


class NoColumn(UserError):
    pass


def find_column(roster: Roster, lesson: str, title: str, wanted: str | None) -> Column:
    """The one column named `wanted` or, without that, named after the lesson."""
    if roster.header is None:
        raise UserError("The gradebook has no header with a Student, Name, ID or Username column.")
    header = [heading.strip() for heading in roster.sheet.rows[roster.header]]
    items = roster.shape.items
    if wanted is not None:
        hits = [i for i in items if squash(header[i]) == squash(wanted)] or [
            i for i in items if squash(items[i].label) == squash(wanted)
        ]
    else:
        hits = [i for i in items if roster.shape.worksheet or _names(items[i].label, lesson, title)]
    if len(hits) != 1:
        choices = "".join(f"\n  {header[i]}" for i in hits or items)
        raise (UserError if hits or wanted else NoColumn)(
            f"{'Several columns fit' if hits else 'No column fits'} {wanted or lesson!r}. "
            + (f"Choose one with --column:{choices}" if choices else "Add one to the gradebook.")
        )
    [index] = hits
    heading, item = header[index], items[index]
    if not item.takes_points:
        raise UserError(f"{heading!r} does not take points. Set it to show a score in the LMS.")
    maximum = parse_number(item.maximum)
    if item.maximum and maximum is None:
        raise UserError(
            f"The maximum of {heading!r} is {item.maximum!r}, which is not a clear number."
        )
    return Column(index, heading, maximum)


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
