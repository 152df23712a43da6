"""Times each command that a user waits for, start-up included.

python benchmarks/commands.py [LESSON]            # the commands that need no class
python benchmarks/commands.py LESSON 12 1200      # those for a class, at each size
"""

import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from urllib.request import urlopen

from grading import prepare

from heldout_grader import course

HELDOUT = [sys.executable, "-m", "heldout_grader"]


def timed(label: str, job: Callable[[], Any], repeats: int = 1) -> Any:
    seconds = []
    for _ in range(repeats):
        started = time.perf_counter()
        result = job()
        seconds.append(time.perf_counter() - started)
    print(f"| {label} | {statistics.median(seconds):.2f} s |", flush=True)
    return result


def command(label: str, *arguments: object, repeats: int = 1) -> None:
    words = [*HELDOUT, *map(str, arguments)]
    timed(label, partial(subprocess.run, words, check=True, capture_output=True), repeats)


def alone(lesson: str, folder: Path) -> None:
    notebook = course.LESSONS / f"{course.find_master(lesson).stem}.ipynb"
    in_class = ("hw3", "--course", folder / "sets")
    command("`--help`", "--help", repeats=5)
    command("`check`", "check", notebook)
    command("`build`", "build", lesson, "--out", folder / "built")
    command("`validate`", "validate", lesson)
    command("`release`", "release", lesson, "--course", folder / "new")
    command("`release hw3`", "release", *in_class)
    command("`solution hw3`", "solution", *in_class, "--student", 1, "--out", folder / "1.ipynb")
    command("`practice hw3`", "practice", "hw3", folder / "work")
    command("`demo`", "demo", folder / "demo", "--no-browser")
    command("`book`, this lesson", "book", lesson, "--out", folder / "book")


def on_the_page(lesson: str, root: Path, name: str) -> None:
    words = [*HELDOUT, "mark", lesson, "--course", str(root), "--no-browser", "--port=0"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
        address = re.search(r"http\S+", timed("`mark`, to start", server.stdout.readline))[0]

        def ask(action: str, **given: object) -> Any:
            with urlopen(address.replace("/?", f"/{action}?"), json.dumps(given).encode()) as reply:
                return json.load(reply)["result"]

        opening = lambda: ask("overview") and ask("question", name=name)  # noqa: E731
        answers = iter(timed("`mark`, to open a question", opening)["answers"])

        def mark_one() -> None:
            answer = next(answers)
            given = {part: answer[part] for part in ("handle", "answer")}
            ask("mark", name=name, seen=answer["mark"], new=answer["mark"] | {"points": 1}, **given)

        timed("`mark`, to save a mark", mark_one, repeats=9)
        server.terminate()


def with_a_class(lesson: str, folder: Path, students: int) -> None:
    graded = prepare(lesson, folder, students)
    in_class = (lesson, "--course", graded.root)
    print(f"{students} students")
    command("`grade`", "grade", *in_class)
    command("`grade`, with nothing changed", "grade", *in_class)
    on_the_page(lesson, graded.root, graded.key.written[0].name)
    command("`mark --share 3`", "mark", *in_class, "--share", 3)
    command("`late`", "late", *in_class, "--due", "2027-03-01 23:59 UTC", "--per-day", 10)
    command("`export`", "export", *in_class, "--anyway")
    command("`export`, the term", "export", *in_class[1:], "--anyway")


def main(lesson: str = "5", *sizes: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        for size in sizes:
            with_a_class(lesson, Path(scratch, size), int(size))
        if not sizes:
            alone(lesson, Path(scratch))


if __name__ == "__main__":
    main(*sys.argv[1:])
