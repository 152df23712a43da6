"""Recognise a wrong answer as what one small change to the solution gives."""

from collections.abc import Sequence

import numpy as np

from heldout_grader.answers.kind import Plain
from heldout_grader.answers.numbers import agree
from heldout_grader.answers.wording import SLIP_SENTENCE, SLIP_WORDING

# The problems that say where an answer is wrong, but not why.
UNEXPLAINED = {
    "high",
    "low",
    "near",
    "cell",
    "rows",
    "labels",
    "points",
    "point_count",
    "line",
    "bars",
    "predictions",
    "other_rows",
    "wrong_rows",
}
MOST_KEPT = 12


def gist(numbers: Sequence[float | None]) -> list[float]:
    """The numbers if they are few, and otherwise a summary that each of them bears on."""
    values = np.array(numbers, dtype=float)
    if len(values) > MOST_KEPT:
        known = np.where(np.isfinite(values), values, 0)
        weights = np.arange(len(values)) / len(values)
        with np.errstate(all="ignore"):
            parts = [known.clip(min=0), known.clip(max=0), np.abs(known) * weights]
            values = np.array(
                [len(values), np.isfinite(values).sum(), known.std(), *map(np.mean, parts)]
            )
    return [float(f"{value:.8g}") for value in values]


def matching(slips: list[Plain], found: list[float], rules: Plain) -> list[Plain]:
    """The slips that give this value, or else those that round to it."""
    alike = [slip for slip in slips if len(slip["gist"]) == len(found)]
    if not alike:
        return []
    wanted = np.array([slip["gist"] for slip in alike])
    exact = np.isclose(found, wanted, rtol=1e-6, atol=1e-12, equal_nan=True).all(axis=1)
    if exact.any():
        return [alike[n] for n in np.flatnonzero(exact)]
    reach = 0.01 * np.nanmax(np.abs(wanted), axis=1, keepdims=True, initial=0)
    with np.errstate(invalid="ignore"):
        near = np.flatnonzero(~(np.abs(wanted - found) > reach).any(axis=1))
    return [alike[n] for n in near if agree(found, wanted[n], rules).all()]


def explanation(slips: list[Plain], found: list[float], rules: Plain) -> str:
    """A sentence, unless the value could as well have come about in many ways."""
    changes = [change for slip in matching(slips, found, rules) for change in slip["changes"]]
    if not 0 < len(changes) <= 2:
        return ""
    ways = (SLIP_WORDING[code].format(*details) for code, *details in changes)
    return SLIP_SENTENCE.format(", or by ".join(ways))
