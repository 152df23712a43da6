"""Measures what copying earns in a problem set, how alike its variants are, and its grading time.

    python benchmarks/problem_sets.py hw1 hw2       # a classmate's notebook, over 60 pairs
    python benchmarks/problem_sets.py hw3 --beside 5  # 60 students of each, a set and a lesson

Times include start-up, marks and feedback.
"""

import argparse
import ast
import json
import random
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from grading import ours, prepare

from heldout_grader import course
from heldout_grader.answers.key import Exercise, Key
from heldout_grader.authoring.notebooks import student_notebook
from heldout_grader.classroom.demo.simulated_students import SKIPPING
from heldout_grader.classroom.release.handout import handout
from heldout_grader.classroom.release.releasing import release
from heldout_grader.classroom.store.folder import Assignment
from heldout_grader.classroom.store.records import load_records
from heldout_grader.files import write_text
from heldout_grader.roles import Role
from heldout_grader.sandbox.pool import cores


def released(name: str, root: Path) -> Assignment:
    started = time.perf_counter()
    assignment, _ = release(course.find_master(name), root)
    replaced = sum(json.loads((assignment.home / "draws.json").read_bytes())["attempts"])
    print(f"{name}: released in {time.perf_counter() - started:.0f} s, {replaced} draws replaced")
    return assignment


def hand_in(
    assignment: Assignment, students: int, answers: Callable[[str], dict[str, str]]
) -> None:
    key = handout(assignment)
    for student in (f"student-{number:04}" for number in range(students)):
        typed = f'STUDENT_ID = "{student}"'
        own = key.with_source(Role.SEED, lambda code, to=typed: code.replace('STUDENT_ID = ""', to))
        path = assignment.root / "submitted" / student / key.lesson / f"{key.lesson}.ipynb"
        write_text(path, json.dumps(student_notebook(own, answers(student))))


def classmate(key: Key, student: str) -> list[Exercise]:
    return key.for_student(f"classmate of {student}").exercises


def describe_variants(key: Key) -> None:
    def length(variant: list[Exercise]) -> int:
        code = "\n".join(e.solution for e in variant if not e.rule.by_hand)
        return len(list(ast.walk(ast.parse(code))))

    lengths = list(map(length, key.variants))
    words = [sum(len(e.question.split()) for e in variant) for variant in key.variants]
    print(f"  solutions of {min(lengths)} to {max(lengths)} syntax nodes")
    print(f"  questions of {min(words)} to {max(words)} words")


def copying(name: str, root: Path, students: int) -> None:
    assignment = released(name, root)
    key = assignment.key
    describe_variants(key)
    hand_in(assignment, students, lambda who: {e.name: e.solution for e in classmate(key, who)})
    ours(assignment)
    records = load_records(assignment).values()
    shares = [record.automatic_score / key.max_score for record in records]
    print(f"  a copy earns {statistics.mean(shares):.0%} on average, and at most {max(shares):.0%}")
    for exercise in key.checked:
        right = sum(record.outcomes[exercise.name].score > 0 for record in records)
        print(f"    {exercise.name}: {right} of {students}", flush=True)


def speed(name: str, lesson: str, folder: Path, students: int) -> None:
    """The set's students slip as often as the lesson's, by giving another variant's solution."""
    assignment, chance = released(name, folder / "set"), random.Random(0)

    def answers(student: str) -> dict[str, str]:
        key, skill = assignment.key, chance.uniform(0.55, 0.95)
        pairs = zip(key.for_student(student).exercises, classmate(key, student), strict=True)
        tries = (own if chance.random() < skill else other for own, other in pairs)
        return {e.name: e.solution for e in tries if chance.random() > SKIPPING * (1 - skill)}

    hand_in(assignment, students, answers)
    beside = prepare(lesson, folder / "lesson", students)
    (set_time, _), (lesson_time, _) = ours(assignment), ours(beside)
    print(f"  {name} {set_time:.1f} s, {beside.name} {lesson_time:.1f} s")
    print(f"  {set_time / lesson_time:.2f} times as long as the lesson")


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("sets", nargs="+", help="names or paths of problem sets")
    parser.add_argument("-n", "--students", type=int, default=60)
    parser.add_argument("--beside", metavar="LESSON", help="time grading against this lesson")
    options = parser.parse_args()
    print(f"{cores()} cores")
    for name in options.sets:
        with tempfile.TemporaryDirectory() as folder:
            if options.beside:
                speed(name, options.beside, Path(folder), options.students)
            else:
                copying(name, Path(folder), options.students)


if __name__ == "__main__":
    main()
