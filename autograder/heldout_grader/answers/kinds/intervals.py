"""A function that gives intervals for rows held back."""

import numpy as np

from heldout_grader.answers.kind import Kind, Plain
from heldout_grader.answers.kinds import function
from heldout_grader.answers.kinds.scored import predictions
from heldout_grader.answers.problems import Problem, about, too


def score(answer: Plain, rules: Plain) -> tuple[float, Problem | None]:
    with about("The result of `<name>`"):
        lower, upper = predictions(answer, rules, ["lower", "upper"])
    actual = np.array(rules["actual"])
    coverage = float(np.mean((lower <= actual) & (actual <= upper)))
    least, most = rules["coverage"]
    if not least <= coverage <= most:
        raise Problem("coverage", found=f"{coverage:.1%}", how=too(coverage, most))
    if np.median(upper - lower) > rules["widest"]:
        raise Problem("width")
    return 1.0, None


KIND = Kind(function.capture, function.compare, score, is_function=True)
