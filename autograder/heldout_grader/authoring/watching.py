"""Calls made inside the worker that runs a master, to learn what each cell changes."""

import hashlib
import pickle
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from heldout_grader.analysis.skipping import HIDDEN_STATE
from heldout_grader.answers.surroundings import generator_states

# Their objects either have a fingerprint or stay as they were made.
_WATCHED_PACKAGES = {"builtins", "datetime", "heldout", "numpy", "pandas", "statsmodels"}

_fingerprints: dict[str, tuple[object, object]] = {}


def global_generators(namespace: dict[str, Any]) -> str:
    return hashlib.sha1(pickle.dumps(generator_states())).hexdigest()


def _pickled_estimator(value: Any) -> bytes:
    """Empty for anything else, and for a pipeline that holds a lambda."""
    with suppress(pickle.PicklingError, AttributeError, TypeError):
        if type(value).__module__.startswith("sklearn."):
            return pickle.dumps(value)
    return b""


def fingerprint(value: Any) -> object:
    if isinstance(value, pd.DataFrame | pd.Series):
        frame = pd.DataFrame(value)
        try:
            cells = pd.util.hash_pandas_object(frame).to_numpy().tobytes()
        except TypeError:
            cells = repr(frame.to_numpy().tolist()).encode()
        return hashlib.sha1(cells).digest(), repr([frame.dtypes.to_dict(), frame.index.names])
    if isinstance(value, dict):
        return [(repr(name), fingerprint(item)) for name, item in value.items()]
    if isinstance(value, list):
        return [fingerprint(item) for item in value]
    if isinstance(value, np.ndarray):
        return value.shape, hashlib.sha1(value.tobytes()).digest()
    if isinstance(value, set | np.random.Generator | np.random.RandomState):
        return pickle.dumps(value)
    return _pickled_estimator(value) or id(value)


def _changes_unseen(value: Any) -> bool:
    """Whether merely using it, as with an Axes, a sampler or a reader, may leave it different."""
    if isinstance(value, list | tuple | dict):
        return any(map(_changes_unseen, value.values() if isinstance(value, dict) else value))
    if isinstance(value, np.ndarray):
        return value.dtype == object and any(map(_changes_unseen, value.flat))
    unwatched = (
        not callable(value) and type(value).__module__.partition(".")[0] not in _WATCHED_PACKAGES
    )
    return (unwatched and not _pickled_estimator(value)) or isinstance(value, Iterator)


def _library_settings() -> str:
    matplotlib = sys.modules.get("matplotlib")
    style = dict.items(matplotlib.rcParams) if matplotlib else ()
    learning = (sklearn := sys.modules.get("sklearn")) and sklearn.get_config()
    return repr((style, vars(pd.options), np.geterr(), np.get_printoptions(), learning))


def _hidden_state(seeded: bool) -> object:
    files = sorted((str(path), path.stat().st_mtime_ns) for path in Path().rglob("*"))
    # Drawing from a generator that was never seeded changes nothing that can be relied on.
    return seeded and pickle.dumps(generator_states()), _library_settings(), files


def changed_in_place(namespace: dict[str, Any], seeded: bool, reads: list[str]) -> list[str]:
    """The variables that still name the same object as at the last call, with other contents."""
    now = {
        name: (value, fingerprint(value))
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
