"""Releases a lesson into an nbgrader course folder."""

import re
import shutil
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from heldout_grader import course
from heldout_grader.answers.judge import same_answer
from heldout_grader.answers.key import Exercise, Key, Plain, key_path
from heldout_grader.authoring.build import build_key
from heldout_grader.authoring.derive import derive_key, setup_source
from heldout_grader.authoring.master import SEED_LINE, Master, read_master
from heldout_grader.authoring.notebooks import Notebook, notebook_text, student_notebook
from heldout_grader.authoring.recording import Declaration, Recording
from heldout_grader.classroom import gradebook
from heldout_grader.classroom.folder import Assignment, make_private_folder, released_lessons
from heldout_grader.classroom.gradebook import Gradebook
from heldout_grader.errors import UserError
from heldout_grader.files import copy_files, write_text
from heldout_grader.running.workers import Workers

PERSONAL_SEED = """\
from heldout_grader.student import personal_seed

# Type your student id between the quotes. It draws your own sample of the data.
STUDENT_ID = ""
SEED = personal_seed(STUDENT_ID)"""
HOOKS = "heldout_grader.classroom.nbgrader_hooks"
CONFIG = """\
from pathlib import Path

from {hooks} import configure

c = get_config()
here = Path(__file__).resolve().parent
c.CourseDirectory.root = str(here)
c.CourseDirectory.course_id = "{course_id}"
# Only you can reach this exchange. On a JupyterHub, name a shared folder instead.
c.Exchange.root = str(here / "heldout" / "exchange")
configure(c)
"""
_MOVED = re.compile(r"^\s*c\.CourseDirectory\.(db_url|directory_structure|\w+_directory)\b", re.M)


def _built_key(master: Master) -> Key | None:
    """The key that `build` wrote, if deriving it from today's prose gives it again."""
    path = key_path(course.lessons_folder(master.path), master.name, master.key_id())
    if not path.is_file() or master.answers_use_author_cells() or master.has_modules:
        return None
    key = Key.load(path)
    starters = {cell.exercise: cell.source for cell in key.cells if cell.role == "answer"}
    changes = {cell.source: cell.changes for cell in key.cells if cell.role == "worked"}
    recording = Recording(changes={cell: changes.get(cell.source, []) for cell in master.code})
    for exercise in key.exercises:
        title = master.exercise_title(exercise.name)
        starter = starters.get(exercise.name, "")
        recording.declarations[exercise.name] = Declaration(replace(exercise, title=title), starter)
    return key if derive_key(master, recording) == key else None


def _key(master: Master, workers: Workers | None) -> Key:
    if not master.has_exercises:
        raise UserError(f"{master.name} has no exercises, so there is nothing to grade.")
    if built := _built_key(master):
        return built
    if workers:
        return build_key(master, workers)
    with Workers(sandbox=False, warm=False) as own:
        return build_key(master, own)


def handout(assignment: Assignment) -> Key:
    """The key whose cells are what students receive: it needs no file beside it."""
    key = assignment.key
    if assignment.personal:
        key = key.with_source("seed", lambda source: SEED_LINE.sub(PERSONAL_SEED, source))
    packed = (key if assignment.practice else key.without_answers()).to_text()
    return key.with_source("setup", lambda _: setup_source(key.lesson, key.id, packed))


def _notebook(assignment: Assignment) -> Notebook:
    from nbformat import from_dict
    from nbgrader.utils import compute_checksum

    notebook = student_notebook(handout(assignment))
    notebook["metadata"]["heldout"] = {"lesson": assignment.name}
    for cell in notebook["cells"]:
        if meta := cell["metadata"].get("nbgrader"):
            node = from_dict({**cell, "source": "".join(cell["source"])})  # type: ignore[no-untyped-call]
            meta |= {"checksum": compute_checksum(node), "cell_type": cell["cell_type"]}
        if cell["id"] == "heldout-setup":
            cell["metadata"] |= {"jupyter": {"source_hidden": True}, "cellView": "form"}
    return notebook


def _configure(root: Path, course_id: str) -> Iterator[str]:
    path = root / "nbgrader_config.py"
    if not path.exists():
        write_text(path, CONFIG.format(hooks=HOOKS, course_id=course_id))
        return
    settings = path.read_text(encoding="utf-8", errors="replace")
    if moved := _MOVED.search(settings):
        raise UserError(
            f"{path} sets CourseDirectory.{moved[1]}, but Held Out writes to nbgrader's default "
            "places. Remove that line, or give --course another folder."
        )
    if HOOKS not in settings:
        yield (
            f"{path.name} is yours, and was left alone. So that nbgrader's generate_assignment "
            f"keeps the starter code, add: from {HOOKS} import configure; configure(c)"
        )


def _alike(exercise: Exercise, was: Plain | None, now: Plain | None) -> bool:
    return same_answer(exercise, was, now) if was and now else was == now


