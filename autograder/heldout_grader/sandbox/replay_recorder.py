"""Run a lesson's worked cells in the warm parent, and keep a replay of each that allows one."""

import builtins
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from formulaic.transforms import TRANSFORMS

from heldout_grader.analysis.flow import WORD, flow_of
from heldout_grader.sandbox.protocol import Limits
from heldout_grader.sandbox.replay_rules import catches_errors, independent, is_contained
from heldout_grader.sandbox.replays import Replay
from heldout_grader.sandbox.shell import Shell
from heldout_grader.sandbox.snapshots import (
    Snapshot,
    generator_states,
    library_settings,
    snapshot_of,
)

# Reading any other name that is withheld fails.
_PREDEFINED = {*vars(builtins), *TRANSFORMS}


def _changed(variables: dict[str, Any], since: dict[str, Any]) -> dict[str, Any]:
    return {n: value for n, value in variables.items() if n not in since or since[n] is not value}


def _files_here() -> dict[Path, bytes]:
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


class _Recorder:
    """Each cell runs on copies of its inputs alone, so a read that was not foreseen fails."""

    def __init__(self, shell: Shell, replays: dict[str, Replay]) -> None:
        self._shell, self._replays = shell, replays
        self._namespace = shell.user_ns
        self._empty = dict(shell.user_ns)
        # None stands for a variable that exists in a worker, but cannot be had here.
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
        unset = reads - self._variables.keys()
        withheld = reads - unset - inputs.keys()
        if not (is_contained(source) and withheld.isdisjoint(_PREDEFINED)):
            self._variables |= dict.fromkeys(flow.binds)
            return
        given = {name: known.copy_for(self._namespace) for name, known in inputs.items()}
        self._namespace.clear()
        self._namespace.update(self._empty | given)
        if source in self._replays and self._replays[source].play(self._namespace):
            outputs = self._replays[source].outputs
        else:
            outputs = self._run(source, inputs, given, unset)
        self._variables |= dict.fromkeys(flow.binds - given.keys())
        for name, value in outputs.items():
            # A wrong value here only makes later replays miss, but a function would catch again.
            usable = not (callable(value) and catches_errors(source))
            self._variables[name] = snapshot_of(value) if usable else None
            words = WORD.findall(value) if isinstance(value, str) else flow.later_reads
            self._mentions[name] = frozenset(words)

    def _run(
        self, source: str, inputs: dict[str, Snapshot], given: dict[str, Any], unset: set[str]
    ) -> dict[str, Any]:
        """The variables that the cell assigned or altered. Keeps a replay if one would be exact."""
        # From a fresh state, so that seeding always shows as a change.
        np.random.seed()
        generators, settings, files = generator_states(), library_settings(), _files_here()
        as_given = {name: snapshot_of(value) for name, value in given.items()}
        if self._shell.run_and_collect(source, Limits(), shown=False).failed:
            return {}
        assigned, files_now = self._assigned(), _files_here()
        outputs = _changed(assigned, since=given)
        altered = {n: v for n, v in given.items() if snapshot_of(v) != as_given[n]}
        if (
            not (altered or flow_of(source).imports or catches_errors(source))
            and given.keys() <= assigned.keys()
            and files.items() <= files_now.items()
            and (generators, settings) == (generator_states(), library_settings())
            and independent(list(outputs.values()), list(given.values()))
        ):
            new_files = {path: files_now[path] for path in files_now.keys() - files.keys()}
            self._replays[source] = Replay(inputs, unset, files, settings, outputs, new_files)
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
