"""A function, judged by what it returns for probe inputs."""

from dataclasses import replace
from random import Random
from typing import TYPE_CHECKING, Any

import numpy as np

from heldout_grader.answers import arguments, calling, unseen_calls
from heldout_grader.answers.kind import Kind, Namespace, Plain
from heldout_grader.answers.kinds import number, table
from heldout_grader.answers.problems import Problem, about, wrong_type

if TYPE_CHECKING:
    from heldout_grader.answers.key import Exercise

# How many of the calls in reserve each marking adds.
DRAWN_FROM_RESERVE = 2


def _subject(call: Plain) -> str:
    return f"`<name>({call['shown']})`"


def show_call(given: tuple[Any, ...]) -> str:
    """Arguments as a student would type them, or their types where that would be long."""

    def show(item: Any) -> str:
        listed = item.tolist() if getattr(item, "ndim", 2) <= 1 else item
        text = repr(listed)
        return text if len(text) <= 36 and "\n" not in text else f"<{type(item).__name__}>"

    return ", ".join(map(show, given))


def capture_result(result: Any, shape: Any, probe: Plain) -> Plain:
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
    return {"parts": [capture_result(*pair, probe) for pair in zip(result, shape, strict=True)]}


def shape_of(result: Any) -> Any:
    if isinstance(result, tuple):
        return [shape_of(part) for part in result]
    return "table" if isinstance(result, dict) or np.ndim(result) else "number"


def without_unseen(probe_or_reference: Plain) -> Plain:
    return {part: value for part, value in probe_or_reference.items() if part != "unseen"}


def unseen_result(value: Any, probe: Plain, recipe: Plain) -> Plain:
    call = probe["calls"][recipe["call"]]
    try:
        result = calling.call(value, unseen_calls.arguments_of(call, recipe), probe)
        return capture_result(result, call["shape"], probe)
    except Problem:
        # What it raised could show the arguments.
        return {}


def capture(value: Any, probe: Plain, namespace: Namespace) -> Plain:
    if not callable(value):
        raise wrong_type("a function", value)
    results: list[Plain] = []
    for call in probe.get("calls", []):
        given = arguments.decode(call["arguments"])
        calling.require_function(value, len(given))
        with about(_subject(call)):
            results.append(capture_result(calling.call(value, given, probe), call["shape"], probe))
    unseen = [unseen_result(value, probe, recipe) for recipe in probe.get("unseen", [])]
    return {"results": results} | ({"unseen": unseen} if unseen else {})


def _compare_result(result: Plain, reference: Plain, rules: Plain, subject: str) -> None:
    if "parts" in reference:
        for n, (part, wanted) in enumerate(zip(result["parts"], reference["parts"], strict=True)):
            _compare_result(part, wanted, rules, f"Item {n + 1} of {subject}")
    else:
        with about(subject):
            (number if "number" in reference else table).compare(result, reference, rules)


def same_result(result: Plain, reference: Plain, rules: Plain) -> bool:
    try:
        _compare_result(result, reference, rules, "")
    except (Problem, KeyError, ValueError):
        # It may be of another shape, or missing.
        return False
    return True


def compare(answer: Plain, reference: Plain, rules: Plain) -> None:
    for result, wanted, shown in zip(
        answer["results"], reference["results"], rules["shown"], strict=True
    ):
        _compare_result(result, wanted, rules, _subject({"shown": shown}))
    unseen = answer.get("unseen", [])
    for n, wanted in enumerate(reference.get("unseen", [])):
        if n >= len(unseen) or not same_result(unseen[n], wanted, rules):
            raise Problem("unseen")


def afresh(exercise: "Exercise", chance: Random) -> "Exercise":
    """With some of the calls that `check` never makes."""
    reference = exercise.reference or {}
    if not (reserve := reference.get("reserve")):
        return exercise
    recipes, results = zip(
        *chance.sample(reserve, min(DRAWN_FROM_RESERVE, len(reserve))), strict=True
    )
    return replace(
        exercise,
        probe=exercise.probe | {"unseen": [*exercise.probe["unseen"], *recipes]},
        reference=reference | {"unseen": [*reference["unseen"], *results], "reserve": []},
    )


def form(exercise: "Exercise") -> tuple[Plain, Plain]:
    """The first call alone: the others may be the hard cases."""
    first = (exercise.reference or {})["results"][0]
    rules = {"table": table.form_of(first)} if "columns" in first else {}
    return {"calls": exercise.probe["calls"][:1]}, rules | {"shown": exercise.rules["shown"][:1]}


def check_form(answer: Plain, rules: Plain) -> None:
    if "table" in rules:
        with about(_subject({"shown": rules["shown"][0]})):
            table.check_form(answer["results"][0], rules["table"])


def numbers_in(answer: Plain) -> list[Any]:
    if parts := answer.get("results") or answer.get("parts"):
        return [item for part in parts for item in numbers_in(part)]
    return number.numbers_in(answer) if "number" in answer else table.numbers_in(answer)


KIND = Kind(
    capture,
    compare,
    form=form,
    check_form=check_form,
    afresh=afresh,
    numbers_in=numbers_in,
    is_function=True,
)
