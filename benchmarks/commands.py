"""Times each command that a user waits for, start-up included.

python benchmarks/commands.py [LESSON]
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from grading import prepare

from heldout_grader import course

STUDENTS = 60


def timed(label: str, *command: object, repeats: int = 1) -> None:
    seconds = []
    for _ in range(repeats):
        started = time.perf_counter()
        subprocess.run([sys.executable, *map(str, command)], check=True, capture_output=True)
        seconds.append(time.perf_counter() - started)
    print(f"| {label} | {sorted(seconds)[repeats // 2]:.2f} s |", flush=True)


def main(lesson: str) -> None:
    heldout = ("-m", "heldout_grader")
    first_cell = "import seaborn, statsmodels.formula.api, heldout; heldout.setup()"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        graded = prepare(lesson, folder / "class", STUDENTS)
        in_class = (lesson, "--course", graded.root)
        print("| Job | Time |\n|---|--:|")
        timed("`--help`", *heldout, "--help", repeats=5)
        timed("A lesson's imports", "-c", first_cell, repeats=3)
        timed("The same without `heldout`", "-c", first_cell.partition(", heldout")[0], repeats=3)
        timed("`check`", *heldout, "check", course.LESSONS / f"{graded.name}.ipynb")
        timed("`build`", *heldout, "build", lesson, "--out", folder / "built")
        timed("`validate`", *heldout, "validate", lesson)
        timed("`release`", *heldout, "release", lesson, "--course", folder / "new")
        timed(f"`grade`, {STUDENTS} students", *heldout, "grade", *in_class)
        timed("`grade` again, with nothing changed", *heldout, "grade", *in_class)
        timed("`export`, with the report and feedback", *heldout, "export", *in_class, "--anyway")
        timed("`demo`", *heldout, "demo", folder / "demo", "--no-browser")
        timed("`book`, the whole course", *heldout, "book", "--out", folder / "book")


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else "5")
