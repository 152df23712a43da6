"""A fitted model as plain tables, with the same columns every time."""

import re
from typing import Any

import numpy as np
import pandas as pd

from heldout.fits import read_fit


def tidy(fit: Any, confidence: float = 0.95) -> pd.DataFrame:
    """One row per coefficient, with its standard error, test and confidence interval.

    >>> import heldout as ho, statsmodels.formula.api as smf
    >>> fit = smf.ols("price ~ livingArea", ho.datasets.saratoga()).fit()
    >>> tidy(fit).round(1)
             term  estimate  std_error  statistic  p_value  conf_low  conf_high
    0   Intercept   13439.4     4992.4        2.7      0.0    3647.7    23231.1
    1  livingArea     113.1        2.7       42.2      0.0     107.9      118.4
    """
    if not 0 < confidence < 1:
        raise ValueError(f"`confidence` is a share such as 0.95, not {confidence!r}.")
    from scipy import stats  # slow to import, and only needed here

    fit = read_fit(fit)
    estimate, std_error = fit.estimates, fit.std_errors
    statistic = estimate / std_error
    reference = stats.t(fit.degrees())
    margin = reference.isf((1 - confidence) / 2) * std_error
    columns = {
        "estimate": estimate,
        "std_error": std_error,
        "statistic": statistic,
        "p_value": 2 * reference.sf(statistic.abs()),
        "conf_low": estimate - margin,
        "conf_high": estimate + margin,
    }
    return pd.DataFrame(columns).rename_axis("term").reset_index()


def glance(fit: Any) -> pd.DataFrame:
    """One row about the whole fit. Every figure in it describes the training rows.

    `dropped` counts the rows left out for missing values, and `rank` the coefficients that the
    data can determine. `sigma` and `rmse` are in the response's units and ignore any weights.
    A figure that this kind of model does not have is NaN.

    >>> import heldout as ho, statsmodels.formula.api as smf
    >>> fit = smf.ols("price ~ livingArea", ho.datasets.saratoga()).fit()
    >>> glance(fit)[["nobs", "dropped", "rank", "r_squared"]].round(3)
       nobs  dropped  rank  r_squared
    0  1728        0     2      0.507
    """
    fit = read_fit(fit)
    row = {
        "nobs": fit.nobs,
        "dropped": fit.dropped(),
        "rank": fit.nobs - round(fit.df_resid),
        "r_squared": fit.figure("rsquared"),
        "adj_r_squared": fit.figure("rsquared_adj"),
        "sigma": np.sqrt(np.divide(fit.squared_errors(), fit.df_resid)),
        "rmse": np.sqrt(fit.squared_errors() / fit.nobs),
        "aic": fit.figure("aic"),
        "bic": fit.figure("bic"),
    }
    return pd.DataFrame([row])


def extract_coef(fit: Any, variable: str, *, baseline: bool = False) -> pd.DataFrame:
    """The main effects of one variable: its `level`, then the columns of `tidy`.

    `fit` may also be a table from `tidy`. Levels that are all numbers, such as years, come back
    as numbers. `baseline=True` adds the level that the others are measured from, at zero.

    >>> import heldout as ho, statsmodels.formula.api as smf
    >>> fit = smf.ols("price ~ livingArea * fuel", ho.datasets.saratoga()).fit()
    >>> extract_coef(fit, "fuel")[["level", "term"]]
          level              term
    0  electric  fuel[T.electric]
    1       oil       fuel[T.oil]
    """
    table = fit if isinstance(fit, pd.DataFrame) else tidy(fit)
    if "term" not in table:
        raise ValueError("This table has no `term` column. Pass a fit, or the result of tidy(fit).")
    levels = [level_in(str(term), variable) for term in table["term"]]
    rows = table.assign(level=pd.Series(levels, table.index)).dropna(subset="level")
    if rows.empty:
        names = dict.fromkeys(str(term).partition("[")[0] for term in table["term"])
        known = ", ".join(name for name in names if ":" not in name)
        raise ValueError(f"The model has no main effect of {variable!r}. It has: {known}.")
    if baseline:
        rows = _with_baseline(rows, fit)
    rows = rows[["level", *rows.columns.drop("level")]].reset_index(drop=True)
    if rows["level"].str.fullmatch(r"-?(0|[1-9]\d*)(\.\d+)?").all():
        rows["level"] = pd.to_numeric(rows["level"])
    return rows


def level_in(term: str, variable: str) -> str | None:
    """The level of `variable` that a coefficient belongs to, if it is a main effect of it.

    >>> level_in("C(age)[T.<= 2]", "age"), level_in("age_band[T.old]", "age")
    ('<= 2', None)
    """
    spellings = (variable, f"Q({variable!r})")
    if term in spellings:
        return variable
    name = f"(?:{'|'.join(map(re.escape, spellings))})"
    factor = rf"(?:{name}|C\(`?{name}`?(?:,.*?)?\))"
    match = re.fullmatch(rf"{factor}\[(?:T\.)?(?P<level>.*)\]", term, flags=re.DOTALL)
    return match["level"] if match and "]:" not in term else None


def _with_baseline(rows: pd.DataFrame, fit: Any) -> pd.DataFrame:
    if isinstance(fit, pd.DataFrame):
        raise ValueError("A table does not record its baseline level. Pass the fit itself.")
    for factor, known in read_fit(fit).levels().items():
        if rows["term"].str.startswith(f"{factor}[T.").all():
            levels = pd.Index(map(str, known), name="level")
            complete = rows.set_index("level").reindex(levels)
            complete.loc[~levels.isin(rows["level"]), ["estimate", "conf_low", "conf_high"]] = 0.0
            return complete.reset_index()
    return rows
