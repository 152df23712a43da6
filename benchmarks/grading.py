"""Times `heldout grade` on a simulated class, beside stock nbgrader or at several class sizes.

    python benchmarks/grading.py 1 7                # 60 students each, against nbgrader
    python benchmarks/grading.py 1 --scale 100 1000 # our time and peak memory alone

Both sides start from a released course, and their times include start-up, marks and feedback.
"""

import argparse
import json
import os
import platform
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from heldout_grader import course
from heldout_grader.authoring.typed_answers import typed_answers_of
from heldout_grader.classroom.demo.simulated_students import simulated_answers, simulated_notebook
from heldout_grader.classroom.release.handout import handout
from heldout_grader.classroom.release.releasing import release
from heldout_grader.classroom.store.folder import Assignment
from heldout_grader.classroom.store.nbgrader_db import NbgraderDatabase
from heldout_grader.sandbox.pool import cores

MEGABYTE = 10**6


def prepare(lesson: str, root: Path, students: int) -> Assignment:
    assignment, _ = release(course.find_master(lesson), root)
    key, variants = handout(assignment), typed_answers_of(assignment.master)
    chance = random.Random(0)
    texts, answer_sets = set(), set()
    for number in range(students):
        answers = simulated_answers(variants, chance.uniform(0.55, 0.95), chance)
        text = json.dumps(simulated_notebook(key, answers, number))
        folder = root / "submitted" / f"student-{number:04}" / key.lesson
        shutil.copytree(assignment.notebook.parent, folder)
        (folder / assignment.notebook.name).write_text(text, encoding="utf-8")
        texts.add(hash(text))
        answer_sets.add(hash(repr(answers)))
    if len(texts) < students:
        sys.exit("Two submissions are identical.")
    print(f"{key.lesson}: {students} different notebooks, {len(answer_sets)} sets of answers")
    return assignment


def _memory(process: psutil.Process) -> Iterator[int]:
    """Proportional set sizes, so that pages shared between forks count once."""
    with suppress(psutil.Error):
        for member in [process, *process.children(recursive=True)]:
            with suppress(psutil.Error):
                usage = member.memory_full_info()
                yield getattr(usage, "pss", usage.rss)


def timed(root: Path, module: str, *arguments: str, watch: bool = False) -> tuple[float, int]:
    """Seconds on the clock and, with `watch`, the peak memory of the whole process tree."""
    command = [sys.executable, "-m", module, *arguments]
    # A backend set by the caller would spare nbgrader's kernels the drawing of figures.
    environment = {name: value for name, value in os.environ.items() if name != "MPLBACKEND"}
    peak, started = 0, time.perf_counter()
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen(command, cwd=root, env=environment, stdout=log, stderr=log)
        while watch and process.poll() is None:
            peak = max(peak, sum(_memory(psutil.Process(process.pid))))
            time.sleep(0.5)
        if process.wait():
            log.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{log.read()[-3000:]}")
    return time.perf_counter() - started, peak


def ours(assignment: Assignment, watch: bool = False) -> tuple[float, int]:
    arguments = ("grade", assignment.name, "--course", ".")
    return timed(assignment.root, "heldout_grader", *arguments, watch=watch)


def marks(root: Path, lesson: str) -> dict[tuple[str, str], float | None]:
    entries = NbgraderDatabase(root / "gradebook.db", lesson).entries()
    return {(who, name): entry.auto for who in entries for name, entry in entries[who].items()}


def compare(lesson: str, folder: Path, students: int) -> bool:
    assignment = prepare(lesson, folder / "ours", students)
    stock = shutil.copytree(assignment.root, folder / "stock")
    our_time, _ = ours(assignment)
    print(f"  heldout grade      {our_time:8.1f} s", flush=True)
    their_time = 0.0
    for step in ("autograde", "generate_feedback"):
        seconds, _ = timed(stock, "nbgrader", step, assignment.name)
        their_time += seconds
        print(f"  {step:18} {seconds:8.1f} s", flush=True)
    our_marks, their_marks = marks(assignment.root, assignment.name), marks(stock, assignment.name)
    differing = sorted(our_marks.items() ^ their_marks.items(), key=str)
    complete = len(our_marks) == students * len(assignment.key.exercises)
    print(f"  {their_time / our_time:.1f} times faster; {len(our_marks)} marks compared")
    for (student, name), _ in differing[::2]:
        both = our_marks.get((student, name)), their_marks.get((student, name))
        print(f"  DIFFERENT: {student}, {name}: {both[0]} here, {both[1]} under nbgrader")
    return complete and not differing


def scale(lesson: str, folder: Path, sizes: list[int]) -> None:
    for students in sizes:
        seconds, peak = ours(prepare(lesson, folder / str(students), students), watch=True)
        each = seconds / students
        print(f"  {seconds:.1f} s, {each:.2f} s a student, {peak / MEGABYTE:.0f} MB at the peak")


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("lessons", nargs="+", help="numbers, names or paths of masters")
    parser.add_argument("-n", "--students", type=int, default=60)
    parser.add_argument("--scale", type=int, nargs="*", help="class sizes (default: 100 1000)")
    options = parser.parse_args()
    print(f"{cores()} cores, {platform.machine()}, Python {platform.python_version()}")
    agreed = True
    for lesson in options.lessons:
        with tempfile.TemporaryDirectory() as folder:
            if options.scale is None:
                agreed &= compare(lesson, Path(folder), options.students)
            else:
                scale(lesson, Path(folder), options.scale or [100, 1000])
    if not agreed:
        sys.exit("The marks differ from nbgrader's.")


if __name__ == "__main__":
    main()
