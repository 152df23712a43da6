"""What a saved notebook says of a student's progress.

Every verdict is kept in the metadata of the output that showed it, so the notebook is the only
record: it can be renamed, copied or started afresh.
"""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import Any

from heldout_grader.answers.key import START, Key, LessonCell
from heldout_grader.roles import Role

Cell = dict[str, Any]

RECORD = "heldout"


def source_of(cell: Cell) -> str:
    return "".join(cell["source"])


def id_of(cell: Cell) -> str:
    """Some editors rewrite a cell's own id, but leave nbgrader's."""
    return str(cell["metadata"].get("nbgrader", {}).get("grade_id") or cell.get("id", ""))


@dataclass
class Saved:
    """`statuses` holds each exercise's latest, and `opened` those whose solution was opened."""

    path: Path
    notebook: dict[str, Any]
    lesson: str = ""
    key_id: str = ""
    packed: str = ""
    ids: list[str] = field(default_factory=list)
    statuses: dict[str, str] = field(default_factory=dict)
    opened: set[str] = field(default_factory=set)

    @property
    def cells(self) -> list[Cell]:
        return list(self.notebook["cells"])

    def has_answer(self, cell: LessonCell, key: Key) -> bool:
        """Whether anything was typed into this answer cell, or under this written question."""
        if cell.id not in self.ids:
            return False
        own, *below = self.cells[self.ids.index(cell.id) :]
        if source_of(own).replace(cell.source, "").strip():
            return True
        lesson = {cell.id for cell in key.cells}
        added = takewhile(lambda c: id_of(c) not in lesson and c["cell_type"] != "code", below)
        return cell.role == Role.WRITTEN and any(source_of(c).strip() for c in added)


def _records(cell: Cell) -> list[dict[str, Any]]:
    found = [output.get("metadata", {}).get(RECORD) for output in cell.get("outputs", [])]
    return [record for record in found if record]


def saved_from(notebook: Any, path: Path) -> Saved | None:
    """None if it is not a notebook."""
    try:
        saved = Saved(path, notebook)
        saved.ids = [id_of(cell) for cell in saved.cells]
        if start := START.search("\n".join(map(source_of, saved.cells))):
            saved.lesson, saved.key_id, saved.packed = start.groups("")
        records = [record for cell in saved.cells for record in _records(cell)]
        for record in sorted(records, key=lambda record: record["time"]):
            saved.statuses.update(record["statuses"])
            saved.opened.update(record["opened"])
    except (ValueError, LookupError, TypeError, AttributeError):
        return None
    return saved


def read_saved(path: Path) -> Saved | None:
    try:
        return saved_from(json.loads(path.read_bytes()), path)
    except (OSError, ValueError):
        return None


def this_notebook(namespace: Mapping[str, Any]) -> Saved | None:
    """The notebook that this kernel serves, where JupyterLab or VS Code says which it is."""
    named = namespace.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME")
    return read_saved(Path(named)) or read_saved(Path(Path(named).name)) if named else None
