"""Read a master: a jupytext percent file in which an exercise is three cells in a row."""

import ast
import hashlib
import re
from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from heldout import datasets
from heldout_grader.analysis.flow import flow_of, names_read, tree_of
from heldout_grader.answers.kinds import KINDS
from heldout_grader.authoring.local_files import local_files
from heldout_grader.course import MASTER_SUFFIXES
from heldout_grader.errors import UserError
from heldout_grader.roles import Role

HEADING = re.compile(r"^(#+) (Exercise|Quiz): *(.+?) *$", re.MULTILINE)
SEED_LINE = re.compile(r"^SEED = \d+$", re.MULTILINE)
NBGRADER_MARKUP = re.compile(r'BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)|"solution": true')
REPLACEABLE_DATA = ("rossmann", "tractors")


@dataclass(frozen=True)
class MasterCell:
    """`line` is where it begins or, in an .ipynb file, its number among the cells."""

    role: Role
    source: str
    line: int
    exercise: str = ""
    warns: bool = False

    @property
    def is_code(self) -> bool:
        return self.role not in {Role.PROSE, Role.NOTES, Role.PROMPT, Role.MODEL}


@dataclass(frozen=True)
class Master:
    path: Path
    title: str
    cells: list[MasterCell]

    @property
    def name(self) -> str:
        return self.path.stem

    @property
    def code(self) -> list[MasterCell]:
        return [cell for cell in self.cells if cell.is_code]

    @property
    def has_exercises(self) -> bool:
        return any(cell.role == Role.DECLARATION for cell in self.cells)

    @property
    def is_problem_set(self) -> bool:
        """Then it has blanks, and cannot run before a draw has filled them in."""
        return any(cell.role == Role.DRAW for cell in self.cells)

    def cell(self, role: Role, exercise: str) -> MasterCell:
        return next(c for c in self.cells if (c.role, c.exercise) == (role, exercise))

    def exercise_title(self, exercise: str) -> str:
        return str(HEADING.findall(self.cell(Role.PROMPT, exercise).source)[-1][2])

    def place(self, cell: MasterCell) -> str:
        return f"{self.path.name}:{cell.line}"

    def files(self) -> dict[str, Path]:
        """The files in or below the master's folder that its code names or imports."""
        named = local_files(self.path, [cell.source for cell in self.code])
        return self.paths_of(sorted({*named, *self.students_files(private=())}))

    @property
    def has_modules(self) -> bool:
        return any(name.endswith(".py") for name in self.files())

    def students_files(self, private: Collection[str]) -> list[str]:
        """Not what only the author's cells name, nor a module that only a solution imports.

        A module may name files for both, of which those that a run found `private` stay behind.
        """
        theirs = [
            cell for cell in self.code if cell.role in {Role.WORKED, Role.SEED, Role.SOLUTION}
        ]
        named = local_files(self.path, [c.source for c in theirs], imports=False)
        given = local_files(self.path, [c.source for c in theirs if c.role != Role.SOLUTION])
        return list(named | {name: path for name, path in given.items() if name not in private})

    def paths_of(self, names: Iterable[str]) -> dict[str, Path]:
        return {name: self.path.parent / name for name in names}

    def answers_use_author_cells(self) -> bool:
        """Then the answers can change while the key's id stays."""
        private: set[str] = set()
        for cell in self.code:
            flow = flow_of(cell.source)
            if cell.role == Role.AUTHOR:
                private |= flow.binds - {"exercise"}
            elif not private.isdisjoint(names_read(cell.source)):
                return True
            else:
                private -= flow.settles
        return False

    def originals(self) -> dict[str, bool]:
        code = "\n".join(cell.source for cell in self.code)
        return {n: datasets.has_originals(n) for n in REPLACEABLE_DATA if f"datasets.{n}" in code}

    def key_id(self) -> str:
        """Changes with the code and the data files, but not with the prose or the claims."""
        code = [cell.source for cell in self.code if cell.role != Role.AUTHOR]
        digest = hashlib.sha256(repr((code, self.originals())).encode())
        for path in self.files().values():
            digest.update(path.read_bytes().replace(b"\r\n", b"\n"))
        return digest.hexdigest()[:8]

    def with_seed(self, seed: int) -> "Master":
        cells = [
            replace(cell, source=SEED_LINE.sub(f"SEED = {seed}", cell.source))
            if cell.role == Role.SEED
            else cell
            for cell in self.cells
        ]
        return replace(self, cells=cells)


