"""Change the target in the rows that a function is given, and see whether its predictions follow.

Whatever was learnt from those rows moves with them, and whatever came from elsewhere stays behind.
The inputs are left as they are, so a cut-off, a named level or a tree works as it did.
"""

import random
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from heldout_grader.answers.numbers import Floats

# Downwards, since a cut-off on a target is more often a ceiling than a floor.
FACTORS = (0.5, 0.6)
# A target with no more values than this is a rating or a class, which a factor would break.
MOST_CLASSES = 20
# Shares of the move. Honest methods follow a positive target closely, and others roughly.
LEEWAY, WIDE_LEEWAY = 0.1, 0.5


@dataclass(frozen=True)
class Disguise:
    """The target becomes `factor * target + shift`."""

    factor: float
    shift: float
    leeway: float

    def _shares(self, before: Floats, after: Floats) -> Floats:
        """How much of the move each prediction made, where it had one to make."""
        due = self.factor * before + self.shift
        with np.errstate(all="ignore"):
            if self.factor > 0:
                shares = np.log(np.abs(after / before)) / np.log(self.factor)
            else:
                shares = (after - before) / (due - before)
        return np.asarray(shares[due != before])

    def is_followed(self, before: Floats, after: Floats) -> bool:
        """Row by row, or else on average, as a model of the target less an input does."""
        by_row = self._shares(before, after)
        of_mean = self._shares(before.mean(keepdims=True), after.mean(keepdims=True))
        if not len(by_row):
            return True
        return any(
            1 - self.leeway <= share <= 1 + WIDE_LEEWAY for share in [np.median(by_row), *of_mean]
        )


def _disguise_of(target: "pd.Series[Any]", chance: random.Random) -> Disguise:
    least, most = target.agg(["min", "max"]).tolist()
    if least < 0 or target.nunique() <= MOST_CLASSES:
        return Disguise(-1, least + most, WIDE_LEEWAY)
    factor = chance.uniform(*FACTORS)
    # A method that splits its rows at random is steady only to a few standard errors.
    unsteady = 3 * target.std() / np.sqrt(len(target)) / ((1 - factor) * target.mean())
    leeway = np.clip(unsteady, LEEWAY, WIDE_LEEWAY) if least > 0 else WIDE_LEEWAY
    return Disguise(factor, 0, float(leeway))


def _is_numbers(values: Any) -> bool:
    is_column = isinstance(values, pd.Series | np.ndarray) and values.ndim == 1
    return is_column and values.dtype.kind in "iuf"


def _outcomes(given: list[Any], new: Any) -> list[tuple[Any, Any]]:
    """Where the numbers are that the rows to predict lack, as (holder, key)."""
    places: list[tuple[Any, Any]] = []
    for position, argument in enumerate(given):
        if isinstance(argument, pd.DataFrame) and isinstance(new, pd.DataFrame):
            places += [(argument, name) for name in argument if name not in new]
        elif _is_numbers(argument) and len(argument) != len(new):
            # As in (X, y, new X), where `y` comes last.
            places = [(given, position)]
    return [(holder, key) for holder, key in places if _is_numbers(holder[key])]


def _rows_to_predict(given: list[Any], size: int) -> Any:
    tables = (
        each for each in reversed(given) if isinstance(each, pd.DataFrame | pd.Series | np.ndarray)
    )
    return next((table for table in tables if len(table) == size), None)


def disguise(given: list[Any], predicted: Floats, seed: int) -> Disguise | None:
    """Disguise the arguments in place. None, if they hold nothing on the scale of `predicted`."""
    if (new := _rows_to_predict(given, len(predicted))) is None:
        return None
    places, middle = _outcomes(given, new), np.median(predicted)
    columns = [pd.Series(holder[key]) for holder, key in places]
    targets = [column for column in columns if column.min() <= middle <= column.max()]
    if not targets:
        return None
    chance = random.Random(seed)
    target = min(targets, key=lambda column: abs(column.median() - middle))
    chosen = _disguise_of(target, chance)
    for (holder, key), column in zip(places, columns, strict=True):
        # Other amounts that are known only afterwards, such as the target's parts, keep in step.
        if column is target or (chosen.factor > 0 and column.nunique() > MOST_CLASSES):
            holder[key] = chosen.factor * holder[key] + chosen.shift
    if isinstance(new, pd.DataFrame) and new.index.dtype.kind == "i":
        # In the same order, but no longer a way to look the rows up.
        new.index = new.index + chance.randrange(10**7, 10**8)
    return chosen
