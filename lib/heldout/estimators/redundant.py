"""Least squares for a design in which many columns are redundant."""

from typing import Any

from statsmodels.regression.linear_model import OLS, OLSResults, RegressionResultsWrapper

from heldout._numerics.least_squares import smallest_solution
from heldout._numerics.threads import one_thread


@one_thread()
def fit_redundant(model: Any) -> Any:
    """Fit a rank-deficient `smf.ols` model, with the same result on every machine.

    Like `model.fit()`, it picks the smallest of the coefficients that fit equally well. But
    `fit` can mistake rounding error for information, and then returns huge coefficients. It
    can also lose an input beside a far larger one. This fit is right at any scale.

    >>> import pandas as pd
    >>> import statsmodels.formula.api as smf
    >>> rows = pd.DataFrame({"y": [2, 4, 6], "x": [1, 2, 3], "copy": [1, 2, 3]})
    >>> fit_redundant(smf.ols("y ~ 0 + x + copy", rows)).params.round(6).tolist()
    [1.0, 1.0]
    """
    if not isinstance(model, OLS):
        raise TypeError("fit_redundant takes smf.ols(formula, data), without .fit().")
    coefficients, root = smallest_solution(model.exog, model.endog)
    # What `model.fit()` records, and the result's methods read.
    model.rank = root.shape[1]
    model.df_model, model.df_resid = float(model.rank - model.k_constant), model.nobs - model.rank
    model.pinv_wexog, model.normalized_cov_params = root @ (model.exog @ root).T, root @ root.T
    return RegressionResultsWrapper(OLSResults(model, coefficients, model.normalized_cov_params))
