"""`draw`, with which a problem set chooses what to ask. See docs/problem-sets.md."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from string import ascii_lowercase
from typing import TypeVar

import numpy as np

from heldout_grader.problem_sets.tables import Column, Columns, Table

Chosen = TypeVar("Chosen")

# An input is "related" to the target if it is among this many that follow it most closely.
CLOSEST = 3


class Unsuitable(Exception):
    """This draw cannot be used. It says what the set needs."""


@dataclass(frozen=True)
class Options:
    """Of a choice: `text` for the prompt, `right` for the solution, `wrong` for `exercise`."""

    text: str
    right: str
    wrong: dict[str, str]


class Draw:
    """The choices of one part. No column is drawn twice, and `made` lists all that was."""

    def __init__(self, table: Table, seed: str) -> None:
        self._table = table
        self._random = random.Random(seed)
        self._used: set[Column] = set()
        self.made: list[str] = []

    def require(self, condition: object, what: str) -> None:
        """Draw again unless `condition` holds. `what` completes "This set needs ..."."""
        if not condition:
            raise Unsuitable(what)

    def some_of(self, options: Sequence[Chosen], count: int) -> list[Chosen]:
        """In a random order."""
        self.require(len(options) >= count, f"{count} values to choose among")
        # Of the generator's methods, only `random` gives the same numbers in every Python.
        chosen = sorted(options, key=lambda _: self._random.random())[:count]
        self.made.append(repr(chosen))
        return chosen

    def one_of(self, *options: Chosen) -> Chosen:
        return self.some_of(options, 1)[0]

    def seed(self) -> int:
        return self.some_of(range(100, 1000), 1)[0]

    def size(self, most: int = 500) -> int:
        """A number of rows for a sample: half to nine tenths of the table, or of `most`."""
        rows = min(len(self._table.data), most)
        return self.some_of(range(rows // 2, rows * 9 // 10), 1)[0]

    def _columns(self, among: Sequence[Column], count: int, what: str) -> Columns:
        free = [column for column in among if column not in self._used]
        wanted = count + len(among) - len(free)
        self.require(len(free) >= count, f"{what}: {wanted} of them, and it has {len(among)}")
        chosen = Columns(self.some_of(free, count))
        self._used.update(chosen)
        return chosen

    def _above_zero(self, columns: Sequence[Column]) -> list[Column]:
        return [column for column in columns if self._table.data[column.name].min() > 0]

    def target(self, positive: bool = False) -> Column:
        targets = list(map(self._table.column, self._table.description.targets))
        if positive:
            targets = self._above_zero(targets)
            self.require(targets, "a target that is always above zero, so that it has a logarithm")
        return self._columns(targets, 1, "targets")[0]

    def numbers(
        self,
        count: int,
        positive: bool = False,
        distinct: int = 2,
        related_to: Column | None = None,
    ) -> Columns:
        """Numeric inputs that take at least `distinct` values."""
        data = self._table.data
        among = [
            column
            for column in filter(self._table.is_number, self._table.inputs)
            if data[column.name].nunique() >= distinct
        ]
        among = self._above_zero(among) if positive else among
        if related_to:
            ranks = data[related_to.name].rank()
            among.sort(key=lambda column: -round(abs(data[column.name].rank().corr(ranks)), 6))
            among = among[: max(CLOSEST, count + len(self._used.intersection(among)))]
        what = "numeric inputs" + " that are always above zero" * positive
        what += f" with {distinct} or more different values" * (distinct > 2)
        return self._columns(among, count, what)

    def number(
        self, positive: bool = False, distinct: int = 2, related_to: Column | None = None
    ) -> Column:
        return self.numbers(1, positive, distinct, related_to)[0]

    def categories(self, count: int, fewest: int = 2, most: int = 12) -> Columns:
        """Categorical inputs, by their number of levels."""
        among = [
            column
            for column in self._table.inputs
            if not self._table.is_number(column)
            and fewest <= self._table.data[column.name].nunique() <= most
        ]
        return self._columns(among, count, f"categorical inputs with {fewest} to {most} levels")

    def category(self, fewest: int = 2, most: int = 12) -> Column:
        return self.categories(1, fewest, most)[0]

    def date(self) -> Column:
        self.require(self._table.description.date, "a column of dates: name it with --date")
        return self._table.column(self._table.description.date)

    def group(self) -> Column:
        what = "a column of groups, such as stores: name it with --group"
        self.require(self._table.description.group, what)
        return self._table.column(self._table.description.group)

    def levels(self, column: Column, count: int) -> list[str]:
        return self.some_of(sorted(self._table.data[column.name].unique()), count)

    def level(self, column: Column) -> str:
        return self.levels(column, 1)[0]

    def value(self, column: Column, low: float = 0.2, high: float = 0.8) -> float | str:
        """A value that the column takes between two quantiles, rounded, or a date as text."""
        quantile = self.one_of(*np.linspace(low, high, 41).round(4).tolist())
        values = self._table.data[column.name]
        value = values.quantile(quantile, interpolation="nearest")
        if column.name == self._table.description.date:
            return f"{value:%Y-%m-%d}"
        spread = values.quantile(0.9) - values.quantile(0.1) or values.std()
        rounded = round(float(value), 1 - int(np.floor(np.log10(spread))))
        return int(rounded) if rounded.is_integer() else rounded

    def options(self, right: str, wrong: Mapping[str, str]) -> Options:
        """Shuffle the options of a choice. `wrong` gives the reason against each of the others."""
        texts = [right, *wrong]
        order = self.some_of(range(len(texts)), len(texts))
        letters = dict(zip((texts[index] for index in order), ascii_lowercase, strict=False))
        return Options(
            "\n".join(f"- **{letter}.** {text}" for text, letter in letters.items()),
            letters[right],
            {letters[text]: reason for text, reason in wrong.items()},
        )
