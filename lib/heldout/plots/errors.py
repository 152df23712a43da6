"""Figures of how far a model's predictions miss."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import LogFormatter
from numpy.typing import ArrayLike

from heldout.fits import read_fit
from heldout.metrics import Vector, paired
from heldout.plots.canvas import GUIDE, TEST, TRAIN, axes_or_new, mark_penalties


def actual_vs_predicted(
    actual: ArrayLike, predicted: ArrayLike, *, color: str = TEST, ax: Axes | None = None
) -> Axes:
    """Actual values (y) against predictions (x), with the line on which they would be equal.

    >>> actual_vs_predicted(pd.Series([1, 2, 4], name="price"), [1, 3, 3]).get_ylabel()
    'Actual price'
    """
    truth, guess = paired(actual, predicted)
    ax = axes_or_new(ax)
    _scatter(guess, truth, color, ax)
    ends = [min(truth.min(), guess.min()), max(truth.max(), guess.max())]
    ax.plot(ends, ends, **GUIDE, label="Perfect prediction")
    ax.set(xlabel=f"Predicted {_name(actual)}", ylabel=f"Actual {_name(actual)}")
    ax.legend(loc="upper left")
    return ax


def residuals(
    actual: Any, predicted: ArrayLike | None = None, *, color: str = TRAIN, ax: Axes | None = None
) -> Axes:
    """Residuals against predictions. Pass (actual, predicted), or a fit for its training rows.

    >>> residuals([1, 2, 4], [1, 3, 3]).get_ylabel()
    'Residual (actual − predicted)'
    """
    if predicted is None:
        actual, predicted = read_fit(actual).training_rows()
    truth, guess = paired(actual, predicted)
    ax = axes_or_new(ax)
    _scatter(guess, truth - guess, color, ax)
    ax.axhline(0, **GUIDE)
    ax.set(xlabel=f"Predicted {_name(actual)}", ylabel="Residual (actual − predicted)")
    return ax


def error_curves(
    errors: pd.DataFrame,
    x: str = "model",
    *,
    train: str = "train_rmse",
    test: str = "test_rmse",
    ylabel: str | None = None,
    log: bool = False,
    ax: Axes | None = None,
) -> Axes:
    """Training and test error against the column `x`, averaging rows that share a value of it.

    The defaults suit the table from `repeated_holdout`. `x` may also name the table's index.

    >>> errors = pd.DataFrame({"degree": [1, 2], "train_rmse": [5, 3], "test_rmse": [6, 7]})
    >>> error_curves(errors, "degree").get_ylabel()
    'RMSE'
    """
    columns = [*errors.columns, *filter(None, errors.index.names)]
    for argument, column in {"x": x, "train": train, "test": test}.items():
        if column not in columns:
            raise ValueError(f"There is no column {column!r}. Set {argument}= to one of {columns}.")
    groups = errors.groupby(x, sort=False, observed=True)[[train, test]]
    means = groups.mean().where(groups.count().eq(groups.size(), axis=0))  # a gap stays a gap
    ax = axes_or_new(ax)
    if pd.api.types.is_numeric_dtype(means.index):
        means = means.sort_index()
        ax.locator_params(axis="x", integer=True)
    else:
        means.index = means.index.astype(str)
    ax.plot(means.index, means[train], "o--", color=TRAIN, label="Training")
    ax.plot(means.index, means[test], "s-", color=TEST, label="Test")
    ylabel = ylabel or (test.removeprefix("test_").upper() if test.startswith("test_") else "Error")
    if log:
        ax.set_yscale("log")
        ax.yaxis.set_major_formatter(_PlainLogLabels())
        ax.yaxis.set_minor_formatter(_PlainLogLabels(minor_thresholds=(2, 0.5)))
    ax.set(xlabel=x[:1].upper() + x[1:], ylabel=ylabel + (" (log scale)" if log else ""))
    ax.legend()
    return ax


def cv_curve(lasso: Any, *, ax: Axes | None = None) -> Axes:
    """The cross-validated error of a `lasso_cv` result, give or take one standard error.

    >>> import heldout as ho
    >>> lasso = ho.lasso_cv("price ~ livingArea + age + fuel", ho.datasets.saratoga())
    >>> cv_curve(lasso).get_ylabel()
    'Cross-validated MSE'
    """
    ax = axes_or_new(ax)
    penalty, error, margin = (lasso.path[column] for column in ("penalty", "cv_mse", "cv_se"))
    ax.plot(penalty, error, color=TEST, label="Mean over folds")
    band = (error - margin, error + margin)
    ax.fill_between(penalty, *band, color=TEST, alpha=0.2, linewidth=0, label="± 1 standard error")
    mark_penalties(lasso, ax)
    ax.set(ylabel="Cross-validated MSE")
    ax.legend()
    return ax


class _PlainLogLabels(LogFormatter):
    """Labels the ticks that matplotlib would, but as 62000 instead of a power of ten."""

    def __call__(self, x: float, pos: int | None = None) -> str:
        return f"{x:.9g}" if super().__call__(x, pos) else ""


def _scatter(x: Vector, y: Vector, color: str, ax: Axes) -> None:
    # The more points there are, the fainter each is, so that dense regions keep their shape.
    alpha = float(np.clip(12 / np.sqrt(len(x)), 0.08, 0.8))
    ax.scatter(x, y, s=14, color=color, alpha=alpha, linewidths=0)
    ax.locator_params(axis="x", nbins=6)


def _name(values: object) -> str:
    return str(getattr(values, "name", None) or "value")
