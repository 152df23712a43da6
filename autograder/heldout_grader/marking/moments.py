"""Decide after which cells an exercise's variable holds the student's answer."""

from itertools import pairwise

from heldout_grader.analysis.flow import Flow, flow_of
from heldout_grader.answers.key import FUNCTION_KINDS, Exercise
from heldout_grader.marking.matching import Cell, last_parts
from heldout_grader.roles import Role

# Answers of these kinds are often finished by method calls on the variable.
BUILT_IN_STAGES = {"figure", "table"}


def _belongs_elsewhere(cell: Cell, name: str) -> bool:
    return cell.role in {Role.WORKED, Role.ANSWER, Role.CHECK} and cell.exercise != name


def _helpers_defined(flows: dict[int, Flow], defined: int) -> list[int]:
    """The later cells that first assign a name which a function looks up when it is called."""
    wanted = flows[defined].later_reads
    known: set[str] = set()
    found = []
    for index, flow in flows.items():
        if (new := (wanted & flow.binds) - known) and index > defined:
            found.append(index)
            wanted |= flow.later_reads
        known |= new
    return found


def moments(exercise: Exercise, cells: list[Cell]) -> set[int]:
    """Where it was first and last checked, its last change before the lesson moves on (an answer
    in a new cell), and its last assignment and last change of all (an answer added at the end).
    """
    name = exercise.name
    flows = {n: flow_of(c.source) for n, c in enumerate(cells) if c.is_run}
    own_code = [n for n in flows if cells[n].is_students_code]
    assigning = [n for n in own_code if name in flows[n].binds]
    answers = [n for n, c in enumerate(cells) if c.role == Role.ANSWER and c.exercise == name]
    if not assigning:
        return set(answers[-1:] or [len(cells) - 1])
    first = next((n for n in answers if n in assigning), assigning[0])
    end = next(
        (n for n in range(first + 1, len(cells)) if _belongs_elsewhere(cells[n], name)), len(cells)
    )
    staged = [n for n in own_code if exercise.kind in BUILT_IN_STAGES and name in flows[n].touches]
    changing = {*assigning, *staged, *_helpers_defined(flows, assigning[-1])}
    checked = [n for n in range(first, len(cells)) if name in cells[n].checks]
    if checked and checked[0] < end:
        own = checked[0]
    else:
        own = max(n for n in [first, *answers] if first <= n < end)
    later = [*checked[-1:], max(n for n in changing if n < end), assigning[-1], max(changing)]
    # A check that follows no change would only find the same value again.
    found = {own, *(n for n in later if any(own < change <= n for change in changing))}
    if exercise.kind in FUNCTION_KINDS:
        # As in `loss = loss(a, b)`, where trying the function out replaces it. A new definition
        # that mentions the name only reads it later, and is the answer.
        tried = {n for n in assigning if name in flows[n].reads - flows[n].later_reads}
        found |= {before for before, n in pairwise(assigning) if n in tried}
    if exercise.kind == "figure":
        # The rest of a cell can finish it through pyplot, without naming it.
        last_part = last_parts(cells, own_code)
        found |= {max(n, last_part.get(cells[n].number, n)) for n in found}
    return found
