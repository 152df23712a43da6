"""Prove that a lesson's exercises stand apart: from each other's slips, and from being skipped."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from heldout_grader.analysis.flow import flow_of
from heldout_grader.answers.judge import BLANK, judge
from heldout_grader.answers.key import Exercise, Key
from heldout_grader.authoring.master import Master
from heldout_grader.authoring.master_run import AUTHOR_LIMITS
from heldout_grader.authoring.typed_answers import typed_answers_of
from heldout_grader.authoring.watching import fingerprint
from heldout_grader.marking.footing import capture_step, working_copy
from heldout_grader.marking.matching import Cell
from heldout_grader.marking.moments import Moments
from heldout_grader.marking.second_run import run_on_the_lessons_footing
from heldout_grader.marking.workers import Workers
from heldout_grader.roles import Role
from heldout_grader.sandbox.protocol import Step
from heldout_grader.sandbox.supervisor import Clock, Session, run_steps

_set_aside: dict[str, Any] = {}
_solved: dict[str, dict[str, Any]] = {}


def slips_stay_put(master: Master, key: Key, workers: Workers) -> Iterator[str]:
    """Make every known mistake in a second run. The solutions after it must still be right."""
    typed = typed_answers_of(master)
    cells: list[Cell] = []
    moments = {}
    for lesson in key.cells:
        if lesson.role == Role.ANSWER:
            moments[lesson.exercise] = Moments([len(cells)], len(cells), None)
            cells.append(Cell(Role.ANSWER, typed[lesson.exercise].solution, lesson, len(cells)))
        elif lesson.role == Role.CHECK:
            for mistake in typed[lesson.exercise].mistakes:
                cells.append(Cell(Role.CODE, mistake, lesson, len(cells)))
    with Session(workers, Clock(AUTHOR_LIMITS), master.paths_of(key.files)) as session:
        run = run_on_the_lessons_footing(cells, key, moments, moments, session, every_cell=True)
    if not run.sound:
        yield "After the known mistakes, the lesson's own code fails in the second run."
    for exercise in key.checked:
        if run.scores.get(exercise.name, exercise.points) < exercise.points:
            yield f"`{exercise.name}`: a known mistake in an earlier exercise costs this one too."


def step_aside(namespace: dict[str, Any], needs: list[str]) -> None:
    """Work on copies from now on, with the solutions of `needs` and of no other exercise."""
    _set_aside.update(namespace)
    for name in needs:
        namespace.update(_solved[name])
    namespace.update({n: working_copy(v) for n, v in namespace.items() if not n.startswith("_")})


def step_back(namespace: dict[str, Any], name: str, binds: list[str]) -> None:
    """Keep what the solution of `name` made, and return to the state in which it was skipped."""
    _solved[name] = {
        variable: value
        for variable, value in namespace.items()
        if variable in binds
        or (
            isinstance(value, pd.DataFrame | pd.Series)
            and fingerprint(value) != fingerprint(_set_aside.get(variable))
        )
    }
    namespace.clear()
    namespace.update(_set_aside)
    _set_aside.clear()


def prerequisites(exercise: Exercise, key: Key) -> list[str]:
    """The exercises that this one builds on, directly or not, in the lesson's order."""
    needed = set(exercise.needs)
    for earlier in reversed(key.exercises):
        if earlier.name in needed:
            needed.update(earlier.needs)
    return [earlier.name for earlier in key.exercises if earlier.name in needed]


def needs_suffice(master: Master, key: Key, workers: Workers) -> Iterator[str]:
    """Run the untouched copy, trying each solution to one side with only what it declares."""
    steps: list[tuple[Step, str, str]] = []
    for cell in key.cells:
        if cell.role in {Role.SEED, Role.WORKED}:
            steps.append((Step(cell.source), "cell", cell.source.partition("\n")[0]))
        elif cell.role == Role.ANSWER:
            name, exercise = cell.exercise, key.by_name[cell.exercise]
            solution = master.cell(Role.SOLUTION, name).source
            binds = sorted(flow_of(solution).binds)
            aside = Step(call=f"{__name__}:step_aside", arguments=(prerequisites(exercise, key),))
            steps += [
                (capture_step(exercise), "blank", name),
                (aside, "cell", name),
                (Step(solution), "solution", name),
                (capture_step(exercise), "right", name),
                (Step(call=f"{__name__}:step_back", arguments=(name, binds)), "cell", name),
                (Step(cell.source), "cell", f"the starter of {name}"),
                (capture_step(exercise), "blank", name),
            ]
    steps += [(capture_step(exercise), "blank", exercise.name) for exercise in key.checked]
    results = run_steps(
        [s for s, _, _ in steps], workers, AUTHOR_LIMITS, master.paths_of(key.files), True
    )
    for (_, purpose, name), result in zip(steps, results, strict=True):
        if purpose == "cell" and result.error:
            yield f"In the untouched copy, '{name}' fails: {result.error}"
        elif purpose in {"right", "blank"}:
            verdict = judge(key.by_name[name], result.value or BLANK)
            if verdict.status == purpose:
                continue
            if purpose == "blank":
                yield f"`{name}`: the untouched copy counts as an attempt: {verdict.message}"
            else:
                yield f"`{name}`: depends on an exercise that is not in `needs`: {verdict.message}"
        elif result.error:
            yield f"`{name}`: with only its `needs` solved, the solution fails: {result.error}"
