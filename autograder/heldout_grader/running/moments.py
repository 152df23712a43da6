"""Decide after which cells an exercise's variable holds the student's answer."""

from heldout_grader.answers.key import Exercise
from heldout_grader.running.flow import flow_of
from heldout_grader.running.repair import Cell

# Answers of these kinds are often finished by method calls on the variable.
BUILT_IN_STAGES = {"figure", "table"}


def _belongs_elsewhere(cell: Cell, name: str) -> bool:
    return cell.role in {"worked", "answer", "check"} and cell.exercise != name


def moments(exercise: Exercise, cells: list[Cell]) -> list[int]:
    """Up to three cells, the likeliest first.

    They are where it was checked, its last change before the lesson moves on (an answer in a new
    cell), and its last assignment of all (an answer added at the end).
    """
    name = exercise.name
    assigning = [
        n for n, c in enumerate(cells) if c.is_students_code and name in flow_of(c.source).binds
    ]
    answers = [n for n, c in enumerate(cells) if c.role == "answer" and c.exercise == name]
    if not assigning:
        return answers[-1:] or [len(cells) - 1]
    first = next((n for n in answers if n in assigning), assigning[0])
    end = next(
        (n for n in range(first + 1, len(cells)) if _belongs_elsewhere(cells[n], name)), len(cells)
    )
    nearby = range(first, end)
    changing = [
        n
        for n in nearby
        if n in assigning
        or (
            exercise.kind in BUILT_IN_STAGES
            and cells[n].is_students_code
            and name in flow_of(cells[n].source).touches
        )
    ]
    checked = [n for n in nearby if name in cells[n].checks]
    own = checked[0] if checked else max(n for n in [first, *answers] if n in nearby)
    later = [n for n in (changing[-1], assigning[-1]) if n > own]
    return list(dict.fromkeys([own, *later]))
