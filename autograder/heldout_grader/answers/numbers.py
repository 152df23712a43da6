"""What it means for two numbers to be the same answer."""

from collections.abc import Callable
from itertools import product

import numpy as np
from numpy.typing import ArrayLike, NDArray

from heldout_grader.answers.kind import Plain
from heldout_grader.answers.problems import Problem

Floats = NDArray[np.float64]

TOLERANCE = 1e-6
# Rounding error, where the answer is exactly 0.
ZERO = 1e-7
FEWEST_DIGITS = 3
# Beyond this many digits, rounding moves a number by less than the tolerance.
MOST_DIGITS = 7
MOST_VALUES = 200_000

SLIPS: dict[str, Callable[[Floats], Floats]] = {
    "sign": np.negative,
    "squared": np.square,
    "rooted": np.sqrt,
    "logged": np.log,
    "exponentiated": np.exp,
    "percent": lambda values: values * 100,
    "fraction": lambda values: values / 100,
}


def shorten(value: float) -> float:
    """Drop the digits that differ between machines and would only bloat a key."""
    return float(f"{value:.12g}")


def agree(found: ArrayLike, wanted: ArrayLike, rules: Plain) -> NDArray[np.bool_]:
    """Where `found` is `wanted`, or `wanted` correctly rounded to three or more digits."""
    given, right = np.asarray(found, dtype=float), np.asarray(wanted, dtype=float)
    with np.errstate(all="ignore"):
        size = np.abs(right)
        gap = np.abs(given - right)
        # Rounding noise around zero is measured against the largest neighbour.
        noise = 1e-9 * max(np.max(size, where=np.isfinite(size), initial=0.0), 1e-3)
        allowed = rules.get("tolerance", TOLERANCE) * size + (0 if rules.get("tiny") else noise)
        same = (given == right) | (np.isnan(given) & np.isnan(right))
        if rules.get("whole"):
            return np.asarray(same | (gap < 1e-6))
        same |= (gap <= allowed) & np.isfinite(right)
        leading = np.floor(np.log10(size))
        ranked = np.sort(leading[np.isfinite(leading)], axis=None)
        typical = ranked[(len(ranked) - 1) // 2] if len(ranked) else leading
        fewest = rules.get("digits", FEWEST_DIGITS)
        within_reach = gap <= 10.0 ** (np.fmax(leading, typical) - fewest + 1)
        for first, digits in product((leading, typical), range(fewest, MOST_DIGITS)):
            if not (within_reach & ~same).any():
                break
            unit = 10.0 ** (first - digits + 1)
            units = given / unit
            on_grid = np.abs(units - np.round(units)) < 1e-7 + 1e-12 * np.abs(units)
            if first is typical:
                # Rounding a whole table to decimal places leaves its smaller entries fewer digits.
                on_grid = np.all(on_grid, where=np.isfinite(given))
            same |= on_grid & np.isfinite(right) & (gap <= unit / 2 + 1e-9 * size)
    return np.asarray(same)


def name_slip(found: ArrayLike, wanted: ArrayLike) -> None:
    """Raise the generic slip that turns `wanted` into `found`, if there is one."""
    right = np.asarray(wanted, dtype=float)
    # Tiny numbers rounded to zero would pass for their own squares.
    if not np.any(found) and np.abs(right).max() < 1:
        return
    for code, slip in SLIPS.items():
        with np.errstate(all="ignore"):
            slipped = slip(right)
        # The log of a column of zeros and ones would pass for any column of zeros.
        usable = np.array_equal(np.isfinite(slipped), np.isfinite(right))
        if usable and np.isfinite(slipped).any() and agree(found, slipped, {}).all():
            raise Problem(code)


def digits_wanted(found: float, wanted: float, rules: Plain) -> str:
    """How many digits to keep, in words, if `found` is the right number rounded too far."""
    fewest = rules.get("digits", FEWEST_DIGITS)
    coarse = found != 0 and any(found == float(f"{wanted:.{n}g}") for n in range(1, fewest))
    return ("three", "four", "five", "six", "seven")[fewest - FEWEST_DIGITS] if coarse else ""
