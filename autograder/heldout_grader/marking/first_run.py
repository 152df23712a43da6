"""The first run: the notebook as it was written, from the top."""

from collections import defaultdict
from dataclasses import dataclass, field

from heldout_grader.analysis.flow import up_to_last_definition
from heldout_grader.analysis.skipping import cells_to_run
from heldout_grader.answers.judge import BLANK, Verdict, judge
from heldout_grader.answers.key import Exercise, Key, Plain
from heldout_grader.files import writable
from heldout_grader.marking.footing import capture_step
from heldout_grader.marking.matching import Cell
from heldout_grader.marking.moments import Moments
from heldout_grader.roles import Role
from heldout_grader.sandbox.protocol import Step, StepResult
from heldout_grader.sandbox.supervisor import Session

PRELUDE = "from heldout_grader.student import *"


@dataclass(frozen=True)
class Attempt:
    verdict: Verdict
    answer: Plain
    stopped: bool = False


@dataclass
class FirstRun:
    """`results` are by cell. `second_tries` were better at the end than at their check."""

    results: dict[int, StepResult] = field(default_factory=dict)
    attempts: dict[str, Attempt] = field(default_factory=dict)
    second_tries: list[str] = field(default_factory=list)


def opening_step(key: Key) -> Step:
    seeds = (cell.source for cell in key.cells if cell.role == Role.SEED)
    return Step("\n".join([PRELUDE, key.preamble, *seeds]))


def attempt_from(exercise: Exercise, captured: StepResult) -> Attempt:
    if captured.stopped:
        message = f"`{exercise.name}` could not be checked, because {captured.stopped}."
        return Attempt(Verdict("wrong", 0.0, message), BLANK, stopped=True)
    answer = captured.value if isinstance(captured.value, dict) else BLANK
    verdict = judge(exercise, answer)
    return Attempt(Verdict(verdict.status, verdict.score, writable(verdict.message)), answer)


def _code(cell: Cell) -> str:
    if cell.is_students_code:
        return cell.source
    return cell.lesson.source if cell.is_run and cell.lesson else ""


def _steps(
    cells: list[Cell], key: Key, moments: dict[str, Moments], shown: bool, every_cell: bool
) -> dict[int | str, Step]:
    """By the index of the cell that each runs, or the name of the exercise that it captures."""
    sources = list(map(_code, cells))
    changes = [None if c.is_students_code else c.lesson.changes if c.lesson else [] for c in cells]
    needed = [True] * len(cells) if every_cell else cells_to_run(sources, changes)
    running = [index for index, source in enumerate(sources) if source and needed[index]]
    last_part = {cells[index].number: index for index in running}
    checked_after = defaultdict(list)
    for exercise in key.checked:
        checked_after[moments[exercise.name].checked].append(exercise)
    steps: dict[int | str, Step] = {}
    for index, cell in enumerate(cells):
        goes_on, own = index < last_part.get(cell.number, 0), cell.is_students_code
        if sources[index] and needed[index]:
            # A slow trial of a function must not take the function with it.
            fallback = up_to_last_definition(cell.source) if own else ""
            steps[index] = Step(sources[index], shown and own, goes_on=goes_on, fallback=fallback)
        steps |= {e.name: capture_step(e, goes_on) for e in checked_after[index]}
    return steps


def run_as_written(
    cells: list[Cell],
    key: Key,
    moments: dict[str, Moments],
    session: Session,
    shown: bool,
    every_cell: bool,
) -> FirstRun:
    steps = _steps(cells, key, moments, shown, every_cell)
    results = dict(zip(steps, session.run([opening_step(key), *steps.values()])[1:], strict=True))
    run = FirstRun({index: result for index, result in results.items() if isinstance(index, int)})
    run.attempts = {e.name: attempt_from(e, results[e.name]) for e in key.checked}
    changed = [
        exercise
        for exercise in key.checked
        if moments[exercise.name].final is not None
        and run.attempts[exercise.name].verdict.status not in {"right", "unmarked"}
    ]
    finals = session.run(list(map(capture_step, changed)))
    for exercise, captured in zip(changed, finals, strict=True):
        checked, final = run.attempts[exercise.name].verdict, attempt_from(exercise, captured)
        better = final.verdict.score > checked.score or final.verdict.status == "unmarked"
        if better or checked.status == "blank":
            run.attempts[exercise.name] = final
        if better and checked.status != "blank":
            run.second_tries.append(exercise.name)
    return run
