import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

import heldout as ho

numbers = st.floats(1, 1e6)


@given(st.lists(st.tuples(numbers, numbers), min_size=1, max_size=30))
def test_agreement_with_scikit_learn(pairs):
    actual, predicted = np.transpose(pairs)
    squared = metrics.mean_squared_error(actual, predicted)
    relative = metrics.root_mean_squared_error(actual / actual, predicted / actual)
    assert ho.sse(actual, predicted) == pytest.approx(squared * len(pairs))
    assert ho.mse(actual, predicted) == pytest.approx(squared)
    assert ho.rmse(actual, predicted) == pytest.approx(squared**0.5)
    assert ho.mae(actual, predicted) == pytest.approx(
        metrics.mean_absolute_error(actual, predicted)
    )
    assert ho.rmspe(actual, predicted) == pytest.approx(relative)


@pytest.mark.parametrize("dtype", ["uint8", "Int64", "Float32", "category", object])
def test_every_numeric_type_gives_the_same_answer(dtype):
    assert ho.sse(pd.Series([0, 200], dtype=dtype), pd.Series([100, 0], dtype=dtype)) == 50_000


def test_one_number_predicts_every_row():
    assert ho.mae(pd.Series([1, 5]), np.float64(2)) == 2


@pytest.mark.parametrize("metric", [ho.sse, ho.mse, ho.rmse, ho.mae, ho.rmspe])
@pytest.mark.parametrize(
    ("predicted", "message"),
    [
        ([1], "2 values but `predicted` has 1"),
        ([], "empty"),
        ([1, np.nan], "missing in 1 of 2"),
        (pd.Series([1, None], dtype="Int64"), "missing in 1 of 2"),
        ([1, -np.inf], "infinite"),
        (np.ones((2, 1)), "one-dimensional"),
        (pd.DataFrame({"y": [1, 2]}), "one-dimensional"),
        (pd.Series([1, 2], index=[5, 6]), "row labels"),
        (pd.Series([1, 2], index=[1, 0]), "row labels"),
        (["1", "2"], "must hold numbers"),
    ],
)
def test_values_that_do_not_pair_up_are_refused(metric, predicted, message):
    with pytest.raises((ValueError, TypeError), match=message):
        metric(pd.Series([1, 2]), predicted)


def test_rmspe_refuses_a_zero_actual():
    with pytest.raises(ValueError, match="zero in 1 of 2"):
        ho.rmspe([0, 1], [1, 1])
