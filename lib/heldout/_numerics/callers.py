"""Looks up the stack for the user's own code: its names, and the line to warn at."""

import inspect
import re
import warnings
from types import FrameType
from typing import Any

import numpy as np

# contextlib stands between the user and a decorated function.
_OURS = ("heldout", "contextlib")


def caller_namespace(*formulas: str) -> dict[str, Any]:
    """The caller's own functions and values that these formulas mention.

    >>> cutoff = 3
    >>> caller_namespace("y ~ I(x > cutoff)")
    {'cutoff': 3}
    """
    frame = _callers()[0]
    visible = {**frame.f_globals, **frame.f_locals}
    names = re.findall(r"\w+", " ".join(map(str, formulas)))
    # formulaic supplies np itself, and a result that holds a module cannot be pickled.
    return {
        name: visible[name]
        for name in names
        if name in visible and not (name == "np" and visible[name] is np)
    }


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """Warn at the user's line, however deep in this package the cause was found."""
    warnings.warn(message, category, stacklevel=_callers()[1])


def _callers() -> tuple[FrameType, int]:
    """The nearest frame outside this package, and how many calls away it is."""
    frame, depth = inspect.currentframe(), 0
    assert frame is not None
    while frame.f_back and str(frame.f_globals.get("__name__")).split(".")[0] in _OURS:
        if frame.f_code.co_filename.startswith("<doctest"):
            break
        frame, depth = frame.f_back, depth + 1
    return frame, depth
