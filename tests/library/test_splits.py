import datetime

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import heldout as ho

seeds = st.integers(0, 2**32)
DAYS = pd.DataFrame({"Date": pd.date_range("2015-05-29", periods=5), "n": range(5)})


def table(rows):
    return pd.DataFrame({"id": range(rows)}, index=[f"row{n // 2}" for n in range(rows)])


@given(st.integers(10, 200), st.floats(0.1, 0.9), seeds)
def test_a_split_is_the_shuffle_cut_in_two(rows, share, seed):
    data = table(rows)
    train, test = ho.random_split(data, share, seed)
    both = pd.concat([train, test])
    assert abs(len(train) - share * rows) <= 0.5
    assert both.equals(ho.shuffle(data, seed))
    assert both.sort_values("id").equals(data)


@given(st.integers(10, 60), st.integers(2, 10), seeds)
def test_folds_are_even_and_test_each_row_once(rows, k, seed):
    data = table(rows)
    folds = list(ho.kfold(data, k, seed))
    sizes = [len(test) for _, test in folds]
    assert len(sizes) == k and max(sizes) - min(sizes) <= 1
    for pieces in [*folds, [test for _, test in folds]]:
        assert pd.concat(pieces).sort_values("id").equals(data)


@pytest.mark.parametrize(
    ("seed", "first"), [(1, [1329, 458, 1337, 323, 622]), (2**32, [1347, 7, 1370, 1575, 720])]
)
def test_the_rows_for_a_seed_never_change(seed, first):
    assert ho.shuffle(table(1728), seed)["id"].head().tolist() == first


@pytest.mark.parametrize("zone", [None, "Europe/Berlin"])
@pytest.mark.parametrize("at", ["2015-06-01", datetime.date(2015, 6, 1), pd.Timestamp(2015, 6, 1)])
def test_the_cut_date_is_tested_on(at, zone):
    days = DAYS.assign(Date=DAYS["Date"].dt.tz_localize(zone))[::-1]
    train, test = ho.time_split(days, "Date", at=at)
    assert (train.index.tolist(), test.index.tolist()) == ([2, 1, 0], [4, 3])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ho.random_split(DAYS, train=80), "between 0 and 1"),
        (lambda: ho.random_split(DAYS, train=0.99), "one side empty"),
        (lambda: ho.random_split(DAYS, seed=None), "seed"),
        (lambda: ho.shuffle(DAYS, seed=-1), "seed"),
        (lambda: ho.kfold(DAYS, k=6), "from 2 to 5"),
        (lambda: ho.time_split(DAYS, "Date", at="2016-01-01"), "one side empty"),
        (lambda: ho.time_split(DAYS, "Date", at="01/06/2015"), "year-month-day"),
        (lambda: ho.time_split(DAYS, "Date", at=2015), "holds dates"),
        (lambda: ho.time_split(DAYS, "n", at="2015-06-01"), "holds numbers"),
        (lambda: ho.time_split(DAYS.astype(str), "Date", at="2015-06-01"), "to_datetime"),
        (lambda: ho.time_split(DAYS.shift(), "Date", at="2015-06-01"), "missing in 1"),
    ],
)
def test_bad_input_is_explained(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()