def _differences(before: Assignment, now: Assignment) -> Iterator[str]:
    for setting in ("practice", "personal"):
        if getattr(before, setting) != getattr(now, setting):
            yield f"--{setting} is now {'on' if getattr(now, setting) else 'off'}."
    old = {exercise.name: exercise for exercise in before.key.exercises}
    for exercise in now.key.exercises:
        was = old.pop(exercise.name, None)
        if was is None:
            yield f"Added: {exercise.name}."
            continue
        if was.points != exercise.points:
            yield f"{exercise.name} is worth {exercise.points:g}, not {was.points:g}."
        if was.rules != exercise.rules or not _alike(exercise, was.reference, exercise.reference):
            yield f"Corrected: {exercise.name} has a new answer."
        elif [m.message for m in was.mistakes] != [m.message for m in exercise.mistakes]:
            yield f"Corrected: {exercise.name} has new known mistakes."
    yield from (f"Removed: {name}." for name in old)
    if before.key.cells != now.key.cells:
        yield "The students' notebook has changed."


def _keep_removed_marks(before: Assignment, now: Assignment) -> Iterator[str]:
    removed = {e.name for e in before.key.exercises} - {e.name for e in now.key.exercises}
    if removed and now.gradebook.exists():
        backup = now.home / f"gradebook-{datetime.now():%Y%m%d-%H%M%S}.db"
        shutil.copyfile(now.gradebook, backup)
        yield f"Marks for removed exercises no longer count. They are kept in {backup}."


def release(
    path: Path,
    root: Path,
    practice: bool | None = None,
    personal: bool | None = None,
    workers: Workers | None = None,
) -> tuple[Assignment, list[str]]:
    """The assignment, and what to tell the instructor. A setting of None stays as it was."""
    master = read_master(path)
    before = Assignment.load(root, master.name) if master.name in released_lessons(root) else None
    practice = bool(before and before.practice) if practice is None else practice
    personal = bool(before and before.personal) if personal is None else personal
    if personal and practice:
        raise UserError(
            "--personal and --practice cannot be combined: one notebook cannot hold every "
            "student's answers."
        )
    if personal and not any(cell.role == "seed" for cell in master.cells):
        raise UserError(f"{master.name} has no `SEED = 1` cell, so it cannot be made personal.")
    source = root / "source" / master.name / f"{master.name}.ipynb"
    if source.exists() and b'"heldout"' not in source.read_bytes():
        raise UserError(f"{source} is another assignment of the same name. Rename one of them.")
    assignment = Assignment(root, _key(master, workers), practice, personal, str(path))
    course_id = re.sub(r"\W+", "-", root.resolve().name, flags=re.ASCII).strip("-") or "course"
    notes = list(_configure(root, course_id))
    notes += [
        f"{name} is kept back: only author cells opened it. To share it, name it in a worked cell."
        for name in master.students_files(private=())
        if name not in assignment.key.files
    ]
    make_private_folder(root)
    if before:
        notes += [*_differences(before, assignment), *_keep_removed_marks(before, assignment)]

    notebook = _notebook(assignment)
    if not assignment.gradebook.exists():
        gradebook.create(assignment.gradebook)
    cells = [cell for cell in notebook["cells"] if "nbgrader" in cell["metadata"]]
    kernel = notebook["metadata"]["kernelspec"]
    Gradebook(assignment.gradebook, master.name).define(course_id, kernel, cells)
    for target in (source, assignment.notebook):
        for name in before.key.files if before else []:
            (target.parent / name).unlink(missing_ok=True)
        write_text(target, notebook_text(notebook))
        copy_files(master.paths_of(assignment.key.files), target.parent)
    copy_files({path.name: path, **master.files()}, assignment.master_path.parent)
    (root / "keys").mkdir(mode=0o700, exist_ok=True)
    assignment.save()
    return Assignment.load(root, master.name), notes


def _is_copy_of(assignment: Assignment, path: Path) -> bool:
    copies = {path.name: assignment.master_path, **assignment.master.files()}
    return all(
        (path.parent / name).is_file() and (path.parent / name).read_bytes() == copy.read_bytes()
        for name, copy in copies.items()
    )


def _names_a_file(wanted: str) -> bool:
    path = Path(wanted)
    return path.suffix == ".py" and (path.is_file() or path.name != wanted)


def _known_name(wanted: str, root: Path) -> str:
    shipped = (master.stem for master in course.masters())
    return course.match_lesson(wanted, sorted({*released_lessons(root), *shipped}))


def master_to_release(wanted: str, root: Path) -> Path:
    """A name stands for the master that was released under it, if that still exists."""
    if _names_a_file(wanted):
        return course.find_master(wanted)
    name = _known_name(wanted, root)
    if name not in released_lessons(root):
        return course.find_master(name)
    before = Assignment.load(root, name)
    return Path(before.origin) if Path(before.origin).is_file() else before.master_path


def find_or_release(
    wanted: str, root: Path, workers: Workers | None = None
) -> tuple[Assignment, list[str]]:
    """The lesson as it was released. A master named by its path is released again if it differs."""
    named = course.find_master(wanted) if _names_a_file(wanted) else None
    name = named.stem if named else _known_name(wanted, root)
    found = Assignment.load(root, name) if name in released_lessons(root) else None
    if found and found.gradebook.exists() and (not named or _is_copy_of(found, named)):
        return found, []
    path = named or (found.master_path if found else course.find_master(name))
    assignment, notes = release(path, root, workers=workers)
    return assignment, [f"Released {assignment.name} into {root}.", *notes]
