"""Calls made inside the worker that runs a master, between its cells."""

import copy
import hashlib
import os
import pickle
import sys
import traceback
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from heldout_grader.analysis.skipping import HIDDEN_STATE
from heldout_grader.answers.key import Plain
from heldout_grader.authoring import exercise
from heldout_grader.sandbox.snapshots import generator_states, library_settings, package_of

_CONTAINERS = (pd.DataFrame, pd.Series, np.ndarray, list, dict, set, np.random.Generator)
# Their objects either have a fingerprint or stay as they were made.
_WATCHED_PACKAGES = {"builtins", "datetime", "heldout", "numpy", "pandas", "statsmodels"}

_fingerprints: dict[str, tuple[object, object]] = {}
_opened: list[tuple[str, bool]] = []
_set_aside: dict[str, Any] = {}
_solved: dict[str, dict[str, Any]] = {}


def take_declaration(namespace: dict[str, Any]) -> Plain | None:
    return exercise.declared.pop() if exercise.declared else None


def global_generators(namespace: dict[str, Any]) -> str:
    return hashlib.sha1(repr(generator_states()).encode()).hexdigest()


def _is_importing() -> bool:
    return any(frame.f_code.co_name == "_find_and_load" for frame, _ in traceback.walk_stack(None))


def watch_files(namespace: dict[str, Any], names: list[str]) -> None:
    """From now on, note which of these files are opened, and whether by a module's import."""
    watched = {Path(name).resolve(): name for name in names}

    def note(event: str, details: tuple[Any, ...]) -> None:
        is_path = event == "open" and isinstance(details[0], str | os.PathLike)
        if is_path and (name := watched.get(Path(details[0]).resolve())):
            _opened.append((name, _is_importing()))

    if watched:
        sys.addaudithook(note)


def take_opened(namespace: dict[str, Any]) -> list[tuple[str, bool]]:
    opened = list(_opened)
    _opened.clear()
    return opened


def _fingerprint(value: Any) -> object:
    if isinstance(value, pd.DataFrame | pd.Series):
        frame = pd.DataFrame(value)
        try:
            cells = pd.util.hash_pandas_object(frame).to_numpy().tobytes()
        except TypeError:
            cells = repr(frame.to_numpy().tolist()).encode()
        return hashlib.sha1(cells).digest(), repr([frame.dtypes.to_dict(), frame.index.names])
    if isinstance(value, dict):
        return [(repr(name), _fingerprint(item)) for name, item in value.items()]
    if isinstance(value, list):
        return [_fingerprint(item) for item in value]
    if isinstance(value, np.ndarray):
        return value.shape, hashlib.sha1(value.tobytes()).digest()
    if isinstance(value, set | np.random.Generator | np.random.RandomState):
        return pickle.dumps(value)
    return id(value)


def _changes_unseen(value: Any) -> bool:
    """Whether merely using it, as with an Axes, a sampler or a reader, may leave it different."""
    if isinstance(value, list | tuple | dict):
        return any(map(_changes_unseen, value.values() if isinstance(value, dict) else value))
    if isinstance(value, np.ndarray):
        return value.dtype == object and any(map(_changes_unseen, value.flat))
    unwatched = not callable(value) and package_of(value) not in _WATCHED_PACKAGES
    return unwatched or isinstance(value, Iterator)


def _hidden_state(seeded: bool) -> object:
    files = sorted((str(path), path.stat().st_mtime_ns) for path in Path().rglob("*"))
    # Drawing from a generator that was never seeded changes nothing that can be relied on.
    return seeded and generator_states(), library_settings(), files


def changed_in_place(namespace: dict[str, Any], seeded: bool, reads: list[str]) -> list[str]:
    """The variables that still name the same object as at the last call, with other contents."""
    now = {
        name: (value, _fingerprint(value))
        for name, value in namespace.items()
        if not name.startswith("_") and name not in {"In", "Out"}
    }
    now[HIDDEN_STATE] = (None, _hidden_state(seeded))
    before = dict(_fingerprints)
    _fingerprints.clear()
    _fingerprints.update(now)
    changed = {
        name
        for name, (value, contents) in now.items()
        if name in before and before[name][0] is value and before[name][1] != contents
    }
    if any(_changes_unseen(before[name][0]) for name in reads if name in before):
        changed.add(HIDDEN_STATE)
    return sorted(changed)


def _copy(value: Any) -> Any:
    if isinstance(value, np.random.Generator):
        return copy.deepcopy(value)
    return copy.copy(value) if isinstance(value, _CONTAINERS) else value


def step_aside(namespace: dict[str, Any], needs: list[str]) -> None:
    """Work on copies from now on, with the solutions of `needs` and of no other exercise."""
    _set_aside.update(namespace)
    for name in needs:
        namespace.update(_solved[name])
    namespace.update({n: _copy(value) for n, value in namespace.items() if not n.startswith("_")})


def step_back(namespace: dict[str, Any], name: str, binds: list[str]) -> None:
    """Keep what the solution of `name` made, and return to the state in which it was skipped."""
    _solved[name] = {
        variable: value
        for variable, value in namespace.items()
        if variable in binds
        or (
            isinstance(value, pd.DataFrame | pd.Series)
            and _fingerprint(value) != _fingerprint(_set_aside.get(variable))
        )
    }
    namespace.clear()
    namespace.update(_set_aside)
    _set_aside.clear()
