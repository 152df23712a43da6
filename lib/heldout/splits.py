"""Ways to hold rows out. Every piece keeps the row labels of the table it came from."""

from collections.abc import Iterator
from datetime import date
from numbers import Integral, Real

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Split = tuple[pd.DataFrame, pd.DataFrame]
Positions = NDArray[np.intp]


def shuffle(data: pd.DataFrame, seed: int = 1) -> pd.DataFrame:
    """Put the rows in a random order, the same for a given seed on every computer.

    >>> shuffle(pd.DataFrame({"x": range(5)}), seed=1).index.tolist()
    [2, 4, 0, 3, 1]
    """
    return data.iloc[random_order(len(data), seed)]


def random_split(data: pd.DataFrame, train: float = 0.8, seed: int = 1) -> Split:
    """Shuffle the rows, then cut them in two: the share `train` to fit on, the rest to test on.

    >>> train, test = random_split(pd.DataFrame({"x": range(5)}), train=0.8, seed=1)
    >>> train.index.tolist(), test.index.tolist()
    ([2, 4, 0, 3], [1])
    """
    cut = training_size(len(data), train)
    shuffled = shuffle(data, seed)
    return shuffled.iloc[:cut], shuffled.iloc[cut:]


def time_split(data: pd.DataFrame, column: str, at: str | date | float) -> Split:
    """Train on the rows before `at`; test on the rows from `at` onwards.

    >>> days = pd.DataFrame({"Date": pd.date_range("2015-05-29", "2015-06-02")})
    >>> train, test = time_split(days, "Date", at="2015-06-01")
    >>> len(train), len(test)
    (3, 2)
    """
    times = data[column]
    if missing := times.isna().sum():
        raise ValueError(f"{column!r} is missing in {missing} rows. Drop or fill them first.")
    if pd.api.types.is_datetime64_any_dtype(times):
        before = times < _as_timestamp(at, times)
    elif not pd.api.types.is_numeric_dtype(times):
        raise TypeError(
            f"{column!r} holds {times.dtype} values, which may not sort by time. "
            "Convert it with pd.to_datetime first."
        )
    elif isinstance(at, Real):
        before = times < at
    else:
        raise TypeError(f"{column!r} holds numbers, so `at` must be a number, not {at!r}.")
    if before.all() or not before.any():
        raise ValueError(
            f"Splitting at {at} leaves one side empty: "
            f"{column!r} runs from {times.min()} to {times.max()}."
        )
    return data[before], data[~before]


def kfold(data: pd.DataFrame, k: int = 10, seed: int = 1) -> Iterator[Split]:
    """Yield `k` pairs of (train, test), in which every row is tested exactly once.

    >>> [test.index.tolist() for train, test in kfold(pd.DataFrame({"x": range(5)}), k=2)]
    [[0, 1, 2], [3, 4]]
    """
    folds = fold_labels(len(data), k, seed)
    return ((data[folds != fold], data[folds == fold]) for fold in range(k))


def fold_labels(rows: int, k: int, seed: int) -> Positions:
    """Deal the shuffled rows into folds 0 to k - 1, like cards."""
    if not isinstance(k, Integral) or not 2 <= k <= rows:
        raise ValueError(f"The number of folds must be a whole number from 2 to {rows}, not {k!r}.")
    labels = np.empty(rows, dtype=np.intp)
    labels[random_order(rows, seed)] = np.arange(rows) % k
    return labels


def random_order(rows: int, seed: int) -> Positions:
    """Give each row a random number, and sort the row positions by it."""
    if not isinstance(seed, Integral) or seed < 0:
        raise ValueError(f"The seed must be a whole number, 0 or more, not {seed!r}.")
    # NumPy promises never to change PCG64's raw stream. It does not promise that of `permutation`.
    return np.argsort(np.random.PCG64(seed).random_raw(rows), kind="stable")


def training_size(rows: int, train: float) -> int:
    """How many of the rows make up the share `train`."""
    if not 0 < train < 1:
        raise ValueError(f"`train` is a share between 0 and 1, such as 0.8, not {train!r}.")
    size = round(train * rows)
    if not 0 < size < rows:
        raise ValueError(f"With {rows} rows, train={train} leaves one side empty.")
    return size


def _as_timestamp(at: str | date | float, times: pd.Series) -> pd.Timestamp:
    if isinstance(at, Real):
        raise TypeError(f"{times.name!r} holds dates, so `at` must be one, such as '2015-06-01'.")
    try:
        # Only year-first dates: 01/06/2015 is January to some readers and June to others.
        moment = pd.to_datetime(at, format="ISO8601")
    except ValueError:
        raise ValueError(f"Write `at` as year-month-day, like '2015-06-01', not {at!r}.") from None
    return moment if moment.tz else moment.tz_localize(times.dt.tz)
