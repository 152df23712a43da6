"""The work folder: copying lessons, repairing them, and the welcome page's account of them."""

import json
import shutil
from dataclasses import replace

import nbformat
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from heldout_grader import course
from heldout_grader.answers.key import Key
from heldout_grader.authoring.derive import setup_source
from heldout_grader.authoring.notebooks import make_cell, notebook_text, student_notebook
from heldout_grader.authoring.welcome import welcome_markdown
from heldout_grader.errors import UserError
from heldout_grader.lab.launching import copy_lessons
from heldout_grader.lab.repairing import BACKUPS, repair_file, shipped_key
from heldout_grader.lab.server import WIDGET, drop_widgets
from heldout_grader.lab.standing import standing
from heldout_grader.roles import Role

ANSWERS = {"error": "error = helper + 1", "quiz": 'quiz = "b"', "why": "It costs $5."}


@pytest.fixture
def path(sample_key, sample_folder, tmp_path, monkeypatch):
    """Where a student keeps the sample, which is the course's one lesson."""
    monkeypatch.setattr(course, "LESSONS", sample_folder / "lessons")
    shutil.copytree(course.LESSONS, tmp_path / "work")
    return tmp_path / "work" / "sample.ipynb"


def save(path, notebook):
    path.write_text(notebook_text(notebook), encoding="utf-8")


def sources(notebook):
    return ["".join(cell["source"]) for cell in notebook["cells"]]


def repaired(path, notebook):
    save(path, notebook)
    repair_file(path)
    result = json.loads(path.read_bytes())
    nbformat.validate(result)
    assert repair_file(path).startswith("Nothing to repair")
    return result


def index_of(notebook, text):
    return next(n for n, source in enumerate(sources(notebook)) if text in source)


def test_lessons_are_never_copied_over_work(tmp_path):
    assert copy_lessons(tmp_path) == len(list(course.LESSONS.glob("*.ipynb"))) - 1
    mine = tmp_path / f"{course.masters()[0].stem}.ipynb"
    mine.write_text("my work")
    assert (copy_lessons(tmp_path), mine.read_text()) == (0, "my work")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=15)
@given(data=st.data())
def test_any_damage_to_the_lessons_cells_is_undone(sample_key, path, data):
    whole, damaged = (student_notebook(sample_key, ANSWERS) for _ in range(2))
    for cell, lesson in zip(list(damaged["cells"]), sample_key.cells, strict=True):
        if lesson.role not in {Role.ANSWER, Role.WRITTEN}:
            harm = data.draw(st.sampled_from(["none", "deleted", "emptied", "garbled"]))
            if harm == "deleted":
                damaged["cells"].remove(cell)
            elif harm != "none":
                cell["source"] = "" if harm == "emptied" else f"?{lesson.source[3:]}"
    assert sources(repaired(path, damaged)) == sources(whole)


def test_what_the_student_added_stays_where_it_was(sample_key, path):
    notebook = student_notebook(sample_key, ANSWERS)
    notebook["cells"][index_of(notebook, "/ 1000")]["source"] = "train['x'] = 0\nmine = 2"
    notebook["cells"][index_of(notebook, "Why hold rows out")]["source"] += "\n\nTyped here."
    notebook["cells"].insert(index_of(notebook, "error ="), make_cell("a", "helper = 1", True, {}))
    result = repaired(path, notebook)
    after = dict(zip(sources(result), sources(result)[1:], strict=False))
    assert after['train["thousands"] = train["price"] / 1000'] == "mine = 2"
    assert (after["helper = 1"], after["Typed here."]) == (ANSWERS["error"], ANSWERS["why"])
    assert json.loads((path.parent / BACKUPS / "sample (1).ipynb").read_bytes()) == notebook


def test_cells_are_known_without_their_ids(sample_key, path):
    notebook = student_notebook(sample_key, {"quiz": 'quiz = "b"'})
    wanted = sources(notebook)
    for number, cell in enumerate(notebook["cells"]):
        cell |= {"id": f"new-{number}", "metadata": {}}
    del notebook["cells"][index_of(notebook, "/ 1000")]
    assert sources(repaired(path, notebook)) == wanted


