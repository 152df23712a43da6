"""Least squares for a design in which many columns are redundant."""

from typing import Any

import numpy as np
from statsmodels.regression.linear_model import OLS, OLSResults, RegressionResultsWrapper


def fit_redundant(model: Any) -> Any:
    """Fit a rank-deficient `smf.ols` model, with the same result on every machine.

    Like `model.fit()`, it picks the smallest of the coefficients that fit equally well. But
    `fit` can mistake rounding error for information, and then returns huge coefficients.

    >>> import pandas as pd
    >>> import statsmodels.formula.api as smf
    >>> rows = pd.DataFrame({"y": [2, 4, 6], "x": [1, 2, 3], "copy": [1, 2, 3]})
    >>> fit_redundant(smf.ols("y ~ 0 + x + copy", rows)).params.round(6).tolist()
    [1.0, 1.0]
    """
    if not isinstance(model, OLS):
        raise TypeError("fit_redundant takes smf.ols(formula, data), without .fit().")
    inverse = np.linalg.pinv(model.exog, rtol=max(model.exog.shape) * np.finfo(float).eps)
    model.rank = round(np.sum(inverse * model.exog.T))
    return RegressionResultsWrapper(OLSResults(model, inverse @ model.endog, inverse @ inverse.T))
