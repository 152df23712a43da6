"""Fill in the blanks of a problem set, which makes it an ordinary master."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from heldout_grader.answers.problems import describe_error
from heldout_grader.authoring.master import Master, MasterCell
from heldout_grader.errors import UserError
from heldout_grader.files import scratch_folder
from heldout_grader.problem_sets.draws import Draw, Unsuitable
from heldout_grader.problem_sets.tables import Columns, Table, shipped_table, shipped_tables
from heldout_grader.roles import Role

BLANK = re.compile(r"\{\{(.+?)\}\}")
TABLES_LINE = re.compile(r"^TABLES = (\[.*\])$", re.MULTILINE)
MOST_DRAWS = 100


class CannotCarry(UserError):
    """The table lacks something that the set needs."""


@dataclass(frozen=True)
class Variant:
    """`parts` gives each exercise's part, and `choices` all that was drawn."""

    master: Master
    parts: dict[str, int]
    choices: list[str]


def _draw_part(master: Master, cell: MasterCell, table: Table, seed: str) -> dict[str, Any]:
    needs: Counter[str] = Counter()
    for attempt in range(MOST_DRAWS):
        names = {"table": table, "draw": Draw(table, f"{seed}/{attempt}"), "Columns": Columns}
        try:
            exec(cell.source, names)
        except Unsuitable as need:
            needs[str(need)] += 1
        except Exception as error:
            raise UserError(f"{master.place(cell)}: {describe_error(error)}") from error
        else:
            return names
    raise CannotCarry(
        f"This table cannot carry {master.name}, which needs {max(needs, key=needs.__getitem__)}."
    )


def _filled(master: Master, cell: MasterCell, names: dict[str, Any]) -> MasterCell:
    def fill(blank: re.Match[str]) -> str:
        try:
            return str(eval(blank[1].strip(), names))
        except Exception as error:
            scope = (
                " Prose and worked cells are the same for everyone, and know only `table`. An "
                "exercise also knows the draw cell above it."
            ) * isinstance(error, NameError)
            raise UserError(
                f"{master.place(cell)}: {blank[0]} cannot be filled in: {error}.{scope}"
            ) from error

    return replace(cell, source=BLANK.sub(fill, cell.source))


def draw_variant(master: Master, table: Table, seed: str) -> Variant:
    """Each draw cell begins a part, whose exercises see the names that it assigns."""
    common = names = {"table": table}
    cells, parts, choices = [], {}, list[str]()
    for cell in master.cells:
        if cell.role == Role.DRAW:
            names = _draw_part(master, cell, table, f"{seed}/{len(choices)}")
            choices.append(repr(names["draw"].made))  # type: ignore[attr-defined]
            continue
        personal = cell.exercise or cell.role == Role.AUTHOR
        cells.append(_filled(master, cell, names if personal else common))
        if cell.exercise:
            parts[cell.exercise] = len(choices)
    return Variant(replace(master, cells=cells), parts, choices)


def tables_for(master: Master) -> list[Table]:
    """The shipped tables that its `TABLES` names, or else all that can carry it."""
    for cell in master.code:
        if named := TABLES_LINE.search(cell.source):
            return list(map(shipped_table, ast.literal_eval(named[1])))
    suitable = []
    for table in shipped_tables().values():
        try:
            draw_variant(master, table, "trial")
        except CannotCarry:
            continue
        suitable.append(table)
    if not suitable:
        raise UserError(f"No shipped table can carry {master.name}. Release it with --data.")
    return suitable


@contextmanager
def beside(master: Master, table: Table) -> Iterator[Master]:
    """The master in a folder that also holds the table, if that is the instructor's own."""
    files: dict[str, Path] = {master.path.name: master.path, **master.files()}
    with scratch_folder(
        files | ({} if table.is_shipped else {table.path.name: table.path})
    ) as folder:
        yield replace(master, path=folder / master.path.name)