def test_an_instructors_copy_keeps_its_own_key_and_the_students_id(sample_key, path):
    sealed = replace(sample_key.without_answers(), id="0ther")
    handout = sealed.with_source(
        Role.SETUP, lambda _: setup_source("sample", sealed.id, sealed.to_text())
    ).with_source(Role.SEED, lambda _: 'STUDENT_ID = "ada"\nSEED = personal_seed(STUDENT_ID)')
    notebook = student_notebook(handout, ANSWERS)
    wanted = sources(notebook)
    del notebook["cells"][index_of(notebook, "/ 1000")]
    assert sources(repaired(path, notebook)) == wanted


def test_an_instructors_own_version_is_not_replaced_by_the_courses(sample_key, path):
    theirs = replace(sample_key, id="0ther").with_source(Role.SEED, lambda _: "SEED = 5")
    theirs = theirs.with_source(Role.SETUP, lambda _: setup_source("sample", "0ther"))
    theirs.save(path.parent)
    assert "SEED = 5" in sources(repaired(path, student_notebook(theirs)))


def test_a_notebook_of_the_first_release_is_brought_up_to_date(tmp_path):
    old = Key.load(course.RETIRED / "keys" / "04_overfitting-804a630a.json.gz")
    answers = {e.name: f"{e.name} = 'mine'" for e in old.exercises}
    path = tmp_path / "04_overfitting.ipynb"
    save(path, notebook := student_notebook(old, answers))
    assert standing(path).outdated
    text = sources(repaired(path, notebook))
    new = shipped_key(old.lesson)
    assert all(any(answer in source for source in text) for answer in answers.values())
    assert all(c.source in text for c in new.cells if c.role not in {Role.ANSWER, Role.WRITTEN})
    assert len(text) <= len(student_notebook(new)["cells"]) + len(answers)
    assert (tmp_path / "keys" / f"{new.lesson}-{new.id}.json.gz").is_file()
    assert not standing(path).outdated


@pytest.mark.parametrize("text", ["", "[]", '{"cells": [3]}', '{"cells": []}'])
def test_what_is_no_lesson_is_refused_and_left_alone(tmp_path, text):
    (path := tmp_path / "mine.ipynb").write_text(text)
    with pytest.raises(UserError, match=r"not a notebook|names no lesson"):
        repair_file(path)
    assert path.read_text() == text and not (tmp_path / BACKUPS).exists()


def test_the_welcome_page_counts_and_leads_back(sample_key, sample_master, path):
    def page(answers, *records):
        notebook = student_notebook(sample_key, answers)
        notebook["cells"][-1]["outputs"] = [
            {"metadata": {"heldout": {"time": time, "statuses": statuses, "opened": []}}}
            for time, statuses in records
        ]
        save(path, notebook)
        return welcome_markdown([sample_master], {"sample": standing(path)})

    assert "Click the first lesson" in page({}) and "| 7 + 1 written |" in page({})
    begun = page({"fit": "fit = 1"}, (2, {"fit": "right"}), (1, {"fit": "wrong"}))
    assert "[1 of 7 right, 1 to write](sample.ipynb#cell-id=error-prompt)" in begun
    assert "Carry on where you left off" in begun
    everything = dict.fromkeys((e.name for e in sample_key.checked), "right")
    assert "✓ All 7 right" in page({"why": "Because."}, (1, everything))


def test_only_a_lesson_among_its_fellows_links_to_the_next():
    first, second = (master.stem for master in course.masters()[:2])
    key = shipped_key(first)
    assert f"({second}.ipynb)" in sources(student_notebook(key))[-1]
    alone = key.with_source(Role.SETUP, lambda _: setup_source(first, key.id, "key"))
    assert sources(student_notebook(alone))[-1] == "progress()"


def test_a_slider_is_not_saved():
    data = {WIDGET: {}, "text/plain": "Run this cell"}
    drop_widgets({"type": "notebook", "content": {"cells": [{"outputs": [{"data": data}]}, {}]}})
    assert data == {"text/plain": "Run this cell"}
