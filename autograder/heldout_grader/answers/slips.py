"""Recognise a wrong answer as what one small change to the solution gives."""

from collections.abc import Sequence

import numpy as np

from heldout_grader.answers.kind import Plain
from heldout_grader.answers.numbers import TOLERANCE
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


def matching(slips: list[Plain], found: list[float]) -> Plain | None:
    """No rounding is allowed for: among so many slips, a rounded number would match by chance."""
    alike = [slip for slip in slips if len(slip["gist"]) == len(found)]
    gists = np.array([slip["gist"] for slip in alike]).reshape(-1, len(found) or 1)
    same = np.isclose(found or 0, gists, rtol=TOLERANCE, atol=1e-12, equal_nan=True).all(axis=1)
    return alike[int(same.argmax())] if same.any() else None


def explanation(slips: list[Plain], found: list[float]) -> str:
    if not (slip := matching(slips, found)):
        return ""
    ways = (SLIP_WORDING[code].format(*details) for code, *details in slip["changes"])
    return SLIP_SENTENCE.format(", or by ".join(ways))
