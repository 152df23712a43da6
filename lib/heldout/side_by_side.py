"""Several regressions in one table."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from heldout.fits import read_fit
from heldout.tables import glance, level_in, tidy


def regression_table(
    fits: Mapping[Any, Any] | Iterable[Any], *, hide: str | Iterable[str] = (), digits: int = 4
) -> pd.DataFrame:
    """One column per fit and one row per term, as text: "estimate (standard error)".

    Pass a list of fits, or a dictionary to name the columns. `hide` names variables whose many
    levels should shrink to one row. Numbers keep at least `digits` significant digits.

    >>> import heldout as ho, statsmodels.formula.api as smf
    >>> houses = ho.datasets.saratoga()
    >>> small = smf.ols("price ~ livingArea", houses).fit()
    >>> large = smf.ols("price ~ livingArea + fuel", houses).fit()
    >>> regression_table({"small": small, "large": large}, hide="fuel")
                        small          large
    Intercept    13439 (4992)    ...
    livingArea  113.1 (2.682)    ...
    fuel                            included
    Response            price          price
    Rows                1,728          1,728
    R²                 0.5075         0.5...
    Residual SD         69105          6...
    """
    if not isinstance(fits, Mapping):
        listed = fits if isinstance(fits, Iterable) else [fits]
        fits = {f"({number})": fit for number, fit in enumerate(listed, start=1)}
    if not fits:
        raise ValueError("There are no fits to show.")
    hidden = [hide] if isinstance(hide, str) else list(hide)
    body = pd.concat({n: _coefficients(fit, hidden, digits) for n, fit in fits.items()}, axis=1)
    if unknown := [variable for variable in hidden if variable not in body.index]:
        raise ValueError(f"Cannot hide {unknown[0]!r}: none of the fits has that variable.")
    footer = pd.concat({name: _summary(fit, digits) for name, fit in fits.items()}, axis=1)
    table: pd.DataFrame = pd.concat([body, footer])
    return table.fillna("")


def _coefficients(fit: Any, hidden: list[str], digits: int) -> pd.Series:
    cells = {}
    for term, estimate, error in tidy(fit)[["term", "estimate", "std_error"]].to_numpy():
        if owners := [name for name in hidden if level_in(str(term), name) is not None]:
            cells[owners[0]] = "included"
        else:
            cells[term] = f"{_rounded(estimate, digits)} ({_rounded(error, digits)})"
    return pd.Series(cells)


def _summary(fit: Any, digits: int) -> pd.Series:
    overall = glance(fit).iloc[0]
    return pd.Series(
        {
            "Response": read_fit(fit).response(),
            "Rows": f"{overall['nobs']:,.0f}",
            "R²": _rounded(overall["r_squared"], digits),
            "Residual SD": _rounded(overall["sigma"], digits),
        }
    )


def _rounded(value: float, digits: int) -> str:
    if pd.isna(value):
        return ""
    return f"{value:.0f}" if abs(value) >= 10 ** (digits - 1) else f"{value:#.{digits}g}"
