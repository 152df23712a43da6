"""Writing long formulas."""

import keyword

import pandas as pd


def all_but(data: pd.DataFrame, *columns: str) -> str:
    """Every column except those named, joined for a formula. Remember to name the target.

    >>> houses = pd.DataFrame(columns=["price", "age", "sewer", "lot size"])
    >>> "price ~ " + all_but(houses, "price", "sewer")
    "price ~ age + Q('lot size')"
    """
    if not all(isinstance(name, str) for name in columns):
        raise TypeError('Name the columns one by one, as in all_but(data, "price", "sewer").')
    if unknown := [name for name in columns if name not in data.columns]:
        raise ValueError(f"The table has no column {unknown[0]!r}. It has {list(data.columns)}.")
    kept = [name for name in data.columns if name not in columns]
    if not kept:
        raise ValueError("No column is left to put in the formula.")
    return " + ".join(map(_quoted, kept))


def _quoted(name: object) -> str:
    if not isinstance(name, str):
        raise ValueError(f"A formula cannot refer to a column called {name!r}. Rename it.")
    # Not backticks: statsmodels loses them, and would read `km/h` as two variables.
    return name if name.isidentifier() and not keyword.iskeyword(name) else f"Q({name!r})"
