"""Orthogonal polynomials for formulas, as R's `poly` makes them."""

import traceback
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


def poly(x: ArrayLike, degree: int = 1, raw: bool = False, **engine: Any) -> Any:
    """Columns that span `x`, `x**2`, ... `x**degree`, all of length 1 and uncorrelated.

    In a formula, the columns are learned from the training rows, and new rows get the same
    polynomials. `raw=True` gives the plain powers, as decimals.

    >>> import pandas as pd
    >>> import statsmodels.formula.api as smf
    >>> from heldout import poly
    >>> squares = pd.DataFrame({"x": [1, 2, 3, 4], "y": [1, 4, 9, 16]})
    >>> fit = smf.ols("y ~ poly(x, 2)", squares).fit()
    >>> round(fit.predict(pd.DataFrame({"x": [10]})).item())
    100
    """
    if engine:  # formulaic is asking, and will use its own poly to predict
        from formulaic.transforms import poly as formulaic_poly

        return formulaic_poly(_numbers(x), degree, raw, **engine)
    if _inside_patsy():
        raise ValueError(
            "In a formula, write poly(...) by its bare name, after `from heldout import poly`. "
            "Called in any other way, it would forget the training rows and predict wrongly."
        )
    basis = _Basis()
    basis.memorize_chunk(x, degree, raw)
    return basis.transform(x, degree, raw)


class _Basis:
    """The recurrence that makes each polynomial from those before. patsy calls these methods."""

    centre: float
    constant: float
    steps: NDArray[np.float64]

    def memorize_chunk(self, x: ArrayLike, degree: int = 1, raw: bool = False) -> None:
        if not isinstance(degree, Integral) or degree < 0:
            raise ValueError(f"The degree of poly is a whole number, not {degree!r}.")
        if raw:
            return
        values = _numbers(x)
        values = values[~np.isnan(values)]
        if degree >= (distinct := len(np.unique(values))):
            raise ValueError(
                f"A polynomial of degree {degree} needs {degree + 1} different values, "
                f"and these rows have {distinct}."
            )
        self.centre, self.constant = values.mean(), len(values) ** -0.5
        # Column k holds the parts of x times polynomial k that lie along polynomials 0 to k + 1.
        self.steps = np.zeros((degree + 1, degree))
        columns = np.full((degree + 1, len(values)), self.constant)
        for k in range(degree):
            rest = (values - self.centre) * columns[k]
            for _ in range(2):  # the second pass removes the first one's rounding error
                parts = columns[: k + 1] @ rest
                rest -= parts @ columns[: k + 1]
                self.steps[: k + 1, k] += parts
            self.steps[k + 1, k] = np.linalg.norm(rest)
            columns[k + 1] = rest / self.steps[k + 1, k]

    def memorize_finish(self) -> None:
        pass

    def transform(self, x: ArrayLike, degree: int = 1, raw: bool = False) -> NDArray[np.float64]:
        values = _numbers(x)
        if raw:
            return values[:, None] ** np.arange(1, degree + 1)
        columns = np.full((degree + 1, len(values)), self.constant)
        for k in range(degree):
            rest = (values - self.centre) * columns[k] - self.steps[: k + 1, k] @ columns[: k + 1]
            columns[k + 1] = rest / self.steps[k + 1, k]
        return columns[1:].T


def _numbers(x: ArrayLike) -> NDArray[np.float64]:
    values = np.atleast_1d(np.asarray(x, dtype=float))
    if values.ndim != 1 or np.isinf(values).any():
        raise ValueError("poly takes one column of finite numbers.")
    return values


def _inside_patsy() -> bool:
    modules = (frame.f_globals.get("__name__") for frame, _ in traceback.walk_stack(None))
    return "patsy.eval" in modules


# How patsy and formulaic each recognise a function that learns from the training rows.
vars(poly).update(
    __patsy_stateful_transform__=_Basis,
    __is_stateful_transform__=True,
    get_required_variables=lambda *args, **kwargs: (),
)
