"""The countable parts of docs/course-style.md."""

import re
from collections import Counter
from functools import cache

import pytest

from heldout_grader import course
from heldout_grader.answers.key import find_key
from heldout_grader.authoring.footing_proofs import prerequisites
from heldout_grader.authoring.master import read_master

NUMBERED = [path for path in course.masters() if path.stem[:2].isdigit()]
SHORT = {"00_start_here", "12_capstone"}
ITEM_POINTS = re.compile(r"\((\d+(?:\.\d+)?) points?\)\.?$")


@cache
def built(path):
    master = read_master(path)
    return master, find_key(master.name, master.key_id(), [course.LESSONS])


@pytest.mark.parametrize("path", NUMBERED, ids=lambda path: path.stem)
def test_lesson_meets_the_house_style(path):
    master, key = built(path)
    prose = "\n".join(cell.source for cell in key.cells if cell.role in {"prose", "prompt"})
    quiz = [exercise for exercise in key.checked if exercise.name.startswith("quiz_")]
    for landmark in ("**You will learn to**", "**Time:**", "## Take-aways", "## Quiz"):
        assert landmark in prose
    assert len(quiz) == 3
    assert 1 <= len(key.written) <= 2
    assert {"notes", "seed"} <= {cell.role for cell in master.cells}
    for exercise in key.checked:
        assert len(exercise.hints) == 2, exercise.name
        assert len(exercise.mistakes) >= 2, exercise.name
    dependents = Counter(name for e in key.checked for name in prerequisites(e, key))
    assert max(dependents.values(), default=0) <= 2, dependents
    if master.name not in SHORT:
        assert 8 <= len(key.checked) - len(quiz) <= 12
        assert len({exercise.kind for exercise in key.checked}) >= 5
        assert 1500 <= len(re.findall(r"[A-Za-z][A-Za-z'’-]+", prose)) <= 3600


@pytest.mark.parametrize("path", NUMBERED, ids=lambda path: path.stem)
def test_lesson_explains_every_answer(path):
    _, key = built(path)
    for exercise in key.checked:
        assert exercise.why, exercise.name
        assert exercise.how or exercise.name.startswith("quiz_"), exercise.name
    for exercise in key.written:
        stated = [ITEM_POINTS.search(item) for item in exercise.rubric]
        assert all(stated), exercise.name
        assert sum(float(match[1]) for match in stated) == exercise.points, exercise.name


def test_course_has_enough_exercises_and_mistakes():
    exercises = [exercise for path in NUMBERED for exercise in built(path)[1].checked]
    assert len(exercises) >= 110
    assert sum(len(exercise.mistakes) for exercise in exercises) >= 220
