import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import heldout as ho
from heldout import poly

CUBIC = pd.DataFrame({"x": range(8)}).eval("y = x**3 - 4 * x")
NEW = pd.DataFrame({"x": [10, np.nan, -1]})


def test_the_columns_are_those_of_r():
    # R: poly(1:5, 2)
    expected = np.column_stack([[-2, -1, 0, 1, 2] / np.sqrt(10), [2, -1, -2, -1, 2] / np.sqrt(14)])
    assert_allclose(poly(range(1, 6), 2), expected, atol=1e-15)


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(0, 999), st.integers(1, 21), st.integers(-12, 12))
def test_the_columns_are_orthonormal_at_any_scale(seed, degree, power):
    columns = poly((2000 + np.random.default_rng(seed).random(200)) * 10.0**power, degree)
    assert_allclose(columns.T @ columns, np.eye(degree), atol=1e-9)
    assert_allclose(columns.sum(axis=0), 0, atol=1e-9)


@pytest.mark.parametrize("term", ["poly(x, 3)", "poly(x, degree=3, raw=True)"])
def test_new_rows_get_the_training_rows_polynomials(engine, term):
    assert_allclose(smf.ols(f"y ~ {term}", CUBIC).fit().predict(NEW), [960, np.nan, 3])


def test_our_estimators_take_it_too(engine):
    noisy = CUBIC.assign(y=CUBIC["y"] + [0.01, -0.01] * 4)
    chosen = ho.step("y ~ poly(x, 3)", noisy)
    assert_allclose(chosen.predict(NEW), [960, np.nan, 3], rtol=0.02)
    assert_allclose(chosen.fit.predict(NEW), chosen.predict(NEW))


def test_a_call_that_patsy_would_not_remember_is_refused():
    with pytest.raises(Exception, match="from heldout import poly"):
        smf.ols("y ~ ho.poly(x, 3)", CUBIC)


def test_too_high_a_degree_is_explained():
    with pytest.raises(ValueError, match=r"needs 9 different values.*have 8"):
        poly(CUBIC["x"], 8)
