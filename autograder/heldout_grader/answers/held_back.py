"""Functions that learn from some rows, and are scored on rows held back."""

import numpy as np

from heldout_grader.answers.kind import Plain
from heldout_grader.answers.kinds.table import is_numeric
from heldout_grader.answers.numbers import Floats
from heldout_grader.answers.problems import Problem, about, too

RESULT = "The result of `<name>`"


def _columns(table: Plain, names: list[str], size: int) -> Floats:
    columns = table["columns"]
    if set(names) <= set(columns):
        columns = {name: columns[name] for name in names}
    if len(columns) != len(names):
        wanted = " and ".join(f"`{name}`" for name in names) if len(names) > 1 else "predictions"
        raise Problem("type", wanted=f"just {wanted}", found=f"{len(columns)} columns wide")
    if not all(map(is_numeric, columns.values())):
        raise Problem("type", wanted="numbers", found="text")
    values = np.array(list(columns.values()), dtype=float)
    if values.shape[1] != size:
        raise Problem("rows", found=values.shape[1], how=too(values.shape[1], size))
    if not np.isfinite(values).all():
        raise Problem("not_finite", found="missing or infinite for some rows")
    return values


def predictions(answer: Plain, rules: Plain, names: list[str]) -> Floats:
    """The columns that the function returned, lined up with the rows it was asked about."""
    (table,) = answer["results"]
    size = len(rules["actual"])
    with about(RESULT):
        values = _columns(table, names, size)
    labels = table["labels"][0][1] if table["labels"] else []
    if len(set(labels)) == size and set(labels) == set(rules["labels"]):
        position = {label: row for row, label in enumerate(labels)}
        values = values[:, [position[label] for label in rules["labels"]]]
    return values


def targets_met(error: float, metric: str, targets: list[float]) -> tuple[float, Problem | None]:
    """The share of the targets that an error meets, and what stops it meeting all."""
    met = sum(error <= target for target in targets)
    if met == len(targets):
        return 1.0, None
    shown = f"{error:.{5 if error < 1e5 else 7}g}" if np.isfinite(error) else "an undefined error"
    problem = Problem("threshold", found=shown, metric=metric, met=met, targets=len(targets))
    return met / len(targets), problem
