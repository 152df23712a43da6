"""A function that predicts rows held back, scored by its error."""

from collections.abc import Callable
from typing import Any

import numpy as np

from heldout_grader.answers import numbers
from heldout_grader.answers.kind import Kind, Plain
from heldout_grader.answers.kinds import function
from heldout_grader.answers.kinds.table import is_numeric
from heldout_grader.answers.problems import Problem, about, too

METRICS: dict[str, Callable[[numbers.Floats, numbers.Floats], Any]] = {
    "RMSE": lambda actual, predicted: np.sqrt(np.mean((actual - predicted) ** 2)),
    "MAE": lambda actual, predicted: np.mean(np.abs(actual - predicted)),
    "RMSPE": lambda actual, predicted: np.sqrt(np.mean((1 - predicted / actual) ** 2)),
    "RMSE of logs": lambda actual, predicted: np.sqrt(np.mean(np.log(predicted / actual) ** 2)),
}
# An error below this share of the model answer's suggests a sight of the rows held back.
LEAST_PLAUSIBLE = 0.6


def predictions(answer: Plain, rules: Plain, names: list[str]) -> numbers.Floats:
    """The columns that the function returned, lined up with the rows it was asked about."""
    (table,) = answer["results"]
    columns = table["columns"]
    if set(names) <= set(columns):
        columns = {name: columns[name] for name in names}
    if len(columns) != len(names):
        wanted = " and ".join(f"`{name}`" for name in names) if len(names) > 1 else "predictions"
        raise Problem("type", wanted=f"just {wanted}", found=f"{len(columns)} columns wide")
    chosen = columns.values()
    if not all(map(is_numeric, chosen)):
        raise Problem("type", wanted="numbers", found="text")
    values = np.array(list(chosen), dtype=float)
    size = len(rules["actual"])
    if values.shape[1] != size:
        raise Problem("rows", found=values.shape[1], how=too(values.shape[1], size))
    if not np.isfinite(values).all():
        raise Problem("not_finite", found="missing or infinite for some rows")
    labels = table["labels"][0][1] if table["labels"] else []
    if len(set(labels)) == size and set(labels) == set(rules["labels"]):
        position = {label: row for row, label in enumerate(labels)}
        values = values[:, [position[label] for label in rules["labels"]]]
    return values


def score(answer: Plain, rules: Plain) -> tuple[float, Problem | None]:
    """The share of the targets that the predictions meet, and what stops them meeting all."""
    with about("The result of `<name>`"):
        (predicted,) = predictions(answer, rules, ["prediction"])
    actual, metric = np.array(rules["actual"]), METRICS[rules["metric"]]
    with np.errstate(all="ignore"):
        error = float(metric(actual, predicted))
        unlogged_error = metric(actual, np.exp(predicted))
    targets = rules["thresholds"]
    met = sum(error <= target for target in targets)
    if met == len(targets):
        return 1.0, None
    if not met and unlogged_error < error / 2:
        return 0.0, Problem("logged", subject="The result of `<name>`")
    shown = f"{error:.5g}" if np.isfinite(error) else "an undefined error"
    problem = Problem(
        "threshold", found=shown, metric=rules["metric"], met=met, targets=len(targets)
    )
    return met / len(targets), problem


def too_good(answer: Plain, exercise: Any) -> bool:
    """For predictions that have met a target."""
    rules = exercise.rules
    actual, metric = np.array(rules["actual"]), METRICS[rules["metric"]]
    found, usual = (
        metric(actual, predictions(each, rules, ["prediction"])[0])
        for each in (answer, exercise.reference or answer)
    )
    return bool(found < LEAST_PLAUSIBLE * usual)


KIND = Kind(function.capture, function.compare, score, is_function=True)
