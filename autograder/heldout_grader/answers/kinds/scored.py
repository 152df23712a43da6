"""A function that predicts rows held back, scored by its error."""

from collections.abc import Callable
from typing import Any

import numpy as np

from heldout_grader.answers import held_back, numbers
from heldout_grader.answers.kind import Plain
from heldout_grader.answers.problems import Problem

METRICS: dict[str, Callable[[numbers.Floats, numbers.Floats], Any]] = {
    "RMSE": lambda actual, predicted: np.sqrt(np.mean((actual - predicted) ** 2)),
    "MAE": lambda actual, predicted: np.mean(np.abs(actual - predicted)),
    "RMSPE": lambda actual, predicted: np.sqrt(np.mean((1 - predicted / actual) ** 2)),
    "RMSE of logs": lambda actual, predicted: np.sqrt(np.mean(np.log(predicted / actual) ** 2)),
}


def score(columns: numbers.Floats, rules: Plain) -> tuple[float, Problem | None]:
    (predicted,) = columns
    actual, metric = np.array(rules["actual"]), METRICS[rules["metric"]]
    with np.errstate(all="ignore"):
        error = float(metric(actual, predicted))
        unlogged_error = metric(actual, np.exp(predicted))
    share, problem = held_back.targets_met(error, rules["metric"], rules["thresholds"])
    if not share and unlogged_error < error / 2:
        raise Problem("logged", subject=held_back.RESULT)
    return share, problem


KIND = held_back.kind_returning(["prediction"], score)
