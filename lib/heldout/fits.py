"""One adapter for each kind of fitted model, so that tables and figures need know none of them."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd


class Fit(ABC):
    """What the library reads from a fitted model."""

    def __init__(self, result: Any) -> None:
        self.result = result
        self.estimates, self.std_errors = pd.Series(result.params), pd.Series(result.bse)
        self.nobs, self.df_resid = int(result.nobs), result.df_resid

    @abstractmethod
    def response(self) -> str:
        """The left side of the formula."""

    @abstractmethod
    def degrees(self) -> float:
        """The degrees of freedom of a coefficient's t test; infinite for a z test."""

    @abstractmethod
    def dropped(self) -> int:
        """How many rows were left out for missing values."""

    @abstractmethod
    def squared_errors(self) -> float:
        """The training rows' sum of squared errors, unweighted and in the response's units."""

    @abstractmethod
    def levels(self) -> Mapping[str, Sequence[Any]]:
        """The levels of each categorical input, under its name in the formula."""

    def training_rows(self) -> tuple["pd.Series[float]", "pd.Series[float]"]:
        """The actual and the predicted response."""
        raise TypeError("For this kind of model, pass the actual and the predicted values.")

    def figure(self, name: str) -> float:
        """A figure such as `aic`, or NaN if this kind of model does not have it."""
        return float(getattr(self.result, name, np.nan))


class _Statsmodels(Fit):
    def response(self) -> str:
        return str(self.result.model.endog_names)

    def degrees(self) -> float:
        if not getattr(self.result, "use_t", True):
            return np.inf
        return float(getattr(self.result, "df_resid_inference", self.df_resid))

    def dropped(self) -> int:
        return len(getattr(self.result.model.data, "missing_row_idx", []))

    def squared_errors(self) -> float:
        return float(np.sum(self._residuals() ** 2))

    def levels(self) -> Mapping[str, Sequence[Any]]:
        spec = getattr(self.result.model.data, "model_spec", None)
        if spec is None:
            raise ValueError("Only a fit made from a formula records its baseline level.")
        if hasattr(spec, "factor_infos"):  # patsy's; the other engine is formulaic
            infos = spec.factor_infos.items()
            return {factor.name(): info.categories for factor, info in infos if info.categories}
        return {str(factor): coding.levels for factor, coding in spec.factor_contrasts.items()}

    def training_rows(self) -> tuple["pd.Series[float]", "pd.Series[float]"]:
        actual = pd.Series(self.result.model.endog, name=self.response())
        return actual, actual - self._residuals()

    def _residuals(self) -> Any:
        # A logit's `fittedvalues`, and a weighted fit's `ssr`, are on other scales.
        name = "resid_response" if hasattr(self.result, "resid_response") else "resid"
        return np.asarray(getattr(self.result, name, np.nan))


class _FixedEffects(Fit):
    def response(self) -> str:
        return str(self.result.formula.partition("~")[0].strip())

    def degrees(self) -> float:
        return float(self.result.df_resid_inference)

    def dropped(self) -> int:
        return int(self.result.dropped)

    def squared_errors(self) -> float:
        return float(self.result.ssr)

    def levels(self) -> Mapping[str, Sequence[Any]]:
        return dict(self.result._encoder.levels)


def read_fit(fit: Any) -> Fit:
    """The adapter for a statsmodels fit, or for the result of `step` or `fixed_effects`."""
    if hasattr(fit, "bse"):
        return _Statsmodels(fit) if hasattr(fit, "model") else _FixedEffects(fit)
    if hasattr(fit, "trace") and hasattr(fit, "formula"):
        return _Statsmodels(fit.fit)
    if hasattr(fit, "lambda_min"):
        raise TypeError("LASSO coefficients have no standard errors. Read them with .coef().")
    if hasattr(fit, "exog"):
        raise TypeError("This model is not fitted yet. Add .fit().")
    raise TypeError(f"Expected a fitted model, not a {type(fit).__name__}.")
