"""One number."""

from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from heldout_grader.answers.kind import Kind, Namespace, Plain
from heldout_grader.answers.numbers import ZERO, agree, digits_wanted, name_slip, shorten
from heldout_grader.answers.problems import Problem, not_finite, wrong_type


def capture(value: Any, probe: Plain, namespace: Namespace) -> Plain:
    number = value
    # A prediction for one row arrives as a Series or array of length one.
    if (hasattr(value, "shape") or isinstance(value, list | tuple)) and np.size(value) == 1:
        number = np.asarray(value).item()
    if not isinstance(number, Real | Decimal):
        if isinstance(value, tuple) and value and all(type(part) is int for part in value):
            raise Problem("comma")
        if hasattr(value, "shape") or isinstance(value, list | tuple):
            raise Problem("type", wanted="one number", found=f"{np.size(value)} values")
        raise wrong_type("a number", value)
    return {"number": shorten(float(number)), "whole": isinstance(number, int | np.integer)}


def check_form(answer: Plain, rules: Plain) -> None:
    if not np.isfinite(answer["number"]):
        raise not_finite(answer["number"])


def compare(answer: Plain, reference: Plain, rules: Plain) -> None:
    found, wanted = float(answer["number"]) + 0, reference["number"]
    whole = reference["whole"]
    if agree(found, wanted, {**rules, "whole": whole}) or (wanted == 0 and abs(found) < ZERO):
        return
    check_form(answer, rules)
    name_slip(found, wanted)
    if not whole and (digits := digits_wanted(found, wanted, rules)):
        raise Problem("coarse", found=f"{found:.7g}", digits=digits)
    if not whole and abs(found - wanted) <= 0.01 * abs(wanted):
        raise Problem("near", found=f"{found:.7g}")
    raise Problem("high" if found > wanted else "low", found=f"{found:.7g}")


def numbers_in(answer: Plain) -> list[Any]:
    return [answer["number"]]


KIND = Kind(capture, compare, check_form=check_form, numbers_in=numbers_in, is_typed=True)
