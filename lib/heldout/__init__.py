"""Helpers for the Held Out course.

>>> import heldout as ho
>>> ho.rmse([3, 5], [2, 6])
1.0

Each name is imported on first use, so that `import heldout` itself is instant.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from heldout.settings import setup

if TYPE_CHECKING:
    from heldout import datasets, plots
    from heldout.formulas import all_but
    from heldout.holdout import repeated_holdout
    from heldout.lasso import lasso_cv
    from heldout.metrics import mae, mse, rmse, rmspe, sse
    from heldout.polynomials import poly
    from heldout.redundant import fit_redundant
    from heldout.side_by_side import regression_table
    from heldout.splits import kfold, random_split, shuffle, time_split
    from heldout.stepwise import step
    from heldout.tables import extract_coef, glance, tidy
    from heldout.within import fixed_effects

__all__ = [
    "all_but",
    "datasets",
    "extract_coef",
    "fit_redundant",
    "fixed_effects",
    "glance",
    "kfold",
    "lasso_cv",
    "mae",
    "mse",
    "plots",
    "poly",
    "random_split",
    "regression_table",
    "repeated_holdout",
    "rmse",
    "rmspe",
    "setup",
    "shuffle",
    "sse",
    "step",
    "tidy",
    "time_split",
]

_SUBMODULES = ["datasets", "plots"]
_FUNCTIONS_BY_MODULE = {
    "formulas": ["all_but"],
    "holdout": ["repeated_holdout"],
    "lasso": ["lasso_cv"],
    "metrics": ["mae", "mse", "rmse", "rmspe", "sse"],
    "polynomials": ["poly"],
    "redundant": ["fit_redundant"],
    "side_by_side": ["regression_table"],
    "splits": ["kfold", "random_split", "shuffle", "time_split"],
    "stepwise": ["step"],
    "tables": ["extract_coef", "glance", "tidy"],
    "within": ["fixed_effects"],
}

# Hidden from type checkers, which would otherwise accept any misspelt name.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name in _SUBMODULES:
            return import_module(f"heldout.{name}")
        for module, functions in _FUNCTIONS_BY_MODULE.items():
            if name in functions:
                return getattr(import_module(f"heldout.{module}"), name)
        raise AttributeError(f"module 'heldout' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
