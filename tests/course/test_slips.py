"""In the real lessons, one slip costs one exercise."""

import json

import pytest

from heldout_grader import course
from heldout_grader.answers.key import find_key
from heldout_grader.authoring.master import read_master
from heldout_grader.authoring.notebooks import student_notebook
from heldout_grader.authoring.typed_answers import typed_answers_of
from heldout_grader.marking.mark import mark
from heldout_grader.submission.reading import read_submission


def marked_with(master, workers, **answers):
    key = find_key(master.name, master.key_id(), [course.LESSONS])
    typed = {exercise.name: exercise.solution for exercise in key.checked} | answers
    submitted = read_submission(json.dumps(student_notebook(key, typed)).encode(), "a.ipynb")
    return mark(submitted, key, workers, files=master.paths_of(key.files), shown=False)


@pytest.mark.parametrize(
    ("lesson", "name", "old", "new", "lost", "followed"),
    [
        ("1", "offer_loss", "actual - predicted", "predicted - actual", True, ["offer_2800"]),
        ("5", "my_land_fit", "my_train", "train", True, ["my_saving"]),
        ("5", "my_land_fit", ".fit()", '.fit()\nmedium += " + landValue"', False, []),
    ],
)
def test_a_slip_costs_only_itself(workers, lesson, name, old, new, lost, followed):
    master = read_master(course.find_master(lesson))
    slip = typed_answers_of(master)[name].solution.replace(old, new)
    marked = marked_with(master, workers, **{name: slip})
    assert (marked.lost, list(marked.followed)) == ([name] * lost, followed)
    assert sum(marked.as_written.values()) < marked.score


@pytest.mark.slow
@pytest.mark.parametrize("path", course.masters(), ids=lambda path: path.stem)
def test_so_does_a_known_mistake_or_a_blank_in_an_answer_that_others_need(workers, path):
    master = read_master(path)
    if not master.has_exercises:
        pytest.skip("it has no exercises")
    key, typed = find_key(master.name, master.key_id(), [course.LESSONS]), typed_answers_of(master)
    for name in {name for exercise in key.checked for name in exercise.needs}:
        for slip in [*typed[name].mistakes, f"{name} = ..."]:
            assert set(marked_with(master, workers, **{name: slip}).lost) <= {name}, slip
