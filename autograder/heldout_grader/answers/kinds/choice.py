"""One of a few letters, or true or false."""

from typing import Any

import numpy as np

from heldout_grader.answers.kind import Kind, Namespace, Plain
from heldout_grader.answers.problems import Problem

TRUE_OR_FALSE = ["false", "true"]


def capture(value: Any, probe: Plain, namespace: Namespace) -> Plain:
    if isinstance(value, list | tuple | set) and len(value) == 1:
        (value,) = value
    spelt = str(value) if isinstance(value, str | bool | np.bool_) else ""
    return {"choice": spelt.strip(" ().\n").lower()[:20]}


def check_form(answer: Plain, rules: Plain) -> None:
    if answer["choice"] not in (options := rules["options"]):
        code = "true_or_false" if options == TRUE_OR_FALSE else "option"
        raise Problem(code, options=", ".join(options))


def compare(answer: Plain, reference: Plain, rules: Plain) -> None:
    check_form(answer, rules)
    if answer["choice"] != reference["choice"]:
        raise Problem("word", found=answer["choice"])


KIND = Kind(
    capture,
    compare,
    form=lambda exercise: ({}, {"options": exercise.rules["options"]}),
    check_form=check_form,
    starter='{name} = "..."',
    is_pick=True,
    few_values=True,
)
