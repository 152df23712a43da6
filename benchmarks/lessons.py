"""Prints each lesson's size, and what its solution costs in a fresh process on Linux.

python benchmarks/lessons.py
"""

import json
import re
import resource
import statistics
import time
from collections import Counter
from typing import Any

from heldout_grader import course
from heldout_grader.answers.capture import capture
from heldout_grader.answers.judge import judge
from heldout_grader.answers.key import Key, find_key
from heldout_grader.authoring.master import read_master
from heldout_grader.authoring.master_run import AUTHOR_LIMITS
from heldout_grader.marking.workers import Workers
from heldout_grader.sandbox.protocol import Step
from heldout_grader.sandbox.supervisor import run_steps

# Runs inside the worker, after the last cell of the solved lesson.
MEASURE = """
import runpy
print(runpy.run_path({script!r})["measure"](globals(), {key!r}))
"""


def measure(namespace: dict[str, Any], packed_key: str) -> str:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    checks = {}
    for exercise in Key.from_text(packed_key).checked:
        started = time.perf_counter()
        judge(exercise, capture(namespace[exercise.name], exercise.kind, exercise.probe, namespace))
        checks[exercise.name] = 1000 * (time.perf_counter() - started)
    return json.dumps([peak, checks])


def main() -> None:
    print("| Lesson | Words | Figures | Checked exercises | Mistakes | Seconds | MB |")
    print("|---|--:|--:|---|--:|--:|--:|")
    checks = {}
    for master in filter(lambda master: master.has_exercises, map(read_master, course.masters())):
        key = find_key(master.name, master.key_id(), [course.LESSONS])
        cells = [cell for cell in master.cells if cell.role in {"seed", "worked", "solution"}]
        steps = [Step(cell.source, shown=True) for cell in cells]
        steps.append(Step(MEASURE.format(script=__file__, key=key.to_text())))
        started = time.perf_counter()
        with Workers(sandbox=False, warm=False) as workers:
            results = run_steps(steps, workers, AUTHOR_LIMITS, master.files())
        seconds = time.perf_counter() - started
        peak, times = json.loads(results[-1].outputs[0].content)
        checks |= {f"{master.name[:2]} {name}": value for name, value in times.items()}
        prose = " ".join(cell.source for cell in master.cells if cell.role in {"prose", "prompt"})
        words = len(re.findall(r"[A-Za-z][A-Za-z'’-]+", prose))
        figures = sum(output.kind == "png" for result in results for output in result.outputs)
        kinds = Counter(exercise.kind for exercise in key.checked).most_common()
        listed = ", ".join(f"{count} {kind}" for kind, count in kinds)
        mistakes = sum(len(exercise.mistakes) for exercise in key.checked)
        print(
            f"| {master.name} | {words} | {figures} | {len(key.checked)}: {listed} | {mistakes} "
            f"| {seconds:.1f} | {peak:.0f} |",
            flush=True,
        )
    slow = ", ".join(f"{name} ({value:.0f})" for name, value in checks.items() if value > 50)
    print(
        f"\nOf {len(checks)} checks, the median takes {statistics.median(checks.values()):.1f} ms."
    )
    print(f"Over 50 ms: {slow or 'none'}")


if __name__ == "__main__":
    main()
