"""Call a student's function, and watch for what the exercise rules out."""

import inspect
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from types import FrameType
from typing import Any

from heldout_grader.answers import arguments
from heldout_grader.answers.kind import Plain
from heldout_grader.answers.problems import Problem, describe_error, wrong_type


def _name(module: str, function: str) -> str:
    """By its package, since the module that holds it may move."""
    return f"{module.partition('.')[0]}.{function}"


def watched_name(function: Callable[..., Any]) -> str:
    if not inspect.isfunction(inner := inspect.unwrap(function)):
        raise TypeError(f"`without` takes functions that are written in Python, not {function!r}")
    return _name(inner.__globals__["__name__"], inner.__code__.co_qualname)


@contextmanager
def _forbidding(names: list[str]) -> Iterator[None]:
    called = set()

    def note(frame: FrameType, event: str, argument: object) -> None:
        called.add(_name(frame.f_globals.get("__name__", ""), frame.f_code.co_qualname))

    before = sys.getprofile()
    sys.setprofile(note)
    try:
        yield
    finally:
        sys.setprofile(before)
    if used := sorted(called.intersection(names)):
        raise Problem("forbidden", function=used[0].partition(".")[2])


def require_function(value: Any, arity: int) -> None:
    if not callable(value):
        raise wrong_type("a function", value)
    try:
        inspect.signature(value).bind(*range(arity))
    except TypeError:
        raise Problem("arity", wanted=f"{arity} argument{'s' * (arity != 1)}") from None
    except ValueError:
        pass  # A built-in may not say what it takes.


def call(function: Callable[..., Any], given: Sequence[Any], probe: Plain) -> Any:
    before = probe.get("copies") and repr(arguments.encode(given))
    with _forbidding(probe["without"]) if "without" in probe else nullcontext():
        try:
            result = function(*given)
        except (Exception, SystemExit) as error:
            raise Problem("raised", error=describe_error(error)) from None
    if result is ... or (isinstance(result, tuple) and any(part is ... for part in result)):
        raise Problem("blank")
    if result is None:
        raise Problem("no_return")
    if before and before != repr(arguments.encode(given)):
        raise Problem("altered")
    return result
