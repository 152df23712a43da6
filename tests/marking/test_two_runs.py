"""The marking rule: what counts as an answer, and one slip costs one exercise."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from heldout_grader.authoring.typed_answers import typed_answers_of
from heldout_grader.marking import second_run
from heldout_grader.sandbox.protocol import Limits
from heldout_grader.sandbox.supervisor import Clock, Session
from marking.damaged_work import Work, lost

ERROR = 'error = ho.rmse(test["price"], fit.predict(test))'
SLIP = 'fit = smf.ols("price ~ livingArea + heating", houses).fit()'


def test_nothing_between_the_check_and_the_end_counts(work):
    work.edit("error-answer", "error = 1.0")
    work.add("error", ERROR)
    work.add("quiz", "error = 2.0")
    assert lost(work.mark()) == ["error"]


@pytest.mark.parametrize(("checked", "second_tries"), [("1.0", ["error"]), ("...", [])])
def test_a_final_value_counts_and_a_second_try_is_noted(work, checked, second_tries):
    work.edit("error-answer", f"error = {checked}")
    work.add("quiz", ERROR)
    marked = work.mark()
    assert (lost(marked), marked.second_tries) == ([], second_tries)


def test_only_the_last_check_counts(work):
    work.add("error", "error = 1.0\ncheck('error')")
    assert lost(work.mark()) == ["error"]


@pytest.mark.parametrize(("share", "score"), [(1, 1), (0.5, 0.5), (0, 0)])
def test_a_slip_follows_through(work, share, score):
    work.edit("fit-answer", SLIP)
    marked = work.mark(share=share)
    assert (marked.verdicts["fit"].score, marked.verdicts["error"].score) == (0, score)
    assert marked.as_written["error"] == 0
    if share:
        assert marked.verdicts["error"].message == "`error` is right, apart from the slip in `fit`."
        assert marked.followed == {"error": ["fit"]}


def test_a_skipped_exercise_follows_through(work):
    work.edit("fit-answer", "fit = ...")
    marked = work.mark()
    assert (lost(marked), marked.followed) == (["fit"], {"error": ["fit"]})


@pytest.mark.parametrize("same_cell", [False, True])
def test_the_students_imports_and_helpers_carry_on(work, same_cell):
    helper = "misses = test['price'] - fit.predict(test)"
    work.edit("fit-answer", f"from math import sqrt\n{SLIP}\n{helper * same_cell}")
    work.add("fit", helper * (not same_cell))
    work.edit("error-answer", "error = sqrt((misses**2).mean())")
    marked = work.mark()
    assert (lost(marked), marked.followed) == (["fit"], {"error": ["fit"]})


def test_an_answer_at_the_end_follows_through(work):
    work.edit("fit-answer", SLIP)
    work.edit("error-answer", "error = ...")
    work.add("heldout-progress", ERROR)
    assert lost(work.mark()) == ["fit"]


@pytest.mark.parametrize(
    "change",
    ["test = test.head(9)", "test['price'] /= 2", "test.drop(test.index[0], inplace=True)"],
)
def test_an_overwritten_variable_costs_nothing_at_any_share(work, change):
    work.edit("fit-answer", f"{work.solutions['fit']}\n{change}")
    marked = work.mark(share=0)
    assert (lost(marked), marked.followed) == ([], {})
    assert marked.verdicts["error"].message.endswith("the change to `test` in `fit`.")


@pytest.mark.parametrize(
    "code", ["error = error", "error = globals().get('error', 0) + 0 * fit.nobs"]
)
def test_no_solution_is_there_to_be_taken(work, code):
    work.edit("error-answer", code)
    work.add("heldout-progress", code)
    work.edit("means-answer", "means = train['price']")
    assert lost(work.mark()) == ["error", "means"]


def test_a_solution_is_sent_only_after_its_exercise_is_captured(work, monkeypatch):
    batches, run = [], Session.run
    monkeypatch.setattr(
        Session, "run", lambda self, steps: batches.append(steps) or run(self, steps)
    )
    work.edit("fit-answer", SLIP)
    work.edit("error-answer", f"{ERROR} + 0")
    work.mark()
    (sent,) = (
        n for n, steps in enumerate(batches) if work.solutions["fit"] in (s.code for s in steps)
    )
    captured = [n for n, steps in enumerate(batches) for s in steps if s.arguments[:1] == ("fit",)]
    assert len(captured) == 2 and max(captured) < sent


def test_nothing_from_the_second_run_reaches_the_student(work):
    work.edit("fit-answer", SLIP)
    work.edit("error-answer", "print('rows', fit.nobs)\nerror = fit.nobs + 0.5")
    marked = work.mark(shown=True)
    assert "1728" in marked.verdicts["error"].message
    assert "320" not in repr([marked.outputs, marked.verdicts, marked.repairs, marked.troubles])


def test_there_is_no_second_run_unless_it_could_help(work, monkeypatch):
    monkeypatch.setattr(second_run, "attempt_from", None)
    work.edit("quiz-answer", "quiz = 'a'")
    work.edit("error-answer", "error = ...")
    assert lost(work.mark()) == ["error", "quiz"]


def test_the_second_run_is_no_second_guess_at_a_choice(work):
    work.add("fit", "houses = houses.head(1)")
    work.edit("quiz-answer", "quiz = 'a' if len(houses) == 1 else 'b'")
    assert lost(work.mark()) == ["quiz"]


def test_one_clock_covers_every_run(work):
    work.add("quiz", "while True: pass")
    clock = Clock(Limits(cell_seconds=1, notebook_seconds=1.5))
    while clock.allowance():
        work.mark(clock=clock)
    assert clock.rang and clock.read() < 5
    assert work.mark(clock=clock).score == 0


@pytest.mark.parametrize(
    "line", ["files = !ls", "test.to_csv('../test.csv')", "test.to_csv('C:/Users/me/test.csv')"]
)
def test_what_only_the_grader_cannot_do_costs_nothing(work, line):
    work.edit("error-answer", f"{line}\n{ERROR}")
    work.edit("quiz-answer", "quiz = 'a'")
    marked = work.mark()
    assert (lost(marked), marked.troubles) == (["quiz"], [])


def test_if_it_does_cost_marks_it_needs_attention(work):
    work.edit("error-answer", f"files = !ls\nfiles[0]\n{ERROR}")
    assert "`ls` was not run" in work.mark().troubles[0]


@settings(max_examples=6)
@given(st.data())
def test_exactly_the_slips_are_lost(sample_master, sample_key, workers, data):
    work, typed = Work(sample_master, sample_key, workers), typed_answers_of(sample_master)
    slips = data.draw(st.sets(st.sampled_from([e.name for e in sample_key.checked]), min_size=1))
    for name in slips:
        work.edit(f"{name}-answer", data.draw(st.sampled_from([*typed[name].mistakes, "1 / 0"])))
    assert set(lost(work.mark())) == slips
