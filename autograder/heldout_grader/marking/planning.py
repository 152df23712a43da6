"""Decide which of a notebook's cells to run, and where to capture each answer."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import compress, pairwise

from heldout_grader.analysis.flow import up_to_last_definition, uses_reflection
from heldout_grader.analysis.skipping import cells_to_run
from heldout_grader.answers.key import Exercise, Key
from heldout_grader.marking.matching import Cell, last_parts
from heldout_grader.marking.moments import moments
from heldout_grader.roles import Role
from heldout_grader.sandbox.protocol import Step

PRELUDE = "from heldout_grader.student import check, hint, personal_seed, progress, start"


@dataclass(frozen=True)
class Plan:
    """`runs` gives the step of each cell that is run, and `captures` the steps of each exercise."""

    cells: list[Cell]
    every_cell: bool
    steps: list[Step]
    runs: dict[int, int]
    captures: dict[str, list[int]]


def capture_step(exercise: Exercise) -> Step:
    call = "heldout_grader.sandbox.in_worker:capture_answer"
    return Step(call=call, arguments=(exercise.name, exercise.kind, exercise.probe))


def _code(cell: Cell) -> str:
    if cell.is_students_code:
        return cell.source
    return cell.lesson.source if cell.is_run and cell.lesson else ""


def plan_run(cells: list[Cell], key: Key, shown: bool, every_cell: bool) -> Plan:
    sources = list(map(_code, cells))
    changes = [None if c.is_students_code else c.lesson.changes if c.lesson else [] for c in cells]
    needed = [True] * len(cells) if every_cell else cells_to_run(sources, changes)
    replayable = not (every_cell or uses_reflection(sources))
    captured_after = defaultdict(list)
    for exercise in key.checked:
        for index in moments(exercise, cells):
            captured_after[index].append(exercise)

    seeds = [cell.source for cell in key.cells if cell.role == Role.SEED]
    plan = Plan(cells, every_cell, [Step("\n".join([PRELUDE, *seeds]))], {}, defaultdict(list))
    running = {index for index, source in enumerate(sources) if source and needed[index]}
    last_part = last_parts(cells, running)
    in_parts = {a.number for a, b in pairwise(cells) if a.number == b.number}
    for index, cell in enumerate(cells):
        goes_on = bool(cell.number) and index < last_part.get(cell.number, 0)
        if index in running:
            plan.runs[index] = len(plan.steps)
            own = cell.is_students_code
            replay = replayable and cell.number not in in_parts and not own
            code = sources[index]
            # A slow trial of a function must not take the function with it.
            fallback = up_to_last_definition(code) if own else ""
            plan.steps.append(
                Step(code, shown and own, replayable=replay, goes_on=goes_on, fallback=fallback)
            )
        for exercise in captured_after[index]:
            plan.captures[exercise.name].append(len(plan.steps))
            plan.steps.append(replace(capture_step(exercise), goes_on=goes_on))
    return plan


def lesson_cells_for(key: Key, wanted: Collection[str], with_seed: bool) -> list[str]:
    """The `wanted` worked cells and those that they need, in the lesson's order."""
    cells = [c for c in key.cells if c.role == Role.WORKED or (c.role == Role.SEED and with_seed)]
    sources = [cell.source for cell in cells]
    needed = cells_to_run(sources, [None if c.source in wanted else c.changes for c in cells])
    return list(compress(sources, needed))
