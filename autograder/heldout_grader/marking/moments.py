"""The two moments at which an answer is looked at, and the student's cells that lead to each."""

from dataclasses import dataclass
from itertools import takewhile

from heldout_grader.analysis.flow import flow_of
from heldout_grader.analysis.tracing import trace
from heldout_grader.answers.key import Exercise
from heldout_grader.marking.matching import Cell
from heldout_grader.roles import Role

_LANDMARKS = {Role.WORKED, Role.PROMPT, Role.ANSWER, Role.CHECK}


@dataclass(frozen=True)
class Moments:
    """Indexes of cells. `own` are the student's under this exercise. `final` follows `checked`
    if later code may have changed the answer.
    """

    own: list[int]
    checked: int
    final: int | None


def students_code(cells: list[Cell], up_to: int) -> dict[int, str]:
    return {n: cell.source for n, cell in enumerate(cells[: up_to + 1]) if cell.is_students_code}


def moments_of(exercise: Exercise, cells: list[Cell], given: set[str]) -> Moments:
    name, code = exercise.name, students_code(cells, len(cells))
    assigning = [n for n, source in code.items() if name in flow_of(source).binds]
    answers = [n for n in code if cells[n].role == Role.ANSWER and cells[n].exercise == name]
    answered = ([n for n in answers if n in assigning] or assigning or answers or [0])[0]

    def is_under_it(index: int) -> bool:
        return cells[index].role not in _LANDMARKS or cells[index].exercise == name

    above = [n for n in takewhile(is_under_it, range(answered, -1, -1)) if cells[n].exercise]
    under = takewhile(is_under_it, range(min(above, default=answered), len(cells)))
    own = [n for n in under if n in code]
    # Without a check below it, an answer is taken where it was given.
    checked = max([answered, *(n for n in range(answered, len(cells)) if name in cells[n].checks)])
    last = max(trace([name], code, given - {name}, own), default=0)
    return Moments(own, checked, last if last > checked else None)