def declaration_in(source: str) -> ast.Call | None:
    """The `exercise.kind("name", ...)` call that ends a cell, if one does."""
    match tree_of(source).body[-1:]:
        case [
            ast.Expr(
                ast.Call(ast.Attribute(ast.Name("exercise"), kind), [ast.Constant(), *_]) as call
            )
        ] if kind != "requires":
            return call
    return None


def _first_role(cell_type: str, source: str, tags: list[str]) -> Role:
    private = "notes" in tags or "author" in tags
    if cell_type != "code":
        return Role.NOTES if private else Role.PROSE
    if "draw" in tags:
        return Role.DRAW
    if private or "heldout_grader.authoring" in source:
        return Role.AUTHOR
    return Role.SEED if SEED_LINE.search(source) else Role.WORKED


def _mark_exercise(master: Master, index: int, call: ast.Call) -> None:
    cells = master.cells
    name = ast.literal_eval(call.args[0])
    kind = KINDS.get(ast.unparse(call.func).removeprefix("exercise."))
    written = bool(kind and kind.by_hand)
    wanted = [Role.PROSE, Role.PROSE if written else Role.WORKED]
    place = master.place(cells[index])
    if not (isinstance(name, str) and name.isidentifier() and name.isascii() and len(name) <= 50):
        raise UserError(f"{place}: an exercise's name must be a short variable name, not {name!r}.")
    if [cell.role for cell in cells[max(index - 2, 0) : index]] != wanted:
        second = "a markdown cell with the model answer" if written else "a cell with the solution"
        raise UserError(f"{place}: `{name}` must follow a markdown prompt and then {second}.")
    if not HEADING.search(cells[index - 2].source):
        raise UserError(
            f"{place}: the prompt of `{name}` needs a heading such as '### Exercise: Its title'."
        )
    roles = [Role.PROMPT, Role.MODEL if written else Role.SOLUTION, Role.DECLARATION]
    for position, role in enumerate(roles, start=index - 2):
        cells[position] = replace(cells[position], role=role, exercise=name)


def read_master(path: Path) -> Master:
    import jupytext

    try:
        text = path.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeDecodeError) as error:
        raise UserError(f"{path} cannot be read as UTF-8 text: {error}") from error
    if not re.fullmatch(r"[\w-]+", path.stem):
        raise UserError(f"Rename {path.name}: a lesson's name has only letters, digits, _ and -.")
    if NBGRADER_MARKUP.search(text):
        raise UserError(
            f"{path.name} is an nbgrader source, and its solutions would reach students: a master "
            "does not use BEGIN SOLUTION or hidden tests. Rewrite each exercise as a prompt, a "
            "solution and an `exercise` call."
        )
    try:
        notebook = jupytext.reads(text, fmt=MASTER_SUFFIXES.get(path.suffix, "py:percent"))
    except Exception as error:
        raise UserError(f"{path} cannot be read as a notebook: {error}") from error
    if path.suffix == ".ipynb":
        lines = list(range(1, len(notebook.cells) + 1))
    else:
        lines = [n for n, line in enumerate(text.splitlines(), start=1) if line.startswith("# %%")]
        lines = [1] * (len(notebook.cells) - len(lines)) + lines
    cells = []
    for cell, line in zip(notebook.cells, lines, strict=False):
        tags = cell.metadata.get("tags", [])
        if unknown := set(tags) - {"notes", "author", "warns", "draw"}:
            raise UserError(
                f"{path.name}:{line}: unknown tag '{unknown.pop()}'. Use author, notes,"
                " warns or draw."
            )
        if source := cell.source.strip("\n"):
            role = _first_role(cell.cell_type, source, tags)
            cells.append(MasterCell(role, source, line, warns="warns" in tags))
    title = re.match(r"# (.+)", cells[0].source) if cells and cells[0].role == Role.PROSE else None
    if not title:
        raise UserError(f"{path.name} must open with a markdown cell that starts '# Its title'.")
    master = Master(path, title[1], cells)
    for index, cell in enumerate(cells):
        if cell.is_code and (call := declaration_in(cell.source)):
            _mark_exercise(master, index, call)
    for cell in cells:
        # Left as it is, the solution under such a heading would reach students.
        if cell.role == Role.PROSE and HEADING.search(cell.source):
            raise UserError(
                f"{master.place(cell)}: this prompt is not followed by a solution and then a cell "
                'that ends in a valid `exercise.<kind>("name", ...)` call.'
            )
    names = Counter(cell.exercise for cell in cells if cell.role == Role.DECLARATION)
    if repeated := [name for name, count in names.items() if count > 1]:
        raise UserError(f"{path.name} has two exercises called `{repeated[0]}`.")
    return master
