"""Comparing models over many random splits, because one split can crown the wrong model."""

import re
from collections.abc import Callable, Mapping
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from heldout._numerics.arrays import Floats, Mask
from heldout._numerics.callers import caller_namespace
from heldout._numerics.design import build_design
from heldout._numerics.least_squares import smallest_solution
from heldout._numerics.threads import one_thread
from heldout._progress import counted
from heldout.metrics import rmse
from heldout.splits import Positions, random_order, training_size

Fitter = Callable[[pd.DataFrame], Any]

# Functions whose value for one row does not depend on the other rows, unlike poly or mean.
_ROW_BY_ROW = {"C", "I", "Treatment", "abs", "cos", "exp", "log", "log10", "log1p", "sin", "sqrt"}


def repeated_holdout(
    models: Mapping[Any, str | Fitter],
    data: pd.DataFrame,
    repeats: int = 10,
    seed: int = 1,
    *,
    train: float = 0.8,
    target: str | None = None,
) -> pd.DataFrame:
    """Split, fit every model and score it, `repeats` times. All models share each split.

    A model is a formula, fitted by least squares, or a fitter: a function that takes the
    training rows and returns something with a `.predict(rows)` method. The splits are those of
    `random_split` with `seed`, `seed + 1` and so on. Errors are on the scale of the formula's
    left side; if a fitter's result has no formula, name the column it predicts as `target`.

    >>> import heldout as ho
    >>> models = {"mean": "price ~ 1", "area": "price ~ livingArea"}
    >>> errors = repeated_holdout(models, ho.datasets.saratoga(), repeats=20)
    >>> errors.columns.tolist()
    ['repeat', 'model', 'train_rmse', 'test_rmse']
    >>> errors.groupby("model")["test_rmse"].mean().idxmin()
    'area'
    """
    if not isinstance(models, Mapping) or not models:
        raise TypeError('Give each model a name, as in {"small": "price ~ livingArea"}.')
    if not isinstance(repeats, Integral) or repeats < 1:
        raise ValueError(f"`repeats` must be a whole number, 1 or more, not {repeats!r}.")
    cut = training_size(len(data), train)
    response = _Response(data, target)
    formulas = {}
    for name, model in models.items():
        if isinstance(model, str):
            formulas[name] = _LeastSquares(model, data)
            response.check(model, formulas[name].y)
        elif not callable(model):
            raise TypeError(
                f"Model {name!r} must be a formula, or a function that fits a model to the "
                f"training rows. A {type(model).__name__} cannot be refitted on each split."
            )
    # A row that one formula cannot use is left out for all, or the errors would not compare.
    usable = np.ones(len(data), dtype=bool)
    for formula in formulas.values():
        usable &= formula.rows

    scores = []
    for repeat in counted(repeats):
        order = random_order(len(data), seed + repeat)
        fit_on, test_on = (rows[usable[rows]] for rows in (order[:cut], order[cut:]))
        for name, model in models.items():
            try:
                if isinstance(model, str):
                    predictions = formulas[name].predictions(fit_on, test_on)
                else:
                    fit = model(data.iloc[fit_on])
                    response.check_fit(fit)
                    predictions = fit.predict(data.iloc[fit_on]), fit.predict(data.iloc[test_on])
                errors = map(response.rmse, (fit_on, test_on), predictions)
                scores.append((repeat + 1, name, *errors))
            except Exception as error:
                error.add_note(f"This was model {name!r}, on the split with seed {seed + repeat}.")
                raise
    return pd.DataFrame(scores, columns=["repeat", "model", "train_rmse", "test_rmse"])


class _LeastSquares:
    """A formula, encoded once so that most splits only need to pick rows and solve."""

    def __init__(self, formula: str, data: pd.DataFrame) -> None:
        self.formula, self.data, self.namespace = formula, data, caller_namespace(formula)
        design = build_design(formula, data, self.namespace)
        self.rows = design.rows
        self.x, self.y = _in_place(design.x, self.rows), _in_place(design.y, self.rows)
        spec = design.encoder.spec
        self.row_by_row = set(re.findall(r"(\w+)[(\[]", str(spec.formula))) <= _ROW_BY_ROW
        # For each categorical input, a code per row for the values it is computed from.
        sources = [
            data.columns.intersection(list(spec.factor_variables[f])) for f in spec.factor_contrasts
        ]
        self.level_codes = [
            data.groupby(list(s), observed=True).ngroup().to_numpy() for s in sources if len(s)
        ]

    @one_thread()
    def predictions(self, train: Positions, test: Positions) -> tuple[Floats, Floats]:
        levels_seen = all(np.isin(codes[test], codes[train]).all() for codes in self.level_codes)
        if self.row_by_row and levels_seen:
            x_train, x_test = self.x[train], self.x[test]
        else:
            # Encoding afresh keeps the test rows out of the fit, and names any unseen level.
            design = build_design(self.formula, self.data.iloc[train], self.namespace)
            x_train, x_test = design.x, design.encoder.matrix(self.data.iloc[test])
        coefficients = smallest_solution(x_train, self.y[train])[0]
        return x_train @ coefficients, x_test @ coefficients


class _Response:
    """The values to predict, which must be the same for every model."""

    def __init__(self, data: pd.DataFrame, target: str | None) -> None:
        self.data = data
        self.known: dict[str, pd.Series] = {} if target is None else {target: data[target]}

    def check(self, formula: str, values: Floats | None = None) -> None:
        name = formula.partition("~")[0].strip()
        if name in self.known:
            return
        if values is None:
            values = _LeastSquares(f"{name} ~ 1", self.data).y
        self.known[name] = pd.Series(values, self.data.index)
        first = next(iter(self.known))
        if np.any(abs(self.known[first] - values) > 1e-9 * abs(values)):
            raise ValueError(f"Errors in {first} and errors in {name} cannot be compared.")

    def check_fit(self, fit: Any) -> None:
        if not hasattr(fit, "predict"):
            raise TypeError(f"A fitter must return a model with .predict, not {fit!r}.")
        if hasattr(fit, "exog") and hasattr(fit, "fit"):
            raise TypeError("The fitter returned a model that is not fitted yet. Add .fit().")
        formula = getattr(fit, "formula", None) or getattr(getattr(fit, "model", 0), "formula", 0)
        if isinstance(formula, str):
            self.check(formula)
        elif not self.known:
            raise ValueError('Name the column that the fitter predicts, as in target="price".')

    def rmse(self, rows: Positions, predicted: Any) -> float:
        return rmse(next(iter(self.known.values())).iloc[rows], predicted)


def _in_place(values: Floats, rows: Mask) -> Floats:
    """Put values back at their rows' positions, with NaN for the rows that were dropped."""
    full = np.full((len(rows), *values.shape[1:]), np.nan)
    full[rows] = values
    return full
