"""Releases a lesson into an nbgrader course folder."""

import re
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path

from heldout_grader import course
from heldout_grader.answers.key import Key, key_path
from heldout_grader.authoring import colab
from heldout_grader.authoring.build import build_key
from heldout_grader.authoring.derive import derive_key
from heldout_grader.authoring.master import Master, read_master
from heldout_grader.authoring.master_run import Declaration, MasterRun
from heldout_grader.authoring.notebooks import notebook_text
from heldout_grader.authoring.slips.deriving import with_slips
from heldout_grader.classroom.release.changes import (
    differences,
    gives_same_answer,
    keep_removed_marks,
)
from heldout_grader.classroom.release.dealing import AS_BEFORE, Dealing, dealt
from heldout_grader.classroom.release.handout import colab_package, handout_notebook
from heldout_grader.classroom.release.nbgrader_config import write_config
from heldout_grader.classroom.store import nbgrader_db
from heldout_grader.classroom.store.folder import Assignment, make_private_folder, released_lessons
from heldout_grader.classroom.store.nbgrader_db import NbgraderDatabase
from heldout_grader.errors import UserError
from heldout_grader.files import copy_files, write_text
from heldout_grader.marking.workers import Workers
from heldout_grader.roles import Role


def _is_current(key: Key, master: Master) -> bool:
    """Whether deriving the key from today's prose gives it again, with no need to run anything."""
    if master.answers_use_author_cells() or master.has_modules:
        return False
    starters = {cell.exercise: cell.source for cell in key.cells if cell.role == Role.ANSWER}
    changes = {cell.source: cell.changes for cell in key.cells if cell.role == Role.WORKED}
    solutions = {exercise.name: exercise.solution for exercise in key.checked}
    changes |= {solutions[c.exercise]: c.changes for c in key.cells if c.role == Role.ANSWER}
    master_run = MasterRun(changes={cell: changes.get(cell.source, []) for cell in master.code})
    for exercise in key.exercises:
        title = master.exercise_title(exercise.name)
        starter = starters.get(exercise.name, "")
        master_run.declarations[exercise.name] = Declaration(
            replace(exercise, title=title), starter
        )
    return derive_key(master, master_run) == key


def _key(master: Master, workers: Workers | None) -> Key:
    if not master.has_exercises:
        raise UserError(f"{master.name} has no exercises, so there is nothing to grade.")
    path = key_path(course.lessons_folder(master.path), master.name, master.key_id())
    built = Key.load(path) if path.is_file() else None
    if built and _is_current(built, master):
        return built
    with nullcontext(workers) if workers else Workers(sandbox=False) as running:
        key = build_key(master, running)
        # Slips take most of a build's time, and hold for as long as their answer does.
        kept = {
            e.name: e.slips
            for e in (built.checked if built else [])
            if gives_same_answer(e, key.by_name[e.name]) and e.probe == key.by_name[e.name].probe
        }
        exercises = [replace(e, slips=kept.get(e.name, [])) for e in key.exercises]
        changed = key.by_name.keys() - kept.keys()
        return with_slips(replace(key, exercises=exercises), master.files(), running, changed)


def release(
    path: Path,
    root: Path,
    practice: bool | None = None,
    personal: bool | None = None,
    workers: Workers | None = None,
    colab_url: str | None = None,
    dealing: Dealing = AS_BEFORE,
    follow_through: float | None = None,
) -> tuple[Assignment, list[str]]:
    """The assignment, and what to tell the instructor. A setting of None stays as it was."""
    master = read_master(path)
    before = Assignment.load(root, master.name) if master.name in released_lessons(root) else None
    practice = bool(before and before.practice) if practice is None else practice
    if personal is None:
        personal = before.personal if before else master.is_problem_set and not practice
    colab_url = (before.colab_url if before else "") if colab_url is None else colab_url
    colab.require_address(colab_url)
    if follow_through is None:
        follow_through = before.follow_through if before else 1.0
    if personal and practice:
        raise UserError(
            "--personal and --practice cannot be combined: one notebook cannot hold every "
            "student's answers."
        )
    if dealing != AS_BEFORE and not master.is_problem_set:
        raise UserError(f"{master.name} is a lesson. Only a problem set has a table and variants.")
    if personal and not any(cell.role in {Role.SEED, Role.DRAW} for cell in master.cells):
        raise UserError(f"{master.name} has no `SEED = 1` cell, so it cannot be made personal.")
    source = root / "source" / master.name / f"{master.name}.ipynb"
    if source.exists() and b'"heldout"' not in source.read_bytes():
        raise UserError(f"{source} is another assignment of the same name. Rename one of them.")
    settings = (practice, personal, str(path), colab_url, follow_through)
    if not master.is_problem_set:
        return _install(master, Assignment(root, _key(master, workers), *settings), before)
    with (
        nullcontext(workers) if workers else Workers(sandbox=False) as running,
        dealt(master, root, personal, dealing, running) as (variant, key, notes),
    ):
        assignment, more = _install(variant, Assignment(root, key, *settings), before)
    return assignment, [*notes, *more]


def _install(
    master: Master, assignment: Assignment, before: Assignment | None
) -> tuple[Assignment, list[str]]:
    root, path = assignment.root, master.path
    source = root / "source" / master.name / f"{master.name}.ipynb"
    course_id = re.sub(r"\W+", "-", root.resolve().name, flags=re.ASCII).strip("-") or "course"
    notes = list(write_config(root, course_id))
    notes += [
        f"{name} is kept back: only author cells opened it. To share it, name it in a worked cell."
        for name in master.students_files(private=())
        if name not in assignment.key.files
    ]
    make_private_folder(root)
    if before:
        notes += [*differences(before, assignment), *keep_removed_marks(before, assignment)]

    notebook = handout_notebook(assignment)
    write_text(assignment.half_released, "")
    if not assignment.gradebook.exists():
        nbgrader_db.create(assignment.gradebook)
    cells = [cell for cell in notebook["cells"] if "nbgrader" in cell["metadata"]]
    kernel = notebook["metadata"]["kernelspec"]
    NbgraderDatabase(assignment.gradebook, master.name).define(course_id, kernel, cells)
    for target in (source, assignment.notebook):
        for name in before.key.files if before else []:
            (target.parent / name).unlink(missing_ok=True)
        write_text(target, notebook_text(notebook))
        copy_files(master.paths_of(assignment.key.files), target.parent)
    colab.write_package(
        colab_package(assignment), {master.name: master.paths_of(assignment.key.files)}
    )
    copy_files({path.name: path, **master.files()}, assignment.master_path.parent)
    (root / "keys").mkdir(mode=0o700, exist_ok=True)
    assignment.save()
    assignment.half_released.unlink()
    return Assignment.load(root, master.name), notes
