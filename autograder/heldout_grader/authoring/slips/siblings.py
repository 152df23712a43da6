"""What a student could write in place of a variable, a function or a label."""

import inspect
from collections.abc import Iterable, Iterator, Mapping
from difflib import SequenceMatcher
from numbers import Real
from typing import Any

import pandas as pd

# Names that are taken for one another, the likeliest first. A name may be in several families.
FAMILIES = [
    family.split()
    for family in (
        "mean median sum",
        "std var mean",
        "sum mean count any",
        "size count nunique",
        "min max mean",
        "idxmin argmin idxmax min",
        "idxmax argmax idxmin max",
        "argmin argmax min",
        "nlargest nsmallest head",
        "head tail",
        "log log10 log2 log1p",
        "exp expm1",
        "rmse mae mse sse rmspe",
        "abs square",
        "resid fittedvalues",
        "params bse pvalues",
        "aic bic",
        "rsquared rsquared_adj",
        "isna notna",
        "loc iloc",
        "round floor ceil",
        "month day year",
        "mean_ci obs_ci",
        "lower upper",
        "train test",
    )
]
MOST_SIBLINGS = 8


def in_families(name: str) -> list[str]:
    others = (other for family in FAMILIES if name in family for other in family)
    return [other for other in dict.fromkeys(others) if other != name]


def _likeness(name: str, other: str) -> float:
    shared = set(name.split("_")) & set(other.split("_"))
    return len(shared - {"my"}) + SequenceMatcher(None, name, other).ratio()


def _role(value: Any) -> object:
    """What two values must share to stand in for each other."""
    if hasattr(value, "predict") and not inspect.isclass(value):
        return "model"
    if inspect.isfunction(value):
        return value.__module__, value.__code__.co_argcount
    if isinstance(value, str):
        return "formula" if "~" in value else "terms" if "+" in value else None
    if isinstance(value, tuple | list):
        return "list"
    if isinstance(value, pd.DataFrame):
        return "table"
    return "number" if isinstance(value, Real) else getattr(value, "ndim", None)


def variables_like(name: str, values: Mapping[str, Any]) -> list[str]:
    """The likeliest first: tables by their columns, then by name, then the latest."""
    value: Any = values.get(name)
    if (role := _role(value)) is None:
        return []

    def shared_columns(other: str) -> float:
        return len(set(value) & set(values[other])) / len(value.columns) if role == "table" else 1

    others = [n for n in reversed(list(values)) if n != name and _role(values[n]) == role]
    others = [other for other in others if shared_columns(other) > 0]
    others.sort(key=lambda other: (shared_columns(other) < 0.5, -_likeness(name, other)))
    return others[:MOST_SIBLINGS]


def label_sets(values: Iterable[Any]) -> Iterator[list[Any]]:
    """The columns, row labels, levels and coefficients' names that some values hold."""
    for value in values:
        if hasattr(value, "predict") and hasattr(value, "params"):
            value = value.params
        if isinstance(value, pd.DataFrame):
            numeric = value.select_dtypes("number").columns
            yield from (list(numeric), list(value.columns.difference(numeric, sort=False)))
            for _, column in value.select_dtypes("category").items():
                yield list(column.cat.categories)
        if isinstance(value, pd.DataFrame | pd.Series) and len(value) <= 200:
            yield list(value.index)
        elif isinstance(value, dict):
            yield list(value)


def labels_like(label: Any, sets: list[list[Any]]) -> list[Any]:
    """The likeliest first: those spelt alike, then those beside it."""
    scores: dict[Any, float] = {}
    for labels in sets:
        labels = [each for each in labels if type(each) is type(label)]
        if label in labels:
            place = labels.index(label)
            for n, other in enumerate(labels):
                score = _likeness(str(label), str(other)) + 0.5 / (1 + abs(n - place))
                scores[other] = max(score, scores.get(other, 0))
    scores.pop(label, None)
    return sorted(scores, key=lambda other: -scores[other])[: 2 * MOST_SIBLINGS]
