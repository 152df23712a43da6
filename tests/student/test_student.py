"""`check`, `hint`, `solution` and `progress`, as a student meets them."""

import gzip
import subprocess
import sys
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from heldout_grader import course, student
from heldout_grader.answers.key import Key
from heldout_grader.authoring.derive import setup_source
from heldout_grader.cli import app
from heldout_grader.roles import Role


def packed(key):
    setup = setup_source(key.lesson, key.id, key.to_text())
    return key.with_source(Role.SETUP, lambda _: setup)


@pytest.fixture
def taught(sample_key):
    exercises = [
        replace(e, why=f"Why {e.name}.", how=f"How {e.name}.") for e in sample_key.exercises
    ]
    return replace(sample_key, exercises=exercises)


def test_the_four_kinds_of_feedback(notebook):
    assert "Not attempted" in notebook.run_cell("quiz")
    for answer, words in [("a", "It flatters the model"), (2, "one letter"), ("b", "✓ Right")]:
        assert words in notebook.answer("quiz", f"quiz = {answer!r}")
    assert "1 of 7 exercises right: 1 of 9 points" in notebook.run("progress()")


def test_only_a_right_answer_is_told_why(open_lesson, taught):
    notebook = open_lesson(packed(taught))
    notebook.answer("quiz", 'quiz = "a"')
    assert "Why quiz" not in notebook.html
    assert notebook.answer("quiz").endswith("is right. Why quiz.")


def test_hints_come_one_at_a_time(notebook):
    assert "`train`" not in notebook.run('hint("fit")')
    last = notebook.run('hint("fit")')
    assert "Hint 2 of 2. Fit on `train`" in last and 'solution("fit")' in last
    notebook.run_cell("fit")
    assert notebook.html.count("<details style") == 2 and "solution(" not in notebook.html


def test_a_solution_opens_after_a_try_and_is_remembered(open_lesson, taught):
    notebook = open_lesson(packed(taught))
    assert "Have a go" in notebook.run('solution("means")')
    notebook.answer("means", "means = 3")
    shown = notebook.run('solution("means")')
    assert "How means." in shown and 'train.groupby("fuel")["thousands"].mean()' in shown
    assert "✓ Right" in notebook.answer("means")
    notebook.answer("quiz")
    notebook.run('solution("quiz")')
    notebook.restart()
    notebook.run_above("heldout-progress")
    summary = notebook.run("progress()")
    assert "(means): right (solution opened)" in summary and "(quiz): right\n" in summary


def test_a_written_answer_is_compared_once_it_is_written(notebook):
    assert "(why): not written yet" in notebook.run("progress()")
    assert "Write your own answer first" in notebook.run('solution("why")')
    notebook.cell("why")["source"] = "It has seen them."
    notebook.save()
    assert "(why): written" in notebook.run("progress()")
    assert "already been tuned" in notebook.run('solution("why")')
    assert "<li>Says that the fit adapts" in notebook.html


def test_a_plot_shows_the_figure_to_aim_for(notebook):
    notebook.run_cell("scatter")
    assert 'src="data:image/png;base64,iVBOR' in notebook.html


def test_a_sealed_copy_checks_only_form_and_reveals_nothing(open_lesson, taught):
    sealed = taught.without_answers()
    stored = gzip.decompress(sealed.to_bytes()).decode()
    secrets = ["Why quiz", "How quiz", "groupby", "been tuned", "fit adapts", "iVBOR"]
    assert all(secret in gzip.decompress(taught.to_bytes()).decode() for secret in secrets)
    assert not [secret for secret in secrets if secret in stored]
    notebook = open_lesson(packed(sealed))
    (message,) = {notebook.answer("quiz", f"quiz = {letter!r}") for letter in "abc"}
    assert "right form" in message and "solution(" not in notebook.html
    assert "should be a number" in notebook.answer("error", "error = 'text'")
    assert "holds none" in notebook.run('solution("error")')


def test_a_notebook_of_the_first_release_still_works(open_lesson):
    old = Key.load(course.RETIRED / "keys" / "00_start_here-73c82642.json.gz")
    notebook = open_lesson(packed(old))
    assert "That is the mean" in notebook.answer(
        "middle_price", "middle_price = houses.price.mean()"
    )
    assert "Hint 1 of 2" in notebook.html and "solution(" not in notebook.html
    assert "✓ Right" in notebook.answer("middle_price", "middle_price = houses.price.median()")


def test_the_earlier_exercise_is_blamed_only_while_it_is_wrong(notebook):
    notebook.run_cell("fit")
    assert "builds on `fit`" in notebook.answer("error", "error = 1.0")
    notebook.run_cell("fit-answer", notebook.key.exercises[0].solution)
    assert "builds on" not in notebook.run_cell("error")


def test_an_answer_older_than_what_it_uses_is_to_be_run_again(notebook):
    notebook.answer("fit", 'fit = smf.ols("price ~ age", train).fit()')
    notebook.answer("error")
    notebook.answer("fit")
    assert "`fit` was made again after your answer" in notebook.run_cell("error")


