"""Put a notebook's lesson cells back, or bring them up to date, and keep the student's work."""

import ast
from collections import defaultdict
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from heldout_grader import course
from heldout_grader.analysis.flow import bound_by, flow_of, tree_of
from heldout_grader.answers.key import (
    Key,
    LessonCell,
    find_key,
    is_as_released,
    key_path,
    notebooks_key,
)
from heldout_grader.authoring.notebooks import Notebook, make_cell, notebook_text, student_notebook
from heldout_grader.errors import UserError
from heldout_grader.files import copy_missing, write_text
from heldout_grader.roles import Role
from heldout_grader.student.saved import Cell, Saved, id_of, read_saved, source_of

BACKUPS = "earlier copies"
ANSWERS = {Role.ANSWER, Role.WRITTEN}
ORPHAN = "*This version of the lesson no longer asks for `{name}`. Your answer was:*"


@dataclass(frozen=True)
class Repair:
    """`notebook` is None if nothing needed repair."""

    message: str
    notebook: Notebook | None = None


def own_key(saved: Saved) -> Key:
    """The key that the notebook was built with."""
    key = notebooks_key(saved.lesson, saved.key_id, saved.packed, saved.path.resolve().parent)
    if not saved.packed:
        return key
    setup = next(source for source in map(source_of, saved.cells) if saved.packed in source)
    return key.with_source(Role.SETUP, lambda _: setup)


def shipped_key(lesson: str) -> Key | None:
    """The key of the course's present version of a lesson."""
    shipped = read_saved(course.LESSONS / f"{lesson}.ipynb")
    return (
        find_key(lesson, shipped.key_id, [course.LESSONS]) if shipped and shipped.lesson else None
    )


def is_outdated(key: Key) -> bool:
    """Whether it is an earlier version of the course's, and not, say, an instructor's own."""
    latest = (
        shipped_key(key.lesson) if key_path(course.RETIRED, key.lesson, key.id).exists() else key
    )
    return latest is not None and latest.id != key.id


def _keys(saved: Saved) -> tuple[Key, Key]:
    """The notebook's key, and the one to repair it to. An instructor's copy keeps its version."""
    latest = None if saved.packed else shipped_key(saved.lesson or saved.path.stem)
    if not saved.lesson and (not latest or "heldout" in saved.notebook.get("metadata", {})):
        raise UserError(
            f"{saved.path.name} names no lesson with exercises. If its first code cell, with the "
            "`start(...)` line, was deleted, copy that back from a fresh copy."
        )
    try:
        own = own_key(saved)
    except UserError:
        if not latest:
            raise
        own = latest
    return own, latest if latest and (latest.id == own.id or is_outdated(own)) else own


def _identify(saved: Saved, known: list[LessonCell]) -> list[LessonCell | None]:
    """For each cell, the lesson's cell that it is: by its id, or else by what it holds."""
    unclaimed = {cell.id: cell for cell in known}
    found = [unclaimed.pop(name, None) for name in saved.ids]
    for index, cell in enumerate(saved.cells):
        source = source_of(cell)
        for lesson in [] if found[index] else list(unclaimed.values()):
            assigns = cell["cell_type"] == "code" and lesson.exercise in flow_of(source).binds
            if source == lesson.source or (lesson.role == Role.ANSWER and assigns):
                found[index] = unclaimed.pop(lesson.id)
                break
    return found


def _is_answered(cell: Cell, lesson: LessonCell) -> bool:
    source = source_of(cell)
    if lesson.role == Role.SEED:
        return "STUDENT_ID" in source
    return lesson.role in ANSWERS and source.strip() not in {"", lesson.source}


def _carried_over(cell: Cell, lesson: LessonCell, fresh: Cell) -> Cell:
    """The fresh cell, with the student's answer in it, or with its outputs if it is unchanged."""
    if not (_is_answered(cell, lesson) or source_of(cell) == source_of(fresh)):
        return fresh
    if cell["cell_type"] != fresh["cell_type"]:
        return fresh | {"source": cell["source"]}
    return cell | {"id": fresh["id"], "metadata": fresh["metadata"] | cell["metadata"]}


