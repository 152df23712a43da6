"""Functions: called on probe inputs, then compared or scored on held-back rows."""

from collections.abc import Callable
from typing import Any

import numpy as np

from heldout_grader.answers import calling, numbers, tables
from heldout_grader.answers.key import Exercise, Plain
from heldout_grader.answers.problems import Problem, about, too, wrong_type

METRICS: dict[str, Callable[[numbers.Floats, numbers.Floats], Any]] = {
    "RMSE": lambda actual, predicted: np.sqrt(np.mean((actual - predicted) ** 2)),
    "MAE": lambda actual, predicted: np.mean(np.abs(actual - predicted)),
    "RMSPE": lambda actual, predicted: np.sqrt(np.mean((1 - predicted / actual) ** 2)),
    "RMSE of logs": lambda actual, predicted: np.sqrt(np.mean(np.log(predicted / actual) ** 2)),
}
# An error below this share of the model answer's suggests a sight of the rows held back.
LEAST_PLAUSIBLE = 0.6


def _subject(call: Plain) -> str:
    return f"`<name>({call['shown']})`"


def show_call(given: tuple[Any, ...]) -> str:
    """Arguments as a student would type them, or their types where that would be long."""

    def show(item: Any) -> str:
        listed = item.tolist() if getattr(item, "ndim", 2) <= 1 else item
        text = repr(listed)
        return text if len(text) <= 36 and "\n" not in text else f"<{type(item).__name__}>"

    return ", ".join(map(show, given))


def _capture_result(result: Any, shape: Any, probe: Plain) -> Plain:
    """Read a result in the shape that the reference returned: a number, a table or a tuple."""
    if shape == "number":
        return numbers.capture(result, probe)
    if shape == "table":
        return tables.capture(result, probe)
    if isinstance(result, str) or not hasattr(result, "__len__"):
        raise wrong_type(f"{len(shape)} values", result)
    result = list(result.values()) if isinstance(result, dict) else result
    if len(result) != len(shape):
        raise Problem("parts", found=len(result), wanted=len(shape))
    return {"parts": [_capture_result(*pair, probe) for pair in zip(result, shape, strict=True)]}


def shape_of(result: Any) -> Any:
    if isinstance(result, tuple):
        return [shape_of(part) for part in result]
    return "table" if isinstance(result, dict) or np.ndim(result) else "number"


def capture(value: Any, probe: Plain) -> Plain:
    if not callable(value):
        raise wrong_type("a function", value)
    results: list[Plain] = []
    for call in probe.get("calls", []):
        with about(_subject(call)):
            result = calling.call(value, call["arguments"], probe)
            results.append(_capture_result(result, call["shape"], probe))
    return {"results": results}


def _compare_result(result: Plain, reference: Plain, rules: Plain, subject: str) -> None:
    if "parts" in reference:
        for n, (part, wanted) in enumerate(zip(result["parts"], reference["parts"], strict=True)):
            _compare_result(part, wanted, rules, f"Item {n + 1} of {subject}")
    else:
        with about(subject):
            (numbers if "number" in reference else tables).compare(result, reference, rules)


def compare(answer: Plain, reference: Plain, rules: Plain) -> None:
    for result, wanted, shown in zip(
        answer["results"], reference["results"], rules["shown"], strict=True
    ):
        _compare_result(result, wanted, rules, _subject({"shown": shown}))


def _predictions(answer: Plain, rules: Plain, names: list[str]) -> numbers.Floats:
    """The columns that the function returned, lined up with the rows it was asked about."""
    (table,) = answer["results"]
    columns = table["columns"]
    if set(names) <= set(columns):
        columns = {name: columns[name] for name in names}
    if len(columns) != len(names):
        wanted = " and ".join(f"`{name}`" for name in names) if len(names) > 1 else "predictions"
        raise Problem("type", wanted=f"just {wanted}", found=f"{len(columns)} columns wide")
    chosen = columns.values()
    if not all(map(tables.is_numeric, chosen)):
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


def score_predictions(answer: Plain, rules: Plain) -> tuple[float, Problem | None]:
    """The share of the targets that the predictions meet, and what stops them meeting all."""
    with about("The result of `<name>`"):
        (predicted,) = _predictions(answer, rules, ["prediction"])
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


def too_good(answer: Plain, exercise: Exercise) -> bool:
    """For predictions that have met a target."""
    rules = exercise.rules
    actual, metric = np.array(rules["actual"]), METRICS[rules["metric"]]
    found, usual = (
        metric(actual, _predictions(each, rules, ["prediction"])[0])
        for each in (answer, exercise.reference or answer)
    )
    return bool(found < LEAST_PLAUSIBLE * usual)


def score_intervals(answer: Plain, rules: Plain) -> tuple[float, Problem | None]:
    with about("The result of `<name>`"):
        lower, upper = _predictions(answer, rules, ["lower", "upper"])
    actual = np.array(rules["actual"])
    coverage = float(np.mean((lower <= actual) & (actual <= upper)))
    least, most = rules["coverage"]
    if not least <= coverage <= most:
        raise Problem("coverage", found=f"{coverage:.1%}", how=too(coverage, most))
    if np.median(upper - lower) > rules["widest"]:
        raise Problem("width")
    return 1.0, None