@pytest.mark.parametrize(
    ("cell", "state"),
    [
        ("quiz-answer", "not yet"),
        ("heldout-progress", "right"),
        ("unsaved", "changed since its check"),
        ("", "changed since its check"),
    ],
)
def test_progress_counts_a_changed_answer_as_grading_would(notebook, cell, state):
    notebook.answer("quiz")
    notebook.run('quiz = "a"', cell)
    assert f"(quiz): {state}\n" in notebook.run("progress()")


@pytest.mark.parametrize("cell", ["quiz-answer", ""])
@pytest.mark.parametrize("code", ["quiz = b", 'quiz = "b', "1 / 0\nquiz = 'b'"])
def test_a_failed_cell_is_not_judged_by_its_old_value(notebook, cell, code):
    notebook.run('quiz = "b"', cell)
    assert "✓ Right" in notebook.run_cell("quiz")
    notebook.run(code, cell)
    assert "(quiz): its cell failed" in notebook.run("progress()")
    assert "Its cell failed" in notebook.run_cell("quiz")


def test_an_error_that_grading_would_forgive_is_forgiven(notebook):
    assert "✓ Right" in notebook.answer("quiz", 'quiz = "b"\n1 / 0')
    notebook.run("quiz = b")
    assert "✓ Right" in notebook.run_cell("quiz")


@pytest.mark.parametrize(
    ("name", "code", "words"),
    [
        ("means", "mean = train.price", "You made `mean`, but the exercise asks for `means`"),
        ("means", "means = ...\nMeans = 3", "You made `Means`"),
        ("means", "train.price.mean()", "leaves no answer in `means`"),
        ("scatter", "scatter = plt.show()", "`plt.show()` gives nothing back"),
        ("error", "error = print(3)", "`print()` gives nothing back"),
        ("error", "rows = test\nerror = ...", "Not attempted"),
    ],
)
def test_an_attempt_that_stores_nothing_is_named(notebook, name, code, words):
    assert words in notebook.answer(name, code)


def test_a_misspelling_is_named_without_cell_ids(notebook):
    notebook.run("mean = 3", "")
    assert "You made `mean`" in notebook.run('check("means")', "")


def test_a_helper_in_another_answer_is_no_misspelling(notebook):
    notebook.answer("means", "errors = 1\nmeans = 2")
    assert "Not attempted" in notebook.answer("error", "error = ...")


def test_an_answer_that_its_cell_no_longer_stores_is_not_right(notebook):
    notebook.answer("quiz")
    assert "You made `quizz`" in notebook.answer("quiz", 'quizz = "b"')


def test_after_a_restart_finished_work_is_not_called_unattempted(notebook):
    notebook.answer("quiz")
    notebook.restart()
    for code in ('check("quiz")', "progress()", "train.head()"):
        assert "Python was restarted" in notebook.run(code)
    notebook.run_cell("heldout-setup")
    assert "has not run it since" in notebook.run_cell("quiz")
    summary = notebook.run("progress()")
    assert "(quiz): not run yet" in summary and "(fit): not attempted" in summary
    assert "begins `houses = ho.datasets.saratoga()`" in notebook.run("train.head()")


def test_misuse_is_explained_without_a_traceback(notebook):
    for call in ("check(3.5)", "check()", "hint()", "solution()", "hint([])"):
        assert "in quotes" in notebook.run(call)
    notebook.run('start("sample", key="00000000")')
    assert "needs the key keys/sample-00000000" in notebook.run_cell("quiz")


def test_a_students_text_stays_text(notebook):
    notebook.answer("means", 'means = {"gas": 1, "oil": 2, "<script>": 3}')
    assert "&lt;script&gt;" in notebook.html


def test_in_a_grading_worker_every_call_does_nothing(notebook, monkeypatch):
    notebook.answer("quiz", 'quiz = "a"')
    monkeypatch.setenv("HELDOUT_WORKER", "1")
    assert notebook.run('check("quiz"); hint("fit"); solution("quiz"); progress()') == ""


def test_under_nbgrader_only_a_right_answer_scores(notebook, monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    with pytest.raises(student.checking.NotRight):
        student.check("quiz")
    notebook.run('quiz = "b"')
    assert repr(student.check("quiz")) == "1.0"


def test_checking_does_not_import_nbgrader():
    code = "import sys, heldout_grader.student; sys.exit('nbgrader' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_check_command_goes_on_past_a_bad_file(sample_key, sample_folder, tmp_path):
    (tmp_path / "empty.ipynb").touch()
    paths = [tmp_path / "empty.ipynb", sample_folder / "lessons" / "sample.ipynb"]
    result = CliRunner().invoke(app, ["check", *map(str, paths)])
    assert result.exit_code == 2
    assert "empty.ipynb is empty" in result.output and "Score: 0 of 9" in result.output
