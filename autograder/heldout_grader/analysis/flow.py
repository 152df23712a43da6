"""Which variables a cell reads and writes."""

import ast
import re
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

WORD = re.compile(r"[^\W\d]\w*")
# A cell that reads one of these can reach any variable, or the results of earlier cells.
REFLECTION = re.compile(r"globals|locals|vars|dir|eval|exec|get_ipython|In|Out|_+\d*|__main__")
# These install software or set up a display, and do nothing during grading.
SETUP_MAGICS = ("conda", "load_ext", "matplotlib", "pip", "reload_ext", "uv")
# IPython's syntax, where it only times the code or has no effect on it.
_IDLE_MAGICS = re.compile(
    r"\A\s*%%(time|capture)[ \t]*$|^%time[ \t]+"
    rf"|^(!|%(autoreload|autosave|config|{'|'.join(SETUP_MAGICS)})\b).*$",
    re.MULTILINE,
)
_FORMULA = re.compile(r"~|\w\(")
_CAPTIONS = {"label", "title", "xlabel", "ylabel", "loc", "name", "x", "y"}
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_DEFERRED = (*_DEFINITIONS, ast.Lambda, ast.GeneratorExp)


@dataclass(frozen=True)
class Flow:
    """`reads` come from earlier cells, and `later_reads` from where a function or formula is used.

    It may assign `binds` and surely assigns `settles`; it calls methods of, or stores into,
    `touches`. Its `shape` lists its statements, without comments and layout.
    """

    shape: tuple[str, ...]
    reads: frozenset[str] = frozenset()
    later_reads: frozenset[str] = frozenset()
    binds: frozenset[str] = frozenset()
    settles: frozenset[str] = frozenset()
    touches: frozenset[str] = frozenset()
    imports: bool = False
    opaque: bool = False


def parse(source: str) -> ast.Module | None:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def tree_of(source: str) -> ast.Module:
    """Empty for a cell that cannot be parsed."""
    return parse(source) or ast.Module([], [])


def _reads(node: ast.AST) -> set[str]:
    """The names that `node` may read before it has itself assigned them."""
    match node:
        case ast.Name(name, context):
            return set() if isinstance(context, ast.Store) else {name}
        case ast.AugAssign(ast.Name(name), _, value):
            return {name} | _reads(value)
        case ast.Constant(str(text)):
            # Formulas and queries look variables up by name.
            return {word for word in WORD.findall(text) if not REFLECTION.fullmatch(word)}
        case ast.Expr(ast.Constant()):
            return set()
        case ast.Subscript(table, ast.Constant()):
            return _reads(table)
        case ast.keyword(label, ast.Constant()) if label in _CAPTIONS:
            return set()
        case ast.For(target, items, body, otherwise):
            inside = _block_reads(body) - set(bound_by(target))
            return _reads(target) | _reads(items) | inside | _block_reads(otherwise)
        case ast.Lambda(arguments, result):
            return _reads(arguments) | (_reads(result) - _parameters(arguments))
        case ast.FunctionDef(_, arguments, body, decorators):
            inside = _block_reads(body) - _parameters(arguments)
            return inside.union(*map(_reads, [arguments, *decorators]))
    names: set[str] = set().union(*map(_reads, ast.iter_child_nodes(node)))
    if loops := getattr(node, "generators", None):
        names = names.difference(*(bound_by(loop.target) for loop in loops)) | _reads(loops[0].iter)
    return names


def _parameters(arguments: ast.arguments) -> set[str]:
    return {node.arg for node in ast.iter_child_nodes(arguments) if isinstance(node, ast.arg)}


def _settles(statement: ast.stmt) -> set[str]:
    certain = isinstance(statement, (ast.Assign, ast.Import, ast.ImportFrom, *_DEFINITIONS))
    return set(bound_by(statement)) if certain else set()


def _block_reads(statements: list[ast.stmt]) -> set[str]:
    reads: set[str] = set()
    for statement in reversed(statements):
        reads = (reads - _settles(statement)) | _reads(statement)
    return reads


def _later_reads(node: ast.AST) -> set[str]:
    if isinstance(node, _DEFERRED):
        return _reads(node)
    if isinstance(node, ast.Constant) and isinstance(node.value, str):
        return _reads(node) if _FORMULA.search(node.value) else set()
    return set().union(*map(_later_reads, ast.iter_child_nodes(node)))


def bound_by(node: ast.AST) -> Iterator[str]:
    if isinstance(node, _DEFINITIONS):
        yield node.name
        for inner in ast.walk(node):
            if isinstance(inner, ast.Global):
                yield from inner.names
    elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
        yield node.id
    elif isinstance(node, ast.alias):
        yield (node.asname or node.name).partition(".")[0]
    elif not isinstance(node, ast.comprehension):
        for child in ast.iter_child_nodes(node):
            yield from bound_by(child)


def _touches(tree: ast.AST) -> Iterator[str]:
    for node in ast.walk(tree):
        if (
            isinstance(node, ast.Attribute | ast.Subscript) and isinstance(node.value, ast.Name)
        ) or (isinstance(node, ast.keyword) and isinstance(node.value, ast.Name)):
            yield node.value.id


@lru_cache(maxsize=512)
def flow_of(source: str) -> Flow:
    tree = parse(source) or parse(_IDLE_MAGICS.sub("", source))
    words = frozenset(WORD.findall(source))
    unknown = Flow((source.strip(),), words, words, words, opaque=True)
    if tree is None:
        # Other magics or a syntax error: it may do anything with the names in it.
        return unknown
    try:
        return Flow(
            tuple(map(ast.dump, tree.body)),
            frozenset(_block_reads(tree.body)),
            frozenset(_later_reads(tree)),
            frozenset(bound_by(tree)),
            frozenset().union(*map(_settles, tree.body)),
            frozenset(_touches(tree)),
            imports=any(isinstance(node, ast.Import | ast.ImportFrom) for node in ast.walk(tree)),
        )
    except RecursionError:
        return unknown


@lru_cache(maxsize=512)
def names_read(source: str) -> frozenset[str]:
    """Its `reads`, without the words that stand only in strings."""
    reads, tree = flow_of(source).reads, parse(source)
    return reads & {n.id for n in ast.walk(tree) if isinstance(n, ast.Name)} if tree else reads


@lru_cache(maxsize=512)
def up_to_last_definition(source: str) -> str:
    """The cell without what follows its last function or class, or nothing if that is no less."""
    body = tree_of(source).body
    last = next((s for s in reversed(body) if isinstance(s, _DEFINITIONS)), None)
    return "\n".join(source.split("\n")[: last.end_lineno]) if last and last != body[-1] else ""


def uses_reflection(sources: Sequence[str]) -> bool:
    return any(
        REFLECTION.fullmatch(name)
        for flow in map(flow_of, sources)
        for name in (flow.reads if flow.opaque else flow.reads - flow.binds)
    )
