"""Prints the share of the model-written slips in slips.txt that a check explains.

python benchmarks/slips.py [--show] [LESSON ...]

A slip counts if it still fits its solution, runs, and is wrong. It is explained unless its message
says only where the answer differs. `--show` lists what the odd-numbered slips are told; the
even-numbered ones are kept out of sight, so that they stay a fair test.
"""

import sys
from collections import Counter, defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

from heldout_grader import course
from heldout_grader.answers.judge import is_unexplained, judge
from heldout_grader.answers.key import Key, key_path
from heldout_grader.authoring.build import build_key
from heldout_grader.authoring.master import Master, read_master
from heldout_grader.authoring.master_run import AUTHOR_LIMITS
from heldout_grader.authoring.slips.deriving import with_slips
from heldout_grader.marking.footing import capture_step
from heldout_grader.marking.workers import Workers
from heldout_grader.roles import Role
from heldout_grader.sandbox.protocol import Step
from heldout_grader.sandbox.supervisor import run_steps

Slip = tuple[int, list[str]]


def read_slips() -> dict[tuple[str, str], list[Slip]]:
    slips, lesson, number = defaultdict(list), "", 0
    for line in Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            lesson = line.strip("[]")
        elif line and not line.startswith("#"):
            name, *edits = line.split(" | ")
            number += 1
            slips[lesson, name].append((number, edits))
    return slips


def edited(solution: str, edits: list[str]) -> str | None:
    for edit in edits:
        old, new = (part.strip() for part in edit.split("=>"))
        if old not in solution:
            return None
        solution = solution.replace(old, new)
    return solution


def answers_of(key: Key, slips: dict[tuple[str, str], list[Slip]], workers: Workers) -> Any:
    """Each slip that runs, with its exercise and its answer."""
    exercises = {exercise.name: exercise for exercise in key.checked}
    steps, tried = [], []
    for cell in key.cells:
        if cell.role in {Role.SEED, Role.WORKED}:
            steps.append(Step(cell.source))
        elif cell.role == Role.ANSWER:
            exercise = exercises[cell.exercise]
            for slip in slips[key.lesson[:2], exercise.name]:
                if code := edited(exercise.solution, slip[1]):
                    tried.append((slip, exercise, len(steps)))
                    steps += [Step(code), capture_step(exercise)]
            steps.append(Step(exercise.solution))
    results = run_steps(steps, workers, AUTHOR_LIMITS, {}, trusted=True)
    return [(slip, e, results[at + 1].value) for slip, e, at in tried if not results[at].error]


def key_with_slips(master: Master, workers: Workers) -> Key:
    """The built key, unless it is out of date."""
    path = key_path(course.LESSONS, master.name, master.key_id())
    key = Key.load(path) if path.is_file() else build_key(master, workers)
    if not any(exercise.slips for exercise in key.exercises):
        key = with_slips(key, master.files(), workers)
    bare = replace(key, exercises=[replace(exercise, slips=[]) for exercise in key.exercises])
    growth = (len(key.to_bytes()) - len(bare.to_bytes())) / 1000
    derived = sum(len(exercise.slips) for exercise in key.exercises)
    print(f"{key.lesson}: {derived} derived, in {growth:.0f} kB", flush=True)
    return key


def main() -> None:
    slips, lessons = read_slips(), tuple(a for a in sys.argv[1:] if a != "--show")
    counts: dict[str, Counter[str]] = {"odd": Counter(), "even": Counter()}
    with Workers(sandbox=False) as workers:
        for path in course.masters():
            if not path.name.startswith(lessons or tuple(lesson for lesson, _ in slips)):
                continue
            key = key_with_slips(read_master(path), workers)
            for (number, edits), exercise, answer in answers_of(key, slips, workers):
                if (verdict := judge(exercise, answer)).status == "right":
                    continue
                before = not is_unexplained(replace(exercise, slips=[]), answer)
                after = not is_unexplained(exercise, answer)
                counts["odd" if number % 2 else "even"].update(wrong=1, before=before, after=after)
                if "--show" in sys.argv and number % 2 and not before:
                    print(f"  {'+' if after else '-'} {' | '.join(edits)}\n      {verdict.message}")
    for half, count in counts.items():
        print(
            f"{half}-numbered: of {count['wrong']} wrong, {count['before']} are explained without "
            f"derived slips and {count['after']} with them"
        )


if __name__ == "__main__":
    main()
