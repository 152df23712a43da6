"""Slips that nobody listed are named from the change to the solution that gives them."""

import ast
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st

import heldout as ho
from answers.answer_kit import declared, verdict_on
from heldout_grader.answers.key import Key
from heldout_grader.answers.slips import gist
from heldout_grader.answers.wording import SLIP_WORDING
from heldout_grader.authoring.as_printed import as_printed
from heldout_grader.authoring.slips.edits import edits_of
from heldout_grader.authoring.slips.trying import derive

HOUSES = ho.datasets.saratoga().head(400)
LESSON = {"np": np, "pd": pd, "ho": ho, "smf": smf, "houses": HOUSES}
LESSON["train"], LESSON["test"] = ho.random_split(HOUSES, seed=1)
LESSON["my_train"], LESSON["my_test"] = ho.random_split(HOUSES, seed=2)
LESSON["fit"] = smf.ols("np.log(price) ~ livingArea", LESSON["train"]).fit()

SOLUTION = """
usual = np.exp(np.log(my_train[my_train["age"] >= 10]["price"]).mean())
answer = ho.rmse(my_test["price"], usual)
"""


def run(code):
    exec(code, namespace := dict(LESSON))
    return namespace


def with_slips(kind, solution, **options):
    question = replace(declared(kind, run(solution)["answer"], **options), solution=solution)
    return replace(question, slips=derive(LESSON, Key("", "", "", [question]).to_bytes()))


@pytest.fixture(scope="module")
def question():
    leaky = lambda: run(SOLUTION.replace("my_train", "houses"))["answer"]  # noqa: E731
    return with_slips(
        "number", SOLUTION, mistakes={"That has seen the test rows.": leaky}, digits=7
    )


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("my_train", "train", "`train` in place of `my_train`"),
        ("my_t", "t", "`train` and `test` in place of `my_train` and `my_test`"),
        ("ho.rmse", "ho.mae", "`mae` in place of `rmse`"),
        ("np.log", "np.log10", "`log10` in place of `log`"),
        ("np.exp", "", "leaving out `exp`"),
        (">=", ">", "`>` at a step that needs `>=`"),
        ('[my_train["age"] >= 10]', "", "keeping every row"),
        ('"age"', '"rooms"', "`rooms` in place of `age`"),
        ("my_train", "houses", "That has seen the test rows."),
    ],
)
def test_a_slip_is_named_by_its_change(question, old, new, words):
    verdict = verdict_on(question, run(SOLUTION.replace(old, new))["answer"])
    assert verdict.score == 0 and words in verdict.message


def test_a_number_that_is_only_near_a_slip_is_not_blamed_on_it(question):
    for slip in question.slips:
        assert "you would get" in verdict_on(question, slip["gist"][0]).message
    for value in np.random.default_rng(1).uniform(0.9, 1.1, 200) * question.reference["number"]:
        assert "you would get" not in verdict_on(question, float(round(value, -2) + 0.5)).message


def test_deriving_is_repeatable_and_leaves_the_lesson_as_it_was():
    solution = 'houses["rate"] = houses["price"] / houses["rooms"]\nanswer = houses["rate"].max()'
    question = replace(
        declared("number", (HOUSES["price"] / HOUSES["rooms"]).max()), solution=solution
    )
    packed, names = Key("", "", "", [question]).to_bytes(), set(LESSON)
    assert derive(LESSON, packed) == derive(LESSON, packed) != []
    assert set(LESSON) == names and "rate" not in HOUSES and LESSON["houses"] is HOUSES


def test_a_slip_inside_a_function_is_named():
    solution = "def answer(misses, cap):\n    return np.minimum(np.abs(misses), cap).mean()"
    calls = [(np.array([-3.5, 1.0, 9.0]), 4), (np.array([2.0, -8.0]), 5)]
    question = with_slips("function", solution, calls=calls)
    assert (
        "leaving out `abs`"
        in verdict_on(question, lambda m, cap: np.minimum(m, cap).mean()).message
    )
    assert (
        "whatever `cap` is"
        in verdict_on(question, lambda m, cap: abs(m).clip(max=4).mean()).message
    )


def test_every_change_can_be_worded():
    for edit in edits_of(ast.parse(SOLUTION), run(SOLUTION), set(LESSON)):
        code, *details = edit.words
        assert SLIP_WORDING[code].count("{}") == len(details)


@settings(max_examples=30, derandomize=True)
@given(st.lists(st.integers(-1000, 1000), min_size=1, max_size=60), st.data())
def test_a_gist_is_short_and_shows_a_change_in_any_one_number(numbers, data):
    changed = list(numbers)
    changed[data.draw(st.integers(0, len(numbers) - 1))] += 1
    assert len(gist(numbers)) <= 12 and gist(changed) != gist(numbers)


@pytest.mark.parametrize(
    "solution",
    [
        'answer = np.exp(fit.params["Intercept"] + 2000 * fit.params["livingArea"])',
        'answer = np.exp(fit.predict(pd.DataFrame({"livingArea": [2000]}))).item()',
        'mine = smf.ols("np.log(price) ~ livingArea", train).fit().params\n'
        "answer = np.exp(mine @ [1, 2000])",
    ],
)
def test_an_answer_worked_from_the_printed_coefficients_is_right(solution):
    namespace = run(solution)
    question = declared("number", namespace["answer"])
    intercept, slope = (float(row[1].data) for row in LESSON["fit"].summary().tables[1][1:])
    by_hand = np.exp(intercept + 2000 * slope)
    assert verdict_on(question, by_hand).status == "wrong"
    lenient = replace(question, accepted=as_printed(question, solution, namespace))
    assert verdict_on(lenient, by_hand).status == "right"
    assert verdict_on(lenient, (by_hand + namespace["answer"]) / 2).status == "wrong"
    assert LESSON["fit"].params["livingArea"] != slope
    listed = declared("number", namespace["answer"], mistakes={"Rounded.": lambda: by_hand})
    assert as_printed(listed, solution, namespace) == []
