"""Prints what following a student's cells costs, in CPU time, and counts its false alarms.

python benchmarks/checks.py [LESSON ...]

Each solved lesson runs in a fresh IPython. A check is timed together with the search for a cause
that follows a wrong answer. A false alarm is a variable called changed in a lesson run as written.
"""

import os
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import matplotlib.pyplot as plt
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from heldout_grader import course
from heldout_grader.answers.key import Key
from heldout_grader.roles import Role
from heldout_grader.student import checking
from heldout_grader.student.footing import Footing


def measure(key: Key) -> tuple[dict[str, float], float, list[str]]:
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    os.chdir(course.LESSONS)
    plt.switch_backend("Agg")
    following = [0.0]

    def timed(step: Callable[..., None]) -> Callable[..., None]:
        def run(*arguments: Any) -> None:
            started = time.thread_time()
            step(*arguments)
            following[0] += 1000 * (time.thread_time() - started)

        return run

    Footing.before, Footing.after = timed(Footing.before), timed(Footing.after)
    exercises, checks, alarms = {e.name: e for e in key.checked}, {}, []
    for cell in key.cells:
        with capture_output():
            if cell.role in {Role.SETUP, Role.SEED, Role.WORKED}:
                shell.run_cell(cell.source)
            elif cell.role == Role.ANSWER:
                shell.run_cell(exercises[cell.exercise].solution)
            elif cell.role == Role.CHECK:
                session, exercise = checking.started(), exercises[cell.exercise]
                started = time.thread_time()
                checking.check(exercise.name)
                drift = session.drift(exercise)
                checks[f"{key.lesson[:2]} {exercise.name}"] = 1000 * (time.thread_time() - started)
                alarms += [f"{exercise.name}: {drift.name}"] if drift else []
        # As a notebook does after each cell.
        plt.close("all")
    rows = [(name, checking.started().counted(e).status) for name, e in exercises.items()]
    return checks, following[0], alarms + [f"{n} is {s}" for n, s in rows if s != "right"]


def main() -> None:
    print("| Lesson | Following all its cells (ms) | False alarms |\n|---|--:|---|")
    paths = sorted((course.LESSONS / "keys").glob("*.json.gz"))
    keys = [Key.load(p) for p in paths if p.name.startswith(tuple(sys.argv[1:]) or "")]
    checks: dict[str, float] = {}
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for key, (times, following, alarms) in zip(keys, pool.map(measure, keys), strict=True):
            print(f"| {key.lesson} | {following:.0f} | {'; '.join(alarms) or 'none'} |", flush=True)
            checks |= times
    slow = ", ".join(f"{name} ({value:.0f})" for name, value in checks.items() if value > 50)
    median = statistics.median(checks.values())
    print(f"\nOf {len(checks)} checks, the median takes {median:.1f} ms. Over 50: {slow or 'none'}")


if __name__ == "__main__":
    main()
