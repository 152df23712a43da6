import json

import pytest

from heldout_grader import course
from heldout_grader.answers.key import find_key
from heldout_grader.authoring.master import read_master
from heldout_grader.authoring.notebooks import student_notebook
from heldout_grader.authoring.typed_answers import typed_answers_of
from heldout_grader.authoring.validate import validate
from heldout_grader.authoring.welcome import welcome_text
from heldout_grader.marking.mark import mark
from heldout_grader.marking.workers import Workers
from heldout_grader.submission.reading import read_submission

MASTERS = [read_master(path) for path in course.masters()]
each_lesson = pytest.mark.parametrize(
    "master", [master for master in MASTERS if master.has_exercises], ids=lambda m: m.name
)


@each_lesson
def test_lesson_is_sound(master, workers):
    assert validate(master, course.LESSONS, workers) == []


def test_the_full_size_notebook_is_sound(outside_data, monkeypatch):
    monkeypatch.setenv("HELDOUT_DATA", str(outside_data / "rossmann"))
    with Workers(sandbox=False) as workers:
        assert validate(read_master(course.find_master("extra")), course.LESSONS, workers) == []


def test_the_welcome_page_is_current():
    assert (course.LESSONS / course.WELCOME).read_text(encoding="utf-8") == welcome_text(MASTERS)


@pytest.mark.slow
@each_lesson
def test_skipping_cells_leaves_the_marks_of_a_full_run(master, workers):
    key = find_key(master.name, master.key_id(), [course.LESSONS])
    typed = {
        name: (variants.also or [variants.solution])[0] if n % 3 else (variants.mistakes or [""])[0]
        for n, (name, variants) in enumerate(typed_answers_of(master).items())
    }
    submitted = read_submission(json.dumps(student_notebook(key, typed)).encode(), "a.ipynb")
    files = master.paths_of(key.files)
    full = mark(submitted, key, workers, files=files, every_cell=True)
    assert mark(submitted, key, workers, files=files).verdicts == full.verdicts
    assert 0 < full.score < key.max_score
