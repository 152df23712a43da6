"""Add derived slips to a key, in a run of their own, which can then change no answer."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path

from heldout_grader.answers.key import Exercise, Key
from heldout_grader.authoring.master_run import AUTHOR_LIMITS
from heldout_grader.marking.workers import Workers
from heldout_grader.roles import Role
from heldout_grader.sandbox.protocol import Step
from heldout_grader.sandbox.supervisor import run_steps

DERIVE = "heldout_grader.authoring.slips.trying:derive"


def _deriving(exercise: Exercise) -> Step:
    return Step(call=DERIVE, arguments=(Key("", "", "", [exercise]).to_bytes(),))


def with_slips(
    key: Key, files: Mapping[str, Path], workers: Workers, only: Collection[str] | None = None
) -> Key:
    """`key` with the slips of each exercise that can have some, or `only` of those named."""
    exercises = {exercise.name: exercise for exercise in key.checked}
    wanted = {n for n, e in exercises.items() if e.rule.numbers_in and (only is None or n in only)}
    steps: list[Step] = []
    places: dict[str, int] = {}
    for cell in key.cells:
        if places.keys() == wanted:
            break
        if cell.role == Role.ANSWER:
            if cell.exercise in wanted:
                places[cell.exercise] = len(steps)
                steps.append(_deriving(exercises[cell.exercise]))
            steps.append(Step(exercises[cell.exercise].solution))
        elif cell.role in {Role.SEED, Role.WORKED}:
            steps.append(Step(cell.source))
    # A change that runs away is stopped, and costs only its exercise's slips.
    results = run_steps(steps, workers, AUTHOR_LIMITS, files, trusted=True)
    slips = {name: results[place].value or [] for name, place in places.items()}
    return replace(
        key, exercises=[replace(e, slips=slips.get(e.name, e.slips)) for e in key.exercises]
    )
