"""A table that a problem set can be asked on, and the words in which questions speak of it."""

import re
import tomllib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import pandas as pd

from heldout.datasets import DATA_FOLDER
from heldout_grader.errors import UserError
from heldout_grader.texts import listed


def as_markdown(text: str) -> str:
    """Text that stays text: no markup, and no mathematics between two dollar signs."""
    return re.sub(r"[\\`*_\[\]<>|&]", lambda m: f"&#{ord(m[0])};", text).replace("$", "\\\\$")


@dataclass(frozen=True, repr=False)
class Column:
    """In a blank it stands for its name. `description` may end with a unit in brackets."""

    name: str
    description: str = ""

    def __repr__(self) -> str:
        return self.name

    @property
    def words(self) -> str:
        """For a question: `mpg` (fuel economy). A name fits any sentence, so it comes first."""
        label = as_markdown(re.sub(r" *\([^()]*\)$", "", self.description))
        return f"`{self}` ({label})" if label and label != self.name else f"`{self}`"

    @property
    def unit(self) -> str:
        """For "in ..." in a question."""
        found = re.search(r"\(([^()]+)\)$", self.description)
        return as_markdown(found[1]) if found else f"the units of `{self}`"

    @property
    def axis(self) -> str:
        """A label, to stand between double quotes in code."""
        label = re.sub(r'["\\$]', "", self.description) or self.name
        return label[:1].upper() + label[1:]


class Columns(list[Column]):
    """In a blank they stand for the right-hand side of a formula."""

    def __repr__(self) -> str:
        return " + ".join(column.name for column in self)

    @property
    def words(self) -> str:
        return listed(f"`{column}`" for column in self)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self]


@dataclass(frozen=True)
class Description:
    """`row` is what one row is, as "house" or "person/people". Targets are never inputs."""

    targets: list[str]
    story: str = ""
    row: str = "row"
    date: str = ""
    group: str = ""
    columns: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Table:
    """A CSV file of complete rows, whose column names can stand in a formula."""

    path: Path
    description: Description

    @property
    def is_shipped(self) -> bool:
        return self.path.parent == DATA_FOLDER

    @cached_property
    def data(self) -> pd.DataFrame:
        return pd.read_csv(self.path, parse_dates=self._dates)

    @property
    def load(self) -> str:
        """The code that gives a student `data`."""
        folder = "ho.datasets.DATA_FOLDER / " if self.is_shipped else ""
        dates = f', parse_dates=["{self.description.date}"]' if self._dates else ""
        return f'pd.read_csv({folder}"{self.path.name}"{dates})'

    @property
    def _dates(self) -> list[str]:
        return [self.description.date] if self.description.date else []

    def column(self, name: str) -> Column:
        return Column(name, self.description.columns.get(name, ""))

    @cached_property
    def inputs(self) -> list[Column]:
        roles = {*self.description.targets, self.description.date, self.description.group}
        return [self.column(name) for name in self.data.columns if name not in roles]

    def is_number(self, column: Column) -> bool:
        return pd.api.types.is_numeric_dtype(self.data[column.name])

    @property
    def row(self) -> str:
        return self.description.row.partition("/")[0]

    @property
    def rows(self) -> str:
        return self.description.row.partition("/")[2] or f"{self.row}s"

    @property
    def story(self) -> str:
        """What the table is for, and a list of its columns."""
        targets = listed(self.column(name).words for name in self.description.targets)
        plain = f"You have a table of {len(self.data):,} {self.rows}, from which to predict "
        lines = [as_markdown(self.description.story) or f"{plain}{targets}.", ""]
        lines += ["| Column | Meaning | Values |", "|:--|:--|:--|"]
        for column in map(self.column, self.data.columns):
            meaning = as_markdown(column.description)
            lines.append(f"| `{column}` | {meaning} | {self._values(column)} |")
        return "\n".join(lines)

    def _values(self, column: Column) -> str:
        values = self.data[column.name]
        if column.name in self._dates:
            return f"{values.min():%Y-%m-%d} to {values.max():%Y-%m-%d}"
        if self.is_number(column):
            return f"{values.min():.10g} to {values.max():.10g}"
        levels = sorted(values.unique())
        return ", ".join(map(as_markdown, levels)) if len(levels) <= 8 else f"{len(levels)} levels"


def shipped_tables() -> dict[str, Table]:
    described = tomllib.loads((DATA_FOLDER / "tables.toml").read_text(encoding="utf-8"))
    return {
        name: Table(DATA_FOLDER / f"{name}.csv", Description(**fields))
        for name, fields in described.items()
    }


def shipped_table(name: str) -> Table:
    tables = shipped_tables()
    if name not in tables:
        raise UserError(f"No table is called '{name}'. Choose from {', '.join(tables)}.")
    return tables[name]
