"""A function that gives intervals for rows held back."""

import numpy as np
from numpy.typing import ArrayLike

from heldout_grader.answers import held_back
from heldout_grader.answers.kind import Plain
from heldout_grader.answers.numbers import Floats
from heldout_grader.answers.problems import Problem, too


def interval_score(actual: ArrayLike, lower: ArrayLike, upper: ArrayLike, level: float) -> float:
    """Width, plus 2 / (1 - level) times any miss. It is least on average at the true quantiles."""
    truth, low, high = (np.asarray(each, dtype=float) for each in (actual, lower, upper))
    missed_by = np.maximum(low - truth, 0) + np.maximum(truth - high, 0)
    return float(np.mean(high - low + 2 / (1 - level) * missed_by))


def score(ends: Floats, rules: Plain) -> tuple[float, Problem | None]:
    lower, upper = ends
    actual = np.array(rules["actual"])
    if np.mean(lower > upper) > 0.5:
        raise Problem("ends_swapped")
    coverage = float(np.mean((lower <= actual) & (actual <= upper)))
    least, most = rules.get("coverage", (0, 1))
    if not least <= coverage <= most:
        raise Problem("coverage", found=f"{coverage:.1%}", how=too(coverage, most))
    if np.median(upper - lower) > rules.get("widest", np.inf):
        raise Problem("width")
    if "thresholds" not in rules:
        return 1.0, None
    error = interval_score(actual, lower, upper, rules["level"])
    metric = f"interval score, with {coverage:.1%} covered"
    return held_back.targets_met(error, metric, rules["thresholds"])


KIND = held_back.kind_returning(["lower", "upper"], score)
