"""Calls that no message shows, made from the author's by bending their numbers.

Raising each measurement to one power keeps order, ties, signs, zeros and ones, so a call stays
within what its function was asked to handle.
"""

from typing import Any

import numpy as np
import pandas as pd

from heldout_grader.answers import arguments
from heldout_grader.answers.kind import Plain

# Smaller or denser whole numbers are codes, counts of things, seeds or dates.
LEAST_MEASURE = 50
LEAST_SPACING = 3


def _is_measured(values: Any) -> bool:
    if values.dtype.kind not in "iuf" or not (distinct := np.unique(values.dropna())).size:
        return False
    if (distinct % 1).any():
        return True
    spread = len(distinct) == 1 or np.ptp(distinct) >= LEAST_SPACING * (len(distinct) - 1)
    return bool(spread and np.abs(distinct).max() >= LEAST_MEASURE)


def _bent(value: Any, power: float) -> Any:
    if isinstance(value, pd.DataFrame):
        return pd.DataFrame({name: _bent(value[name], power) for name in value}, index=value.index)
    if isinstance(value, pd.Series):
        if not _is_measured(value):
            return value
        bent: Any = np.sign(value) * value.abs() ** power
        return bent if (value.dropna() % 1).any() else bent.round().astype(value.dtype)
    if isinstance(value, np.ndarray):
        return (
            _bent(pd.Series(value.ravel()), power).to_numpy(value.dtype, True).reshape(value.shape)
        )
    if isinstance(value, list) and all(type(item) in {int, float} for item in value):
        return _bent(pd.Series(value), power).tolist()
    # A lone whole number is usually a setting.
    return _bent([value], power)[0] if isinstance(value, float) else value


def arguments_of(call: Plain, recipe: Plain) -> tuple[Any, ...]:
    """`recipe` has a `power`, and may `drop` some last rows of each table and array."""
    given = [_bent(each, recipe["power"]) for each in arguments.decode(call["arguments"])]
    if drop := recipe.get("drop"):
        tables = pd.DataFrame | pd.Series | np.ndarray
        given = [each[:-drop].copy() if isinstance(each, tables) else each for each in given]
    return tuple(given)
