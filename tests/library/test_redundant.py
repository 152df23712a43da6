import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from hypothesis import given
from hypothesis import strategies as st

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
