"""Run code for the grader's own purposes, without its showing or upsetting anything."""

import io
import random
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any

import numpy as np


@contextmanager
def quietly() -> Iterator[None]:
    sink = io.StringIO()
    with warnings.catch_warnings(action="ignore"), redirect_stdout(sink), redirect_stderr(sink):
        yield


def generator_states() -> tuple[Any, Any]:
    """Of the two global generators, from which anything draws that is given no seed."""
    return np.random.get_state(), random.getstate()


def restore_generators(states: tuple[Any, Any]) -> None:
    np.random.set_state(states[0])
    random.setstate(states[1])
