"""Which cells might alter something for a student, although the build saw them alter nothing.

A cell that sorts a table which the solution had left sorted is one. So is any call on an object
whose insides the build cannot watch.
"""

import ast
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from heldout_grader.analysis.flow import bound_by, flow_of, parse, tree_of

# What a call into any other package leaves behind can be neither seen nor undone.
KNOWN_PACKAGES = {
    *("collections", "heldout", "itertools", "math", "matplotlib", "numpy", "pandas", "scipy"),
    *("seaborn", "sklearn", "statsmodels"),
}
_ALTERING_METHODS = {
    *("add", "append", "appendleft", "clear", "discard", "extend", "fill", "insert", "pop"),
    *("popitem", "popleft", "put", "remove", "resize", "reverse", "setdefault", "sort", "update"),
    *("fit", "fit_predict", "fit_transform", "partial_fit", "set_output", "set_params"),
}
_SECOND_NAMES = (ast.Name, ast.Attribute, ast.Subscript, ast.IfExp, ast.BoolOp)


def imports_unknown(node: ast.AST) -> bool:
    match node:
        case ast.Import(names):
            return any(alias.name.partition(".")[0] not in KNOWN_PACKAGES for alias in names)
        case ast.ImportFrom(module):
            return str(module).partition(".")[0] not in KNOWN_PACKAGES
    return False


def _root(node: ast.AST) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""


def _altered(node: ast.AST) -> Iterator[str]:
    match node:
        case (
            ast.Attribute(ctx=ast.Store() | ast.Del()) | ast.Subscript(ctx=ast.Store() | ast.Del())
        ):
            yield _root(node)
        case ast.Call(ast.Name("next"), [iterator, *_]):
            yield _root(iterator)
        case ast.Call(function, _, options):
            yield from (_root(option.value) for option in options if option.arg == "out")
            if getattr(function, "attr", "") in _ALTERING_METHODS or any(
                option.arg == "inplace" for option in options
            ):
                yield _root(function)


@lru_cache(maxsize=512)
def altered_by(source: str) -> frozenset[str]:
    """The variables that a cell plainly alters in place."""
    return frozenset(name for node in _in_order([tree_of(source)]) for name in _altered(node))


def _in_order(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """Without the insides of functions, which do nothing until they are called."""
    waiting = list(nodes)[::-1]
    while waiting:
        if not isinstance(node := waiting.pop(), ast.FunctionDef):
            yield node
            waiting += list(ast.iter_child_nodes(node))[::-1]


def _alters_older(statements: list[ast.stmt]) -> bool:
    """Whether they store into anything but what they themselves have just made."""
    # `np.append` and its like return new arrays.
    made = {"", "np"}
    for node in _in_order(statements):
        if not made.issuperset(_altered(node)):
            return True
        match node:
            case ast.Assign(targets, value):
                values = getattr(value, "elts", [value])
                new = not any(isinstance(each, _SECOND_NAMES) for each in values)
            case ast.For(target, items):
                targets, values = [target], getattr(items, "elts", [items])
                new = all(isinstance(each, ast.Name) and each.id in made for each in values)
            case _:
                continue
        names = {name for target in targets for name in bound_by(target)}
        made = made | names if new else made - names
    return False


def _introduced(tree: ast.Module) -> Iterator[str]:
    """Its names for things that can change, or change others, unseen."""
    for node in ast.walk(tree):
        if imports_unknown(node):
            yield from bound_by(node)
        elif isinstance(node, ast.ClassDef) or (
            isinstance(node, ast.FunctionDef) and _alters_older(node.body)
        ):
            yield node.name


@lru_cache(maxsize=512)
def _effects(source: str) -> tuple[bool, frozenset[str]]:
    """Whether a cell alters older objects or uses what it introduces, and what it introduces."""
    if flow_of(source).opaque or not (tree := parse(source)):
        return True, flow_of(source).binds
    names = frozenset(_introduced(tree))
    if any(isinstance(node, ast.Name) and node.id in names for node in ast.walk(tree)):
        return True, names | flow_of(source).binds
    return _alters_older(tree.body), names


def may_alter(sources: Sequence[str]) -> list[bool]:
    """Whatever is made from an unwatched thing is unwatched too."""
    unwatched = {"open"}
    found = []
    for source in sources:
        flow, (alters, introduced) = flow_of(source), _effects(source)
        uses = not unwatched.isdisjoint(flow.reads)
        unwatched = (unwatched | flow.binds if uses else unwatched - flow.settles) | introduced
        found.append(alters or uses)
    return found
