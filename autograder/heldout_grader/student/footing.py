"""Whether the lesson's variables are still what its worked cells made them.

Each variable is compared with a copy taken in this same Python, when its cell ran as written. So
the key holds no values, and neither the machine nor the seed can raise a false alarm.
"""

import ast
import copy
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd

from heldout_grader.analysis.effects import altered_by
from heldout_grader.analysis.flow import bound_by, flow_of, names_read, tree_of
from heldout_grader.answers.key import Key, LessonCell
from heldout_grader.roles import Role
from heldout_grader.student.runs import Run, Runs

Namespace = Mapping[str, Any]
# A variable as one cell of the lesson leaves it: the cell's position, and the name.
Version = tuple[int, str]


@dataclass(frozen=True)
class Drift:
    """`name` is not as `cell` makes it, because that was `edited` or the value was changed."""

    name: str
    cell: LessonCell
    edited: bool = False


def _copy(value: Any) -> Any:
    changeable = (pd.DataFrame, pd.Series, np.ndarray, list, dict, set)
    return copy.copy(value) if isinstance(value, changeable) else value


def _holds(value: Any, kept: Any) -> bool:
    """Whether `value` is still `kept`. New columns and new entries do no harm."""
    if value is kept:
        return True
    if type(value) is not type(kept):
        return False
    if isinstance(kept, pd.DataFrame):
        return kept.equals(value) or all(c in value and kept[c].equals(value[c]) for c in kept)
    if isinstance(kept, pd.Series | pd.Index):
        return bool(kept.equals(value))
    if isinstance(kept, np.ndarray):
        return bool(kept.shape == value.shape and kept.tobytes() == value.tobytes())
    if isinstance(kept, dict):
        return all(name in value and _holds(value[name], item) for name, item in kept.items())
    if isinstance(kept, list | tuple):
        return len(value) == len(kept) and all(map(_holds, value, kept))
    return isinstance(kept, Number | str | set | range) and bool(value == kept)


@lru_cache(maxsize=4096)
def _recipe(source: str, name: str) -> str:
    """The statements of a cell that go into `name`, so that an added `print` is no edit."""
    wanted, steps = {name}, []
    for statement in reversed(tree_of(source).body):
        step = ast.unparse(statement)
        if wanted & {*bound_by(statement), *altered_by(step)}:
            steps.append(step)
            wanted |= names_read(step)
    return "\n".join(reversed(steps))


class Footing:
    def __init__(self, key: Key, runs: Runs) -> None:
        self._cells, self._runs = key.cells, runs
        self._makers: dict[str, list[int]] = defaultdict(list)
        self._writes: dict[int, set[str]] = {}
        for position, cell in enumerate(key.cells):
            if cell.role in {Role.WORKED, Role.SEED}:
                self._writes[position] = {*flow_of(cell.source).binds, *cell.changes}
                for name in self._writes[position]:
                    self._makers[name].append(position)
        # What an answer is meant to assign is the student's to change.
        self._theirs = {name for e in key.checked for name in flow_of(e.solution).binds}
        self._kept: dict[Version, Any] = {}
        self._inherited: dict[Version, Drift] = {}
        self._making: dict[Version, Drift | None] = {}

    def first_maker(self, name: str) -> LessonCell | None:
        return self._cells[self._makers[name][0]] if self._makers.get(name) else None

    def _versions_made_by(self, run: Run) -> list[Version]:
        shape = flow_of(run.source).shape
        known = [p for p in self._writes if flow_of(self._cells[p].source).shape == shape]
        known = known or [p for p in self._writes if self._cells[p].id == run.cell]
        versions = [(p, name) for p in known for name in self._writes[p]]
        versions = versions or [(p, n) for n in run.made for p in self._makers.get(n, [])]
        return [v for v in versions if self._follows(run, v)]

    def _follows(self, run: Run, version: Version) -> bool:
        position, name = version
        return _recipe(run.source, name) == _recipe(self._cells[position].source, name)

    def before(self, run: Run, namespace: Namespace) -> None:
        self._making = {
            (p, name): self.drift(names_read(_recipe(run.source, name)), p, namespace, run.number)
            for p, name in self._versions_made_by(run)
        }

    def after(self, run: Run, namespace: Namespace) -> None:
        for version, cause in self._making.items():
            if cause:
                self._inherited[version] = cause
            elif version[1] in namespace and not run.error:
                self._inherited.pop(version, None)
                self._kept[version] = _copy(namespace[version[1]])
        self._making = {}

    def drift(
        self, names: Iterable[str], position: int, namespace: Namespace, until: int | None = None
    ) -> Drift | None:
        """The earliest reason why one of `names` is not as the cell at `position` expects it."""
        runs = self._runs[:until]
        found = []
        for name in sorted(set(names) - self._theirs):
            makers = [p for p in self._makers.get(name, []) if p < position]
            if makers and name in namespace:
                found.append(self._drift(name, makers, namespace[name], runs))
        return min(filter(None, found), key=lambda d: self._cells.index(d.cell), default=None)

    def _drift(self, name: str, makers: list[int], value: Any, runs: list[Run]) -> Drift | None:
        version, cell = (makers[-1], name), self._cells[makers[-1]]
        if version in self._kept and _holds(value, self._kept[version]):
            return None
        own = [run for run in runs if run.cell == cell.id]
        if own and not self._follows(own[-1], version):
            return Drift(name, cell, edited=True)
        if version in self._inherited:
            return self._inherited[version]
        if version not in self._kept and not any(name in run.made for run in runs):
            return None
        afresh = [p for p in makers if name in flow_of(self._cells[p].source).binds]
        afresh = [p for p in afresh if name not in names_read(self._cells[p].source)]
        return Drift(name, self._cells[(afresh or makers)[-1]])
