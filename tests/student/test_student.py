"""`check`, `hint` and `progress`, as a student meets them."""

import subprocess
import sys
import types

import pytest
from typer.testing import CliRunner

from heldout_grader import course, student
from heldout_grader.cli import app
from heldout_grader.commands.lab import copy_lessons


@pytest.fixture
def notebook(sample_key, sample_folder, monkeypatch):
    """A namespace in which the lesson has been started. `shown` collects what is displayed."""
    main = types.ModuleType("__main__")
    main.shown = []
    monkeypatch.setitem(sys.modules, "__main__", main)
    monkeypatch.setattr("IPython.display.display", lambda data, raw: main.shown.append(data))
    monkeypatch.chdir(sample_folder / "lessons")
    student.start("sample", key=sample_key.id)
    return main


def said(notebook, call, *arguments):
    notebook.shown.clear()
    call(*arguments)
    return "\n".join(data["text/plain"] for data in notebook.shown)


def test_the_four_kinds_of_feedback(notebook):
    assert "Not attempted" in said(notebook, student.check, "quiz")
    for answer, words in [("a", "It flatters the model"), (2, "one letter"), ("b", "✓ Right")]:
        notebook.quiz = answer
        assert words in said(notebook, student.check, "quiz")
    assert "1 of 7 exercises right: 1 of 9 points" in said(notebook, student.progress)


def test_hints_come_one_at_a_time(notebook):
    assert "`train`" not in said(notebook, student.hint, "fit")
    assert "Hint 2 of 2. Fit on `train`" in said(notebook, student.hint, "fit")


def test_a_student_is_pointed_to_the_earlier_exercise(notebook):
    student.check("fit")
    notebook.error = 1.0
    assert "builds on `fit`" in said(notebook, student.check, "error")


def test_misuse_is_explained_without_a_traceback(notebook):
    assert "in quotes" in said(notebook, student.check, 3.5)
    student.start("sample", key="00000000")
    assert "needs the key keys/sample-00000000" in said(notebook, student.check, "quiz")


def test_a_students_text_stays_text(notebook):
    notebook.means = {"gas": 1, "oil": 2, "<script>": 3}
    student.check("means")
    assert "&lt;script&gt;" in notebook.shown[-1]["text/html"]


def test_a_graded_copy_checks_only_form(notebook, sample_key):
    student.start("sample", key=sample_key.id, packed=sample_key.without_answers().to_text())
    messages = set()
    for notebook.quiz in "abc":
        messages.add(said(notebook, student.check, "quiz"))
    assert len(messages) == 1 and "right form" in messages.pop()
    notebook.error = "text"
    assert "should be a number" in said(notebook, student.check, "error")


def test_under_nbgrader_only_a_right_answer_scores(notebook, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    with pytest.raises(student.checking.NotRight):
        student.check("quiz")
    notebook.quiz = "b"
    assert repr(student.check("quiz")) == "1.0"


def test_checking_does_not_import_nbgrader():
    code = "import sys, heldout_grader.student; sys.exit('nbgrader' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_lessons_are_never_copied_over_work(tmp_path):
    assert copy_lessons(tmp_path) == len(course.masters())
    mine = tmp_path / f"{course.masters()[0].stem}.ipynb"
    mine.write_text("my work")
    assert (copy_lessons(tmp_path), mine.read_text()) == (0, "my work")


def test_the_check_command_goes_on_past_a_bad_file(sample_key, sample_folder, tmp_path):
    (tmp_path / "empty.ipynb").touch()
    paths = [tmp_path / "empty.ipynb", sample_folder / "lessons" / "sample.ipynb"]
    result = CliRunner().invoke(app, ["check", *map(str, paths)])
    assert result.exit_code == 2
    assert "empty.ipynb is empty" in result.output and "Score: 0 of 9" in result.output
