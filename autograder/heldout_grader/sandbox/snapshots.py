"""Exact snapshots of a notebook's plain variables, and of the state that no variable holds."""

import inspect
import io
import pickle
import random
import sys
from contextlib import suppress
from dataclasses import dataclass
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
import pandas as pd

PROTOCOL = 5
_PLAIN_PACKAGES = {"builtins", "datetime", "numpy", "pandas"}


def package_of(value: object) -> str:
    return type(value).__module__.partition(".")[0]


def is_notebook_function(value: object) -> bool:
    return isinstance(value, FunctionType) and value.__module__ == "__main__"


class _PlainPickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, pd.api.extensions.ExtensionArray) and package_of(value) == "pandas":
            # A fresh view has no cached attributes, which merely reading a column can add.
            return value[:].__reduce_ex__(PROTOCOL)
        # A function or class is pickled by name, which identifies only a library's.
        if inspect.isroutine(value) or inspect.isclass(value):
            plain = getattr(value, "__module__", "") != "__main__"
        else:
            plain = package_of(value) in _PLAIN_PACKAGES
        if not plain:
            raise pickle.PicklingError
        return NotImplemented


def _pickled(value: object) -> bytes:
    stream = io.BytesIO()
    pickler = _PlainPickler(stream, PROTOCOL)
    # Otherwise the bytes depend on which equal strings happen to be one object.
    pickler.fast = True
    pickler.dump(value)
    return stream.getvalue()


@dataclass(frozen=True)
class Snapshot:
    """Values with equal snapshots behave alike. It never leaves the process or its forks."""

    data: bytes = b""
    module: ModuleType | None = None
    code: CodeType | None = None

    def copy_for(self, namespace: dict[str, Any]) -> Any:
        if self.module:
            return self.module
        data = pickle.loads(self.data)
        return FunctionType(self.code, namespace, argdefs=data) if self.code else data


def snapshot_of(value: Any) -> Snapshot | None:
    """None for what cannot be compared or copied exactly, such as a fitted model or a closure."""
    with suppress(Exception):
        if isinstance(value, ModuleType):
            return Snapshot(module=value)
        if not is_notebook_function(value):
            return Snapshot(_pickled(value))
        if not (value.__closure__ or value.__kwdefaults__ or vars(value)):
            return Snapshot(_pickled(value.__defaults__), code=value.__code__)
    return None


def generator_states() -> object:
    return pickle.dumps(np.random.get_state()), random.getstate()


def library_settings() -> str:
    matplotlib = sys.modules.get("matplotlib")
    style = dict.items(matplotlib.rcParams) if matplotlib else ()
    return repr((style, vars(pd.options), np.geterr(), np.get_printoptions()))
