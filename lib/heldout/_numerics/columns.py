"""The types and levels of a table's columns."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

_NUMBERS = {"integer", "floating", "mixed-integer-float", "boolean", "empty"}


def check_frame(data: object) -> None:
    if not isinstance(data, pd.DataFrame):
        raise TypeError(f"data must be a pandas DataFrame, not a {type(data).__name__}.")


def check_levels(column: str, values: Any, known: pd.Index[Any]) -> None:
    """Refuse values of a categorical column that are not among the known levels.

    >>> check_levels("fuel", pd.Series(["gas", "wood"]), pd.Index(["gas", "oil"]))
    Traceback (most recent call last):
    ValueError: Column 'fuel' has a level that the training rows do not have: 'wood'. ...
    """
    present = levels_present(values)
    unseen = present[known.get_indexer(present) < 0]
    if len(unseen):
        raise ValueError(
            f"Column {column!r} has {'a level' if len(unseen) == 1 else 'levels'} that the "
            f"training rows do not have: {some_of(unseen)}. The model knows {some_of(known)}. "
            "Drop those rows, or merge rare levels before splitting."
        )


def levels_present(values: Any) -> pd.Index[Any]:
    return pd.Index(pd.Series(values).drop_duplicates().dropna().tolist())


def some_of(levels: pd.Index[Any], limit: int = 8) -> str:
    shown = ", ".join(map(repr, levels[:limit].tolist()))
    return shown if len(levels) <= limit else f"{shown} and {len(levels) - limit:,} more"


def plain_columns(data: pd.DataFrame) -> pd.DataFrame:
    """A copy with the types that statsmodels reads correctly, and no category without rows."""

    def plain(column: pd.Series[Any]) -> pd.Series[Any]:
        if isinstance(column.dtype, pd.CategoricalDtype):
            return column.cat.remove_unused_categories()
        if isinstance(column.dtype, pd.StringDtype):
            return column.astype(object).where(column.notna(), np.nan)
        if column.dtype.kind in "iufb":
            whole = {"i": "int64", "u": "int64", "b": "bool", "f": "float64"}[column.dtype.kind]
            return column.astype(np.dtype("float64" if column.hasnans else whole))
        return column

    return pd.DataFrame({name: plain(column) for name, column in data.items()})


def as_in_training(data: pd.DataFrame, dtypes: Mapping[Any, Any]) -> pd.DataFrame:
    """New rows in which a column is a category if, and only if, it was one in training.

    >>> hours = pd.DataFrame({"hr": [8, 17]})
    >>> as_in_training(hours, {"hr": pd.CategoricalDtype(range(24))})["hr"].dtype.name
    'category'
    """
    check_frame(data)
    rows = data.copy(deep=False)
    for name, column in data.items():
        if name not in dtypes or (dtypes[name].kind == "O") == (column.dtype.kind == "O"):
            continue
        if isinstance(dtypes[name], pd.CategoricalDtype):
            rows[name] = column.astype(object).astype("category")
        elif dtypes[name].kind == "O":
            rows[name] = column.astype(object)
        elif pd.api.types.infer_dtype(values := column.astype(object).dropna()) in _NUMBERS:
            whole = len(values) == len(column)
            rows[name] = values.infer_objects() if whole else column.astype("Float64").astype(float)
    return rows
