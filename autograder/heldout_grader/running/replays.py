"""Run a lesson's worked cells once, in the warm parent, so that its forks can take the results.

A fork takes them only if each variable and file that the cell reads is exactly as it was.
"""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
import pandas as pd

from heldout_grader.running.flow import WORD, flow_of
from heldout_grader.running.shell import Shell
from heldout_grader.running.snapshots import (
    Snapshot,
    figure_style,
    generator_states,
    is_notebook_function,
    package_of,
    snapshot_of,
)
from heldout_grader.running.steps import Limits

_CONTAINERS = (list, tuple, set, frozenset, dict)
_IMMUTABLE = (type(None), int, float, str, range, np.generic, pd.Timestamp, pd.Index)
# Their objects are not affected by later changes to a table, as a `groupby` or a closure is.
_FINISHED_WORK = {"heldout", "matplotlib", "seaborn", "sklearn", "statsmodels"}


def _parts(value: Any) -> Iterator[Any]:
    yield value
    if isinstance(value, _CONTAINERS):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _parts(item)


def _independent(outputs: list[Any], inputs: list[Any]) -> bool:
    """Whether changing an input later would leave the outputs as they are, and the reverse."""
    given = {id(part): part for part in _parts(inputs)}
    arrays = [part for part in given.values() if isinstance(part, np.ndarray)]

    def stands_alone(part: Any) -> bool:
        if isinstance(part, _IMMUTABLE):
            return True
        if id(part) in given:
            return False
        if isinstance(part, np.ndarray):
            # A view of a table is read-only.
            return part.flags.writeable and not any(np.may_share_memory(part, a) for a in arrays)
        if is_notebook_function(part):
            return not (part.__closure__ or part.__kwdefaults__) and _independent(
                list(part.__defaults__ or ()), inputs
            )
        tables = isinstance(part, (*_CONTAINERS, pd.DataFrame, pd.Series))
        return tables or package_of(part) in _FINISHED_WORK

    return all(map(stands_alone, _parts(outputs)))


def _changed(variables: dict[str, Any], since: dict[str, Any]) -> dict[str, Any]:
    return {n: value for n, value in variables.items() if n not in since or since[n] is not value}


def _files_here() -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@dataclass(frozen=True)
class Replay:
    """What a cell made from `inputs` and the `files` then present, with nothing named `unset`."""

    inputs: dict[str, Snapshot]
    unset: set[str]
    files: dict[Path, bytes]
    outputs: dict[str, Any]
    new_files: dict[Path, bytes]

    def play(self, namespace: dict[str, Any]) -> bool:
        """Leave the cell's variables and files as running it would, or else return False."""
        with suppress(KeyError, OSError):
            if (
                self.unset.isdisjoint(namespace)
                and all(snapshot_of(namespace[n]) == then for n, then in self.inputs.items())
                and all(path.read_bytes() == then for path, then in self.files.items())
                and not any(path.exists() for path in self.new_files)
            ):
                for path, content in self.new_files.items():
                    path.write_bytes(content)
                namespace.update(self.outputs)
                return True
        return False


class _Recorder:
    """Each cell runs on copies of its inputs alone, so a read that was not foreseen fails."""

    def __init__(self, shell: Shell, replays: dict[str, Replay]) -> None:
        self._shell, self._replays = shell, replays
        self._namespace = shell.user_ns
        self._empty = dict(shell.user_ns)
        self._variables: dict[str, Snapshot | None] = {}
        # The names that a function or a formula looks up when it is used.
        self._mentions: dict[str, frozenset[str]] = {}

    def _reads(self, source: str) -> set[str]:
        names = set(flow_of(source).reads)
        while more := set().union(*(self._mentions.get(name, ()) for name in names)) - names:
            names |= more
        return names - self._empty.keys()

    def _assigned(self) -> dict[str, Any]:
        return _changed(self._namespace, since=self._empty | self._shell.user_ns_hidden)

    def add(self, source: str) -> None:
        flow, reads = flow_of(source), self._reads(source)
        inputs = {name: known for name in reads if (known := self._variables.get(name))}
        given = {name: known.copy_for(self._namespace) for name, known in inputs.items()}
        self._namespace.clear()
        self._namespace.update(self._empty | given)
        if source in self._replays and self._replays[source].play(self._namespace):
            outputs = self._replays[source].outputs
        else:
            outputs = self._run(source, inputs, given, reads - self._variables.keys())
        self._variables |= dict.fromkeys(flow.binds - given.keys())
        for name, value in outputs.items():
            self._variables[name] = snapshot_of(value)
            words = WORD.findall(value) if isinstance(value, str) else flow.later_reads
            self._mentions[name] = frozenset(words)

    def _run(
        self, source: str, inputs: dict[str, Snapshot], given: dict[str, Any], unset: set[str]
    ) -> dict[str, Any]:
        """The variables that the cell assigned or altered. Keeps a replay if one would be exact."""
        state, files = (generator_states(), figure_style()), _files_here()
        as_given = {name: snapshot_of(value) for name, value in given.items()}
        if self._shell.run_and_collect(source, Limits(), shown=False).failed:
            return {}
        assigned, files_now = self._assigned(), _files_here()
        outputs = _changed(assigned, since=given)
        altered = {n: v for n, v in given.items() if snapshot_of(v) != as_given[n]}
        if (
            not (altered or flow_of(source).imports or flow_of(source).opaque)
            and given.keys() <= assigned.keys()
            and files.items() <= files_now.items()
            and state == (generator_states(), figure_style())
            and _independent(list(outputs.values()), list(given.values()))
        ):
            new_files = {path: files_now[path] for path in files_now.keys() - files.keys()}
            self._replays[source] = Replay(inputs, unset, files, outputs, new_files)
        return altered | outputs


def record(sources: Sequence[str], shell: Shell, replays: dict[str, Replay]) -> None:
    """Run `sources` in the working folder, and add to `replays`. The shell is left empty."""
    recorder = _Recorder(shell, replays)
    try:
        with matplotlib.rc_context(), warnings.catch_warnings():
            for source in sources:
                recorder.add(source)
    finally:
        shell.reset()
