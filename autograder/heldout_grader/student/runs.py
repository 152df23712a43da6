"""The cells that this Python has run, and which variables each really made."""

import ast
import re
from dataclasses import dataclass, replace

from heldout_grader.analysis.flow import bound_by, flow_of, tree_of

# In a cell that Python cannot parse, these are the lines that were meant to assign.
ASSIGNS = re.compile(r"^(?:def +(\w+)|(\w+) *=)", re.MULTILINE)


@dataclass(frozen=True)
class Run:
    """`cell` is the editor's id for the cell, if it sends one. An error left `unmade` unmade."""

    number: int
    cell: str
    source: str
    made: frozenset[str]
    unmade: frozenset[str] = frozenset()
    error: str = ""

    def assigns(self, name: str) -> bool:
        return name in self.made or name in self.unmade


class Runs(list[Run]):
    def begin(self, cell: str, source: str) -> None:
        flow = flow_of(source)
        self.append(Run(len(self), cell, source, _meant(source) if flow.opaque else flow.binds))

    def fail(self, error: BaseException, line: int) -> None:
        """The latest cell stopped at `line`, which is 0 if none of it ran."""
        run = self[-1]
        begun = [s for s in tree_of(run.source).body if s.lineno <= line]
        # A loop or a `with` may have assigned its variables before it failed.
        done = [s for s in begun if hasattr(s, "body") or (s.end_lineno or 0) < line]
        made = frozenset(name for statement in done for name in bound_by(statement))
        self[-1] = replace(run, made=made, unmade=run.made - made, error=type(error).__name__)

    def last_to_make(self, name: str) -> Run | None:
        return next((run for run in reversed(self) if name in run.made), None)

    def standing(self, name: str, home: str) -> list[Run]:
        """The latest run of the cell `home`, and of each other that still assigns `name`."""
        latest = {run.cell: run for run in self if run.cell or run.assigns(name)}
        found = [run for run in latest.values() if run.assigns(name) or run.cell == home]
        return sorted(found, key=lambda run: run.number)


def _meant(source: str) -> frozenset[str]:
    return frozenset(function or variable for function, variable in ASSIGNS.findall(source))


def assigned_call(source: str, name: str) -> str:
    """The function whose result the cell last stores in `name`, as it is written there."""
    for statement in reversed(tree_of(source).body):
        match statement:
            case ast.Assign([ast.Name(target)], ast.Call(function)) if target == name:
                return f"{ast.unparse(function)}()"
    return ""
