"""Put a notebook's lesson cells back, or bring them up to date, and keep the student's work."""

import shutil
from collections import defaultdict
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from heldout_grader import course
from heldout_grader.analysis.flow import flow_of
from heldout_grader.answers.key import Key, LessonCell, digest_of, find_key, key_path
from heldout_grader.authoring.notebooks import make_cell, notebook_text, student_notebook
from heldout_grader.errors import UserError
from heldout_grader.files import copy_files, write_text
from heldout_grader.roles import Role
from heldout_grader.student.saved import Cell, Saved, id_of, read_saved, source_of

BACKUPS = "earlier copies"
ANSWERS = {Role.ANSWER, Role.WRITTEN}
ORPHAN = "*This version of the lesson no longer asks for `{name}`. Your answer was:*"


@dataclass(frozen=True)
class Repair:
    message: str
    backup: Path | None = None


def own_key(saved: Saved) -> Key:
    """The key that the notebook was built with."""
    if saved.packed:
        setup = next(source for source in map(source_of, saved.cells) if saved.packed in source)
        return Key.from_text(saved.packed).with_source(Role.SETUP, lambda _: setup)
    folder = saved.path.resolve().parent
    return find_key(saved.lesson, saved.key_id, [folder, folder.parent, *course.KEY_FOLDERS])


def shipped_key(lesson: str) -> Key | None:
    """The key of the course's present version of a lesson."""
    shipped = read_saved(course.LESSONS / f"{lesson}.ipynb")
    return (
        find_key(lesson, shipped.key_id, [course.LESSONS]) if shipped and shipped.lesson else None
    )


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
    return own, latest or own


def _is_untouched_lesson_cell(cell: Cell) -> bool:
    """Of any version, since the ids of prose and worked cells begin with a digest of their text."""
    return id_of(cell).startswith(f"{digest_of(source_of(cell))}-")


def _identify(saved: Saved, key: Key) -> list[LessonCell | None]:
    """For each cell, the lesson's cell that it is: by its id, or else by what it holds."""
    unclaimed = {cell.id: cell for cell in key.cells}
    found = [unclaimed.pop(name, None) for name in saved.ids]
    for index, cell in enumerate(saved.cells):
        source = source_of(cell)
        for lesson in [] if found[index] else list(unclaimed.values()):
            assigns = cell["cell_type"] == "code" and lesson.exercise in flow_of(source).binds
            if source == lesson.source or (lesson.role == Role.ANSWER and assigns):
                found[index] = unclaimed.pop(lesson.id)
                break
    return found


def _as_own(cell: Cell, name: str) -> Cell:
    return {**cell, "id": name, "metadata": {}}


def _merged(saved: Saved, old: Key, new: Key) -> list[Cell]:
    fresh = {cell["id"]: cell for cell in student_notebook(new)["cells"]}
    # The student's own cells, by the id of the lesson's cell that they follow.
    added: dict[str, list[Cell]] = defaultdict(list)
    spare_ids = (name for n in count(1) if (name := f"kept-{n}") not in saved.ids)
    names, anchor = {exercise.name for exercise in new.checked}, ""
    for cell, lesson in zip(saved.cells, _identify(saved, old), strict=True):
        source = source_of(cell)
        if lesson and lesson.id in fresh:
            anchor, model = lesson.id, fresh[lesson.id]
            typed = lesson.role in ANSWERS and source.strip() not in {"", lesson.source}
            personal = lesson.role == Role.SEED and "STUDENT_ID" in source
            if typed or personal or source == source_of(model):
                kept = {"source": cell["source"]}
                if cell["cell_type"] == model["cell_type"]:
                    kept = cell | {"metadata": model["metadata"] | cell["metadata"]}
                fresh[anchor] = model | kept | {"id": anchor}
            elif cell["cell_type"] == "code" and flow_of(source).binds & names:
                added[anchor].append(_as_own(cell, next(spare_ids)))
            elif lesson.role == Role.PROMPT and source.startswith(f"{lesson.source}\n"):
                below = source.removeprefix(lesson.source).strip()
                added[anchor].append(make_cell(next(spare_ids), below, False, {}))
        elif lesson:
            if lesson.role in ANSWERS and source != lesson.source:
                note = ORPHAN.format(name=lesson.exercise)
                code = f"\n\n````python\n{source}\n````" if lesson.role == Role.ANSWER else ""
                text = note + (code or f"\n\n{source}")
                added[anchor].append(make_cell(next(spare_ids), text, False, {}))
        elif not _is_untouched_lesson_cell(cell):
            is_copy = id_of(cell) in fresh or "id" not in cell
            added[anchor].append(_as_own(cell, next(spare_ids)) if is_copy else cell)
    return [*added[""], *(c for name, cell in fresh.items() for c in (cell, *added[name]))]


def _back_up(path: Path) -> Path:
    names = (path.parent / BACKUPS / f"{path.stem} ({n}).ipynb" for n in count(1))
    backup = next(name for name in names if not name.exists())
    backup.parent.mkdir(exist_ok=True)
    shutil.copyfile(path, backup)
    return backup


def _outline(cells: list[Cell]) -> list[tuple[str, str, str]]:
    return [(id_of(cell), cell["cell_type"], source_of(cell)) for cell in cells]


def repair_notebook(path: Path) -> Repair:
    if not (saved := read_saved(path)):
        raise UserError(f"{path} is missing, or is not a notebook.")
    old, new = _keys(saved)
    cells = _merged(saved, old, new)
    if _outline(cells) == _outline(saved.cells):
        return Repair("Nothing to repair: the lesson's cells are whole and up to date.")
    backup = _back_up(path)
    if new is not old:
        needed = [key_path(Path(), new.lesson, new.id).as_posix(), *new.files]
        missing = [name for name in needed if not (path.parent / name).exists()]
        copy_files({name: course.LESSONS / name for name in missing}, path.parent)
    write_text(path, notebook_text(saved.notebook | {"cells": cells, "nbformat_minor": 5}))
    done = "The lesson's cells are back" if old.id == new.id else "The lesson is now up to date"
    return Repair(
        f"{done}, and your answers and your own cells are kept. The notebook as it was is in "
        f"“{BACKUPS}/{backup.name}”. Now choose Kernel → Restart Kernel and Run All Cells.",
        backup,
    )