def _salvaged(cell: Cell, lesson: LessonCell, still_asked: bool) -> Cell | None:
    """What the student typed into a cell that is about to be replaced, as a cell of their own."""
    source = source_of(cell)
    if _is_answered(cell, lesson):
        quoted = source if lesson.role == Role.WRITTEN else f"````python\n{source}\n````"
        note = f"{ORPHAN.format(name=lesson.exercise)}\n\n{quoted}"
        return None if still_asked else make_cell("", note, False, {})
    if cell["cell_type"] == "code":
        theirs = flow_of(source).binds - flow_of(lesson.source).binds
        added = [s for s in tree_of(source).body if theirs.intersection(bound_by(s))]
        text = "\n".join(ast.get_source_segment(source, s) or "" for s in added)
    else:
        text = source.removeprefix(lesson.source) if source.startswith(lesson.source) else ""
    return make_cell("", text.strip(), cell["cell_type"] == "code", {}) if text.strip() else None


def _merged(saved: Saved, old: Key, new: Key) -> list[Cell]:
    fresh = {cell["id"]: cell for cell in student_notebook(new)["cells"]}
    # The student's cells stay after the lesson's cell above them or, if that has gone from the
    # lesson, before the next that has not.
    before: dict[str, list[Cell]] = defaultdict(list)
    after: dict[str, list[Cell]] = defaultdict(list)
    adrift: list[Cell] = []
    here = adrift
    spare_ids = (name for n in count(1) if (name := f"kept-{n}") not in saved.ids)
    for cell, lesson in zip(saved.cells, _identify(saved, new.cells + old.cells), strict=True):
        name = lesson.id if lesson else id_of(cell)
        if not (lesson or is_as_released(name, source_of(cell))):
            is_copy = name in fresh or "id" not in cell
            here.append(cell | {"id": next(spare_ids), "metadata": {}} if is_copy else cell)
            continue
        here = after[name] if name in fresh else adrift
        if name in fresh:
            before[name] += adrift
            adrift.clear()
            fresh[name] = _carried_over(cell, lesson, fresh[name]) if lesson else fresh[name]
        if lesson and (own := _salvaged(cell, lesson, name in fresh)):
            here.append(own | {"id": next(spare_ids)})
    return [c for name, cell in fresh.items() for c in (*before[name], cell, *after[name])] + adrift


def _back_up(saved: Saved) -> None:
    folder = saved.path.parent / BACKUPS
    names = (folder / f"{saved.path.stem} ({n}).ipynb" for n in count(1))
    backup = next(name for name in names if not name.exists())
    write_text(backup, notebook_text(saved.notebook))


def _outline(cells: list[Cell]) -> list[tuple[str, str, str]]:
    return [(id_of(cell), cell["cell_type"], source_of(cell)) for cell in cells]


def repair(saved: Saved) -> Repair:
    """Back the notebook up and fetch what its new version needs, but leave its own file alone."""
    old, new = _keys(saved)
    cells = _merged(saved, old, new)
    if _outline(cells) == _outline(saved.cells):
        return Repair("Nothing to repair: the lesson's cells are whole and up to date.")
    _back_up(saved)
    if not saved.packed:
        folder = saved.path.parent
        new.save(folder)
        copy_missing({name: course.LESSONS / name for name in new.files}, folder)
    # JupyterLab shows the first 140 characters.
    return Repair(
        f"{'Repaired' if old.id == new.id else 'Brought up to date'}, with your answers kept. The "
        f"old notebook is in “{BACKUPS}”. Now restart the kernel and run all cells.",
        saved.notebook | {"cells": cells, "nbformat_minor": 5},
    )


def repair_file(path: Path) -> str:
    if not (saved := read_saved(path)):
        raise UserError(f"{path} is missing, or is not a notebook.")
    repaired = repair(saved)
    if repaired.notebook:
        write_text(path, notebook_text(repaired.notebook))
    return repaired.message
