"""The figures that recur in the course. Each takes `ax=` and returns the Axes it drew on."""

from heldout.plots.canvas import PALETTE, TEST, TRAIN
from heldout.plots.effects import coefficients, lasso_path
from heldout.plots.errors import actual_vs_predicted, cv_curve, error_curves, residuals
from heldout.plots.sliders import slider

__all__ = [
    "PALETTE",
    "TEST",
    "TRAIN",
    "actual_vs_predicted",
    "coefficients",
    "cv_curve",
    "error_curves",
    "lasso_path",
    "residuals",
    "slider",
]
