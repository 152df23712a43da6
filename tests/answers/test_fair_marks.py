"""Right answers in unexpected spellings get their marks, and imitations of answers do not."""

from types import SimpleNamespace

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st

import heldout as ho
from answers.answer_kit import declared, judge_of, refused, verdict_on
from heldout_grader.answers import arguments, unseen_calls
from heldout_grader.answers.judge import for_grading
from heldout_grader.authoring.soundness import unsound

HOUSES = ho.datasets.saratoga().head(300)
CURVE = smf.ols("price ~ age + I(age**2)", HOUSES).fit()
CALLS = [
    (np.array([50.0, 60.0, 76.0]), np.array([54.0, 59.0, 70.0])),
    (np.array([1.0, 2.0, 4.0, 9.0]), np.array([8.0, 3.0, 5.0, 2.0])),
]


def relative_miss(actual, predicted):
    return np.mean(np.abs(1 - predicted / actual))


def test_a_lookup_on_the_length_of_the_arguments_earns_nothing():
    by_length = {len(call[0]): relative_miss(*call) for call in CALLS}
    verdict = judge_of("function", relative_miss, calls=CALLS)(lambda a, p: by_length[len(a)])
    assert refused(verdict, "from its arguments")


def test_grading_makes_calls_that_no_check_has_made():
    question, seen = declared("function", relative_miss, calls=CALLS), {}
    verdict_on(question, lambda *call: seen.setdefault(repr(call), relative_miss(*call)))
    assert verdict_on(question, lambda *call: seen[repr(call)]).status == "right"
    graded = for_grading(question, "secret")
    assert refused(verdict_on(graded, lambda *call: seen[repr(call)]), "from its arguments")
    assert verdict_on(graded, relative_miss).status == "right"


def test_a_function_of_text_is_tried_on_fewer_rows():
    colours = pd.Series(["red", "blue", "red", "green"])
    verdict = judge_of("function", lambda s: s.str.len(), calls=[(colours,)])
    assert refused(verdict(lambda s: [3, 4, 3, 5]), "from its arguments")
    assert verdict(lambda s: list(map(len, s))).status == "right"


@settings(max_examples=30, derandomize=True)
@given(st.lists(st.integers(-(10**6), 10**6), min_size=1), st.sampled_from([1, 0.25]))
def test_an_unseen_call_keeps_order_ties_signs_and_types(values, unit):
    column = pd.Series(values) * unit
    (bent,) = unseen_calls.arguments_of({"arguments": arguments.encode((column,))}, {"power": 1.07})
    assert bent.dtype == column.dtype
    assert bent.rank().equals(column.rank()) and np.sign(bent).equals(np.sign(column))


def test_a_model_of_ones_own_must_predict_from_its_rows():
    question = declared("model", CURVE)
    fixed = question.reference["predictions"][0]
    assert refused(
        verdict_on(question, SimpleNamespace(predict=lambda rows: fixed)), "not a fitted"
    )
    boast = SimpleNamespace(predict=lambda rows: 1 / 0, fittedvalues=CURVE.fittedvalues)
    assert refused(verdict_on(question, boast), "could not predict")
    own = SimpleNamespace(predict=lambda rows: np.polyval(CURVE.params[::-1], rows["age"]))
    assert verdict_on(question, own).status == "right"


def test_numpys_polynomials_are_models():
    verdict, x, y = judge_of("model", CURVE), HOUSES["age"], HOUSES["price"]
    assert verdict(np.poly1d(np.polyfit(x, y, 2))).status == "right"
    assert verdict(np.polynomial.Polynomial.fit(x, y, 2)).status == "right"
    assert refused(verdict(np.poly1d(np.polyfit(x, y, 3))), "4 parameters")
    assert refused(verdict(np.poly1d(np.polyfit(x[9:], y[9:], 2))), "predictions")


def test_named_columns_stand_for_numbered_ones():
    verdict = judge_of("table", CURVE.conf_int())
    named = CURVE.conf_int().set_axis(["lower", "upper"], axis=1)
    assert verdict(named).status == "right"
    assert verdict(named.assign(upper=0.0)).status == "wrong"


@pytest.mark.parametrize("count", [4, 24])
def test_years_may_be_text_in_a_pandas_line_plot(count):
    years = pd.Index(range(1989, 1989 + count), name="year")
    effects = pd.Series(np.random.default_rng(1).normal(size=count), years)
    verdict = judge_of("figure", effects.plot(ax=plt.subplots()[1]))
    assert verdict(effects.rename(str).plot()).status == "right"
    assert verdict(effects.rename(lambda year: str(year + 9)).plot()).status == "wrong"


def test_a_fitted_line_may_be_drawn_with_axline_or_over_a_shorter_range():
    x, y = HOUSES["livingArea"].round(-1), HOUSES["price"]
    slope, intercept = np.polyfit(x, y, 1)

    def points():
        ax = plt.subplots()[1]
        ax.scatter(x, y)
        ax.set(xlabel="Floor area", ylabel="Price")
        return ax

    def line_through(inputs):
        return points().plot(inputs, intercept + slope * inputs)[0].axes

    verdict = judge_of("figure", line_through(np.sort(x)))
    assert verdict(line_through(np.array([x.min(), 0.8 * x.max()]))).status == "right"
    assert verdict(points().axline((0, intercept), slope=slope).axes).status == "right"
    assert verdict(points().axline((0, intercept), slope=1.2 * slope).axes).status == "wrong"
    assert verdict(points().axline((0, intercept), slope=0).axes).status == "wrong"


def test_an_also_that_differs_from_the_solution_is_accepted():
    verdict = judge_of("number", 2.345, also=[lambda: 2.71828])
    assert [verdict(x).status for x in (2.345, 2.72, 2.5)] == ["right", "right", "wrong"]
    with pytest.raises(ValueError, match="`also` number 1"):
        declared("number", 2.345, also=[lambda: "text"])


def test_a_choice_may_be_true_or_false():
    verdict = judge_of("choice", False, wrong={True: "It only fits better."})
    assert {verdict(x).status for x in (False, np.False_, "false")} == {"right"}
    assert verdict(True).message == "It only fits better."
    assert refused(verdict("a"), "`True` or `False`")


def test_a_mistake_that_rounds_to_the_answer_is_a_fault_until_more_digits_are_asked_for():
    mistakes = {"Leaky.": lambda: 132.04}
    assert "`digits=4`" in next(unsound(declared("number", 132.31, mistakes=mistakes)))
    question = declared("number", 132.31, mistakes=mistakes, digits=4)
    assert not list(unsound(question))
    assert verdict_on(question, 132.3).status == "right"
    assert verdict_on(declared("number", 132.31, digits=4), 132).message.endswith(
        "four significant digits."
    )


def test_a_function_may_return_a_number_for_one_call_and_an_array_for_another():
    verdict = judge_of("function", np.expm1, calls=[(0.4,), (np.array([-0.5, 0.15]),)])
    assert verdict(lambda x: np.exp(x) - 1).status == "right"
