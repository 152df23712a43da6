"""The colours and guide lines that the figures share."""

from typing import Any

import matplotlib as mpl
import matplotlib.pyplot as plt
from matplotlib.axes import Axes

from heldout.settings import STYLE

_style = mpl.rc_params_from_file(STYLE, use_default_template=False)
PALETTE: list[str] = _style["axes.prop_cycle"].by_key()["color"]
TRAIN, TEST = PALETTE[:2]
GUIDE: dict[str, Any] = {"color": "0.25", "linewidth": 1, "linestyle": "--"}


def axes_or_new(ax: Axes | None) -> Axes:
    return plt.subplots()[1] if ax is None else ax


def mark_penalties(lasso: Any, ax: Axes) -> None:
    """Put the penalty on a log x-axis, with a line at each of the two usual choices."""
    ax.set(xscale="log", xlabel="Penalty λ (log scale)")
    ax.axvline(lasso.lambda_min, **GUIDE, label="lambda_min")
    ax.axvline(lasso.lambda_1se, color=GUIDE["color"], linestyle=":", label="lambda_1se")
