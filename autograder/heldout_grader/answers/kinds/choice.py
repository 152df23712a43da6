"""One of a few options."""

from typing import Any

from heldout_grader.answers.kind import Kind, Namespace, Plain
from heldout_grader.answers.problems import Problem, wrong_type


def capture(value: Any, probe: Plain, namespace: Namespace) -> Plain:
    if isinstance(value, list | tuple | set) and len(value) == 1:
        (value,) = value
    if not isinstance(value, str):
        raise wrong_type('one letter in quotes, such as `"a"`', value)
    return {"choice": value.strip(" ().\n").lower()[:20]}


def check_form(answer: Plain, rules: Plain) -> None:
    if answer["choice"] not in rules["options"]:
        raise Problem("option", options=", ".join(rules["options"]))


def compare(answer: Plain, reference: Plain, rules: Plain) -> None:
    check_form(answer, rules)
    if answer["choice"] != reference["choice"]:
        raise Problem("word", found=answer["choice"])


KIND = Kind(
    capture, compare, check_form=check_form, starter='{name} = "..."', is_pick=True, few_values=True
)
