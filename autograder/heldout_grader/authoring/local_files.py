"""Find the data files and modules that must travel with a lesson."""

import ast
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from heldout_grader.errors import UserError
from heldout_grader.running.flow import parse


def _nodes(sources: Sequence[str]) -> Iterator[ast.AST]:
    return (node for source in sources if (tree := parse(source)) for node in ast.walk(tree))


def _spelt_path(node: ast.AST) -> str:
    """What a string, `Path("a") / "b"` or `os.path.join("a", "b")` stands for."""
    match node:
        case ast.Constant(str(text)):
            return text
        case ast.BinOp(left, ast.Div(), right):
            parts = [left, right]
        case ast.Call(ast.Name("Path") | ast.Attribute(attr="Path" | "join"), parts):
            pass
        case _:
            return ""
    texts = list(map(_spelt_path, parts))
    return "/".join(texts) if all(texts) else ""


def _modules(folder: Path, sources: Sequence[str]) -> Iterator[str]:
    for node in _nodes(sources):
        if isinstance(node, ast.Import | ast.ImportFrom):
            names = [str(node.module)] if isinstance(node, ast.ImportFrom) else []
            for name in names or [alias.name for alias in node.names]:
                module = folder / f"{name}.py"
                # A lesson on pandas may well have a master called pandas.py.
                if module.is_file() and b"heldout_grader.authoring" not in module.read_bytes():
                    yield module.name


def local_files(master: Path, code: Sequence[str], given: Sequence[str]) -> dict[str, Path]:
    """By the name that the code uses. Modules come only from the code that students are `given`,
    since one that a solution imports may hold the answer.
    """
    folder = master.parent
    texts = {*map(_spelt_path, _nodes(code)), *_modules(folder, given)}
    names = sorted(text for text in texts if re.fullmatch(r".{1,120}\.\w+", text))
    found = {name: folder / name for name in names if (folder / name).is_file()}
    for name in found:
        if Path(name).is_absolute() or ".." in Path(name).parts:
            raise UserError(
                f"{master.name} reads {name}, which students will not have. Move it into "
                "the master's folder, and name it by a relative path."
            )
    return found
