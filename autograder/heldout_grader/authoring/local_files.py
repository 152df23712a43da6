"""Find the data files and modules beside a master that its code uses."""

import ast
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from heldout_grader.analysis.flow import tree_of
from heldout_grader.errors import UserError

_WRITING = re.compile(r"to_\w+|save\w*|dump|write_\w+")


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


def _written(call: ast.Call) -> Iterator[str]:
    action = str(getattr(call.func, "attr", getattr(call.func, "id", "")))
    given = [getattr(call.func, "value", call.func), *call.args, *(k.value for k in call.keywords)]
    texts = list(map(_spelt_path, given))
    if _WRITING.fullmatch(action) or (action == "open" and {"w", "wb"}.intersection(texts)):
        yield from texts


def _imported(node: ast.AST) -> list[str]:
    if isinstance(node, ast.ImportFrom):
        return [f"{node.module}.py"]
    return [f"{alias.name}.py" for alias in node.names] if isinstance(node, ast.Import) else []


def local_files(master: Path, sources: Sequence[str], imports: bool = True) -> dict[str, Path]:
    """Those that `sources`, or the modules that they import, name before they write them."""
    folder = master.parent
    found: dict[str, Path] = {}
    made: set[str] = set()

    def search(source: str) -> None:
        for statement in tree_of(source).body:
            nodes = list(ast.walk(statement))
            made.update(*(_written(node) for node in nodes if isinstance(node, ast.Call)))
            for name in set(map(_spelt_path, nodes)) - made:
                if re.fullmatch(r".{1,120}\.\w+", name) and (folder / name).is_file():
                    found[name] = folder / name
            for name in (name for node in nodes if imports for name in _imported(node)):
                if name not in found and (folder / name).is_file():
                    module = (folder / name).read_text(encoding="utf-8-sig", errors="replace")
                    # A lesson on pandas may well have a master called pandas.py.
                    if "heldout_grader.authoring" not in module:
                        found[name] = folder / name
                        search(module)

    for source in sources:
        search(source)
    for name in found:
        if Path(name).is_absolute() or ".." in Path(name).parts:
            raise UserError(
                f"{master.name} reads {name}, which students will not have. Move it into "
                "the master's folder, and name it by a relative path."
            )
    return dict(sorted(found.items()))
