"""How far predictions fall from the truth. Each metric takes (actual, predicted).

`predicted` may be a single number, which is then the prediction for every row.
"""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

Vector = NDArray[np.float64]


def sse(actual: ArrayLike, predicted: ArrayLike) -> float:
    """The sum of squared errors.

    >>> sse([10, 20], [11, 27])
    50.0
    """
    actual, predicted = paired(actual, predicted)
    return float(np.sum((actual - predicted) ** 2))


def mse(actual: ArrayLike, predicted: ArrayLike) -> float:
    """The mean squared error.

    >>> mse([10, 20], [11, 27])
    25.0
    """
    actual, predicted = paired(actual, predicted)
    return float(np.mean((actual - predicted) ** 2))


def rmse(actual: ArrayLike, predicted: ArrayLike) -> float:
    """The root mean squared error, in the units of the target.

    >>> rmse([10, 20], [11, 27])
    5.0
    """
    return float(np.sqrt(mse(actual, predicted)))


def mae(actual: ArrayLike, predicted: ArrayLike) -> float:
    """The mean absolute error, in the units of the target.

    >>> mae([10, 20], [11, 27])
    4.0
    """
    actual, predicted = paired(actual, predicted)
    return float(np.mean(np.abs(actual - predicted)))


def rmspe(actual: ArrayLike, predicted: ArrayLike) -> float:
    """The root mean squared percentage error, as a fraction: 0.25 means 25%.

    >>> rmspe([100, 200], [125, 150])
    0.25
    """
    actual, predicted = paired(actual, predicted)
    if zeros := np.sum(actual == 0):
        raise ValueError(
            f"`actual` is zero in {zeros} of {len(actual)} rows, and an error cannot be a "
            "percentage of zero. Leave those rows out, or use rmse."
        )
    return float(np.sqrt(np.mean(((actual - predicted) / actual) ** 2)))


def paired(actual: ArrayLike, predicted: ArrayLike) -> tuple[Vector, Vector]:
    """Both arguments as arrays, once it is clear that they describe the same rows."""
    truth, guess = _numbers(actual, "actual"), _numbers(predicted, "predicted")
    if np.ndim(predicted) == 0:
        guess = np.full_like(truth, guess[0])
    if len(truth) != len(guess):
        raise ValueError(
            f"`actual` has {len(truth)} values but `predicted` has {len(guess)}. "
            "Is one from the training rows and the other from the test rows?"
        )
    if (
        isinstance(actual, pd.Series)
        and isinstance(predicted, pd.Series)
        and not actual.index.equals(predicted.index)
    ):
        raise ValueError(
            "`actual` and `predicted` have different row labels, or the same in another order. "
            "Take both from the same table, or pass `.to_numpy()` to pair them by position."
        )
    return truth, guess


def _numbers(values: ArrayLike, name: str) -> Vector:
    if np.ndim(values) > 1:
        raise ValueError(
            f"`{name}` has shape {np.shape(values)} but must be one-dimensional, or every value "
            "is compared with every other. Write data['y'], not data[['y']], or use .ravel()."
        )
    column = pd.Series(np.atleast_1d(values))
    if column.empty:
        raise ValueError(f"`{name}` is empty.")
    if missing := column.isna().sum():
        raise ValueError(
            f"`{name}` is missing in {missing} of {len(column)} rows. "
            "Drop or fill those rows first, so that all models are scored on the same ones."
        )
    if not pd.api.types.is_numeric_dtype(column.infer_objects()):
        raise TypeError(f"`{name}` must hold numbers, not {type(column.iloc[0]).__name__} values.")
    numbers = column.to_numpy(dtype=float)
    if infinite := np.isinf(numbers).sum():
        raise ValueError(f"`{name}` is infinite in {infinite} rows. Did you take the log of zero?")
    return numbers
