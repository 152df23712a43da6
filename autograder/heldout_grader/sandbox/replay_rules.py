"""Which cells the warm parent may run, and which results it may hand on."""

import ast
import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from heldout_grader.analysis.effects import imports_unknown
from heldout_grader.analysis.flow import parse, uses_reflection
from heldout_grader.sandbox.snapshots import is_notebook_function, package_of

_FAR_REACHING = re.compile(
    r"__\w+__|open|[sd]e[tl]attr|(re)?set_\w*options?|options|seterr\w*|register\w*|use|switch_\w+"
)
_CONTAINERS = (list, tuple, set, frozenset, dict)
_IMMUTABLE = (type(None), int, float, str, range, np.generic, pd.Timestamp, pd.Index)
# Their objects are not affected by later changes to a table, as a `groupby` or a closure is.
_FINISHED_WORK = {"heldout", "matplotlib", "seaborn"}


def _is_contained(node: ast.AST) -> bool:
    match node:
        case ast.Attribute(ctx=ast.Store() | ast.Del()):
            return False
        case ast.Name(name) | ast.Attribute(attr=name) | ast.alias(name):
            return not _FAR_REACHING.fullmatch(name)
    return not imports_unknown(node)


def catches_errors(source: str) -> bool:
    """Such code may hide that the parent lacks a variable which a student has."""
    return any(isinstance(node, ast.ExceptHandler) for node in ast.walk(ast.parse(source)))


def is_contained(source: str) -> bool:
    """Whether all that a cell can do shows in its variables, its files or `library_settings`."""
    tree = parse(source)
    return bool(tree and not uses_reflection([source]) and all(map(_is_contained, ast.walk(tree))))


def _parts(value: Any) -> Iterator[Any]:
    yield value
    if isinstance(value, _CONTAINERS):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _parts(item)


def independent(outputs: list[Any], inputs: list[Any]) -> bool:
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
            return not (part.__closure__ or part.__kwdefaults__) and independent(
                list(part.__defaults__ or ()), inputs
            )
        if package_of(part) == "statsmodels":
            # Without a formula, a fit keeps the very arrays that it was given.
            return hasattr(getattr(part, "model", part), "formula")
        tables = isinstance(part, (*_CONTAINERS, pd.DataFrame, pd.Series))
        return tables or package_of(part) in _FINISHED_WORK

    return all(map(stands_alone, _parts(outputs)))
