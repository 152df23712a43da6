import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import heldout as ho


@given(st.integers(0, 2**32))
def test_a_redundant_column_changes_no_prediction_or_interval(seed):
    rows = pd.DataFrame(np.random.default_rng(seed).normal(size=(30, 3)), columns=["y", "a", "b"])
    redundant = ho.fit_redundant(smf.ols("y ~ a + b + I(a / 3 + b)", rows))
    plain = smf.ols("y ~ a + b", rows).fit()
    assert redundant.df_resid == plain.df_resid
    pd.testing.assert_frame_equal(
        redundant.get_prediction(rows).summary_frame(), plain.get_prediction(rows).summary_frame()
    )


def test_a_fitted_model_is_refused():
    with pytest.raises(TypeError, match="without"):
        ho.fit_redundant(smf.ols("price ~ age", ho.datasets.saratoga()).fit())


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.integers(0, 2**32), st.integers(3, 30))
def test_it_is_the_smallest_solution_and_fits_at_any_scale(seed, rows):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, 6)) @ random.integers(-1, 2, size=(6, 10))
    y = random.normal(size=rows)
    smallest = np.linalg.pinv(x, rtol=1e-10) @ y
    assert_allclose(ho.fit_redundant(sm.OLS(y, x)).params, smallest, atol=1e-8)
    scaled = sm.OLS(y, x * 10.0 ** random.integers(-15, 16, size=10))
    assert_allclose(ho.fit_redundant(scaled).fittedvalues, x @ smallest, atol=1e-6)


def test_the_result_does_all_that_a_plain_fit_does():
    model, houses = "price ~ age + fuel", ho.datasets.saratoga()
    ours, plain = ho.fit_redundant(smf.ols(model, houses)), smf.ols(model, houses).fit()
    assert str(ours.summary().tables[1]) == str(plain.summary().tables[1])
    assert_allclose(ours.HC3_se, plain.HC3_se)
    assert_allclose(ours.get_influence().hat_matrix_diag, plain.get_influence().hat_matrix_diag)
