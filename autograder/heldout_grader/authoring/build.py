"""Build a lesson: write its student copy, its key and its data files."""

from pathlib import Path

from heldout_grader.answers.key import Key, key_path
from heldout_grader.authoring.derive import derive_key
from heldout_grader.authoring.master import Master
from heldout_grader.authoring.master_run import MasterRun, record, record_if_available
from heldout_grader.authoring.notebooks import notebook_text, solved_notebook, student_notebook
from heldout_grader.authoring.slips.deriving import with_slips
from heldout_grader.errors import UserError
from heldout_grader.files import copy_files, write_text
from heldout_grader.marking.workers import Workers


def build_key(master: Master, workers: Workers) -> Key:
    # A lesson without exercises has nothing to record, and may need data that is not here.
    return derive_key(master, record(master, workers) if master.has_exercises else MasterRun())


def build(master: Master, folder: Path, workers: Workers, solved: Path | None = None) -> Key:
    """Write the lesson into `folder`, and its executed solutions into `solved` if that is given."""
    if master.path in [(to / f"{master.name}.ipynb").resolve() for to in (folder, solved) if to]:
        raise UserError(f"That would write over the master {master.path}. Give another --out.")
    if solved:
        master_run = record_if_available(master, workers)
        key = derive_key(master, master_run)
        solutions = notebook_text(solved_notebook(master, master_run))
        write_text(solved / f"{master.name}.ipynb", solutions)
    else:
        key = build_key(master, workers)
    key = with_slips(key, master.files(), workers)
    write_text(folder / f"{master.name}.ipynb", notebook_text(student_notebook(key)))
    copy_files(master.paths_of(key.files), folder)
    for outdated in folder.glob(key_path(Path(), master.name, "?" * len(key.id)).as_posix()):
        outdated.unlink()
    if key.exercises:
        key.save(folder)
    return key
