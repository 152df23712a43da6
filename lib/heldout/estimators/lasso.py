"""The LASSO with its penalty chosen by cross-validation, as in R's `cv.glmnet`."""

from functools import cached_property
from numbers import Real
from typing import Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from heldout._numerics.arrays import Mask
from heldout._numerics.design import Design, build_design, describe_rows
from heldout._numerics.lasso_search import PenaltySearch
from heldout.splits import fold_labels

Penalty = Literal["min", "1se"] | float


class LassoResult:
    """What `lasso_cv` returns.

    `lambda_min` is the penalty with the least cross-validated error, and `lambda_1se` the
    largest whose error is within one standard error of that. `path` has a row for each penalty,
    largest first: its error, and how many slopes are not zero.
    """

    def __init__(self, formula: str, design: Design, search: PenaltySearch) -> None:
        self.formula, self.nobs, self.dropped = formula, len(design.y), design.dropped
        self._encoder, self._names, self._search = design.encoder, design.columns, search
        mse, se = search.errors()
        # Errors that differ only by rounding are tied, and the larger penalty wins.
        best = np.argmax(mse <= mse.min() * (1 + 1e-10))
        self.lambda_min = float(search.grid[best])
        self.lambda_1se = float(search.grid[np.argmax(mse <= mse[best] + se[best])])
        nonzero = np.count_nonzero(search.path, axis=1)
        self.path = pd.DataFrame(
            {"penalty": search.grid, "cv_mse": mse, "cv_se": se, "nonzero": nonzero}
        )

    @cached_property
    def coefs(self) -> pd.DataFrame:
        """The coefficients, with one row per penalty and one column per term."""
        penalties = pd.Index(self._search.grid, name="penalty")
        rows = [self._search.coefficients(penalty) for penalty in penalties]
        return pd.DataFrame(np.array(rows), index=penalties, columns=self._names)

    def coef(self, penalty: Penalty = "min") -> "pd.Series[float]":
        """The coefficients, in the data's own units, at "min", "1se" or any number."""
        if isinstance(penalty, str) and penalty in ("min", "1se"):
            penalty = self.lambda_min if penalty == "min" else self.lambda_1se
        if not isinstance(penalty, Real) or not float(penalty) >= 0:
            raise ValueError(f'penalty must be "min", "1se" or a number from 0, not {penalty!r}.')
        return pd.Series(self._search.coefficients(float(penalty)), index=self._names)

    def predict(self, data: pd.DataFrame, penalty: Penalty = "min") -> "pd.Series[float]":
        """The prediction for each row; NaN where an input is missing."""
        coefficients = self.coef(penalty).to_numpy()
        return pd.Series(self._encoder.matrix(data) @ coefficients, index=data.index)

    def __repr__(self) -> str:
        lines = [
            f"LASSO: {self.formula}",
            f"{describe_rows(self.nobs, self.dropped)}; {len(self._search.fold_sizes):,} folds",
        ]
        for name, penalty in [("lambda_min", self.lambda_min), ("lambda_1se", self.lambda_1se)]:
            slopes = self.coef(penalty).iloc[1:]
            kept = f"{np.count_nonzero(slopes):,} of {len(slopes):,}"
            lines.append(f"{name} = {penalty:.4g} keeps {kept} slopes")
        return "\n".join(lines)


def lasso_cv(
    formula: str, data: pd.DataFrame, folds: int | ArrayLike = 10, seed: int = 1
) -> LassoResult:
    """Fit the LASSO at up to 100 penalties, and compare them by cross-validation.

    It minimises RSS / 2n + penalty × the sum of the absolute slopes, on inputs standardised
    inside each fold; the intercept is free. `folds` is a number, for the folds of
    `kfold(data, folds, seed)`, or one label per row.

    >>> import heldout as ho
    >>> lasso = lasso_cv("price ~ livingArea + bathrooms + age + sewer", ho.datasets.saratoga())
    >>> lasso.lambda_1se > lasso.lambda_min
    True
    >>> lasso.coef(30_000).round(1).loc[lambda coef: coef != 0].to_dict()
    {'Intercept': ..., 'livingArea': 64.7}
    """
    design = build_design(formula, data, allow_empty_levels=True)
    if design.columns[:1] != ["Intercept"]:
        raise ValueError(
            "The LASSO always fits an intercept. Remove the 0 or - 1 from the formula."
        )
    search = PenaltySearch(design.x[:, 1:], design.y, _fold_numbers(folds, data, design.rows, seed))
    return LassoResult(formula, design, search)


def _fold_numbers(
    folds: int | ArrayLike, data: pd.DataFrame, complete: Mask, seed: int
) -> NDArray[np.intp]:
    """The fold of each complete row, counting from 0."""
    if np.ndim(folds) == 0:
        labels = fold_labels(len(data), folds, seed)  # type: ignore[arg-type]
    elif np.shape(folds) != (len(data),):
        raise ValueError(f"folds has {np.size(folds):,} labels for {len(data):,} rows.")
    elif isinstance(folds, pd.Series) and not folds.index.equals(data.index):
        raise ValueError("folds is a Series whose row labels differ from the data's.")
    else:
        labels = np.asarray(folds)
    numbers, names = pd.factorize(labels[complete])
    if (numbers < 0).any():
        raise ValueError(f"folds has no label for {(numbers < 0).sum():,} rows.")
    if len(names) < 2:
        raise ValueError("Cross-validation needs at least two folds, but all rows are in one.")
    return numbers
