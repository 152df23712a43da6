"""Figures of a model's coefficients."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.container import ErrorbarContainer
from matplotlib.patheffects import AbstractPathEffect
from matplotlib.transforms import Affine2D

from heldout.plots.canvas import GUIDE, PALETTE, axes_or_new, mark_penalties
from heldout.tables import extract_coef, tidy

SERIES_GAP_POINTS = 5


class _Nudge(AbstractPathEffect):
    """Draws an artist a few points aside. Its data stay exact for whoever reads them back."""

    def __init__(self, shift: np.ndarray) -> None:
        super().__init__()
        self.shift = shift

    def draw_path(
        self, renderer: Any, gc: Any, tpath: Any, affine: Any, rgbFace: Any = None
    ) -> None:
        aside = Affine2D().translate(*renderer.points_to_pixels(1) * self.shift)
        renderer.draw_path(gc, tpath, affine + aside, rgbFace)


def _set_side_by_side(ax: Axes, direction: tuple[int, int]) -> None:
    """Spread overlaid series evenly about their levels, so that no whisker hides another."""
    series = [drawn for drawn in ax.containers if isinstance(drawn, ErrorbarContainer)]
    if len(series) < 2:
        return
    for number, drawn in enumerate(series):
        points = SERIES_GAP_POINTS * (number - (len(series) - 1) / 2)
        for artist in drawn.get_children():
            artist.set_path_effects([_Nudge(points * np.array(direction))])


def coefficients(
    fit: Any,
    variable: str | None = None,
    *,
    percent: bool = False,
    sort: bool = False,
    baseline: bool = False,
    label: str | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Coefficients with their 95% intervals: all but the intercept, or those of one variable.

    `fit` may also be a table from `tidy` or `extract_coef`. Numeric levels, such as years, run
    along the x-axis; names run down the y-axis. `percent=True` turns effects on a log response
    into percentages. To compare models, draw each on the same `ax` with a `label`: they are
    set side by side.

    >>> import heldout as ho, statsmodels.formula.api as smf
    >>> fit = smf.ols("price ~ livingArea + fuel", ho.datasets.saratoga()).fit()
    >>> coefficients(fit, "fuel").get_ylabel()
    'fuel'
    """
    if variable is not None:
        table = extract_coef(fit, variable, baseline=baseline)
    else:
        table = fit if isinstance(fit, pd.DataFrame) else tidy(fit)
    if sort:
        table = table.sort_values("estimate", ascending=False)
    key = "level" if "level" in table else "term"
    table = table[table[key] != "Intercept"]
    names, effects = table[key], table[["estimate", "conf_low", "conf_high"]].to_numpy().T
    estimate, low, high = 100 * np.expm1(effects) if percent else effects
    whiskers = [estimate - low, high - estimate]
    name_label = variable or key.capitalize()
    effect_label = f"{'Effect (%)' if percent else 'Coefficient'}, with its confidence interval"

    own_figure, ax = ax is None, axes_or_new(ax)
    style: dict[str, Any] = {"fmt": "o", "elinewidth": 1.5, "label": label}
    if pd.api.types.is_numeric_dtype(names) and not sort:
        ax.errorbar(names, estimate, yerr=whiskers, **style)
        _set_side_by_side(ax, (1, 0))
        ax.axhline(0, **GUIDE)
        ax.locator_params(axis="x", integer=True)
        ax.set(xlabel=name_label, ylabel=effect_label)
    else:
        ax.errorbar(estimate, names.astype(str).tolist(), xerr=whiskers, **style)
        _set_side_by_side(ax, (0, -1))
        ax.axvline(0, **GUIDE)
        ax.set(xlabel=effect_label, ylabel=name_label, ylim=(len(ax.get_yticks()) - 0.5, -0.5))
        if own_figure:
            ax.figure.set(figheight=np.clip(1.2 + 0.2 * len(names), 2.4, 30))
    if label:
        ax.legend()
    return ax


def lasso_path(lasso: Any, *, labels: int = 6, ax: Axes | None = None) -> Axes:
    """Each coefficient of a `lasso_cv` result against the penalty.

    The first `labels` terms to enter the model are coloured and named; the rest are grey.

    >>> import heldout as ho
    >>> lasso = ho.lasso_cv("price ~ livingArea + age + fuel", ho.datasets.saratoga())
    >>> lasso_path(lasso).get_xscale()
    'log'
    """
    ax = axes_or_new(ax)
    coefs = lasso.coefs.set_axis(lasso.path["penalty"]).sort_index(ascending=False)
    coefs = coefs.drop(columns="Intercept", errors="ignore")
    active = coefs.loc[:, coefs.any()]
    named = active.columns[np.argsort(active.ne(0).to_numpy().argmax(0), kind="stable")][:labels]
    for number, term in enumerate(named):
        ax.plot(active[term], color=PALETTE[number % len(PALETTE)], label=term, zorder=3)
    if len(named) < active.shape[1]:
        ax.plot(active.drop(columns=named), color="0.75", linewidth=0.7)
    mark_penalties(lasso, ax)
    ax.set(ylabel="Coefficient")
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1), fontsize="small")
    return ax
