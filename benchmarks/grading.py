"""Times `heldout grade` on a simulated class, beside stock nbgrader or at several class sizes.

    python benchmarks/grading.py                     # every lesson, 60 students, against nbgrader
    python benchmarks/grading.py --sample 5          # the same, with nbgrader timed on 5 of them
    python benchmarks/grading.py 1 --scale 100 1000  # our time and peak memory alone

Both sides start from a released course, and their times include start-up, marks and feedback.
nbgrader takes one student at a time, so a sample's time is scaled up, all but its start-up.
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
from heldout_grader.authoring.master import read_master
from heldout_grader.authoring.typed_answers import typed_answers_of
from heldout_grader.classroom.demo.simulated_students import simulated_answers, simulated_notebook
from heldout_grader.classroom.release.handout import handout
from heldout_grader.classroom.release.releasing import release
from heldout_grader.classroom.store.folder import Assignment
from heldout_grader.classroom.store.nbgrader_db import NbgraderDatabase
from heldout_grader.classroom.store.records import load_records
from heldout_grader.files import MEGABYTE
from heldout_grader.sandbox.pool import cores


def prepare(lesson: str, root: Path, students: int) -> Assignment:
    assignment, _ = release(course.find_master(lesson), root)
    key, variants = handout(assignment), typed_answers_of(assignment.master)
    chance = random.Random(0)
    texts = set()
    for number in range(students):
        answers = simulated_answers(variants, chance.uniform(0.55, 0.95), chance)
        text = json.dumps(simulated_notebook(key, answers, number))
        folder = root / "submitted" / f"student-{number:04}" / key.lesson
        shutil.copytree(assignment.notebook.parent, folder, ignore=shutil.ignore_patterns("*.whl"))
        (folder / assignment.notebook.name).write_text(text, encoding="utf-8")
        texts.add(hash(text))
    if len(texts) < students:
        sys.exit("Two submissions are identical.")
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


def compare(lesson: str, folder: Path, students: int, sample: int) -> tuple[float, float, bool]:
    """Our seconds, nbgrader's, and whether its marks are those of our first run."""
    assignment = prepare(lesson, folder / "ours", students)
    stock = shutil.copytree(assignment.root, folder / "stock")
    for spare in sorted((stock / "submitted").iterdir())[sample:]:
        shutil.rmtree(spare)
    our_time, _ = ours(assignment)
    steps = ("autograde", "generate_feedback")
    starting = sum(timed(stock, "nbgrader", step, "--help")[0] for step in steps)
    measured = sum(timed(stock, "nbgrader", step, assignment.name)[0] for step in steps)
    their_time = starting + (measured - starting) * students / sample

    records, theirs = load_records(assignment), marks(stock, assignment.name)
    agreed = len(theirs) == sample * len(assignment.key.exercises)
    for (student, name), mark in theirs.items():
        outcome = records[student].outcomes[name]
        raised = ", apart from " in outcome.message and mark < outcome.score
        if mark != outcome.score and not raised:
            agreed = False
            print(f"DIFFERENT: {student}, {name}: {outcome.score} here, {mark} under nbgrader")
    followed = sum(bool(o.follows) for record in records.values() for o in record.outcomes.values())
    print(row(assignment.name, our_time, their_time), followed, "|", flush=True)
    return our_time, their_time, agreed


def row(label: str, our_time: float, their_time: float) -> str:
    return f"| {label} | {our_time:.1f} s | {their_time:.0f} s | {their_time / our_time:.1f} |"


def scale(lesson: str, folder: Path, sizes: list[int]) -> None:
    for students in sizes:
        seconds, peak = ours(prepare(lesson, folder / str(students), students), watch=True)
        each = seconds / students
        print(f"  {seconds:.1f} s, {each:.2f} s a student, {peak / MEGABYTE:.0f} MB at the peak")


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("lessons", nargs="*", help="numbers, names or paths of masters")
    parser.add_argument("-n", "--students", type=int, default=60)
    parser.add_argument("--sample", type=int, help="how many students nbgrader is timed on")
    parser.add_argument("--scale", type=int, nargs="*", help="class sizes (default: 100 1000)")
    options = parser.parse_args()
    print(f"{cores()} cores, {platform.machine()}, Python {platform.python_version()}")
    masters = map(read_master, course.masters())
    lessons = options.lessons or [master.name for master in masters if master.has_exercises]
    results = []
    for lesson in lessons:
        with tempfile.TemporaryDirectory() as folder:
            if options.scale is None:
                sample = options.sample or options.students
                results.append(compare(lesson, Path(folder), options.students, sample))
            else:
                scale(lesson, Path(folder), options.scale or [100, 1000])
    if results:
        our_times, their_times, agreements = zip(*results, strict=True)
        print(row("All", sum(our_times), sum(their_times)))
        if not all(agreements):
            sys.exit("The marks differ from nbgrader's.")


if __name__ == "__main__":
    main()
