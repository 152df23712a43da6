"""A function, judged by what it returns for probe inputs."""

from typing import Any

import numpy as np

from heldout_grader.answers import calling
from heldout_grader.answers.kind import Kind, Namespace, Plain
from heldout_grader.answers.kinds import number, table
from heldout_grader.answers.problems import Problem, about, wrong_type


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
        return number.capture(result, probe, {})
    if shape == "table":
        return table.capture(result, probe, {})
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


def capture(value: Any, probe: Plain, namespace: Namespace) -> Plain:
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
            (number if "number" in reference else table).compare(result, reference, rules)


def compare(answer: Plain, reference: Plain, rules: Plain) -> None:
    for result, wanted, shown in zip(
        answer["results"], reference["results"], rules["shown"], strict=True
    ):
        _compare_result(result, wanted, rules, _subject({"shown": shown}))


KIND = Kind(capture, compare, is_function=True)
