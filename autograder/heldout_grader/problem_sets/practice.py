"""A fresh variant of a problem set, with full checking, for a student to practise on."""

import secrets
from dataclasses import replace
from itertools import count
from pathlib import Path

from heldout_grader.authoring import colab
from heldout_grader.authoring.build import build_key
from heldout_grader.authoring.master import read_master
from heldout_grader.authoring.notebooks import notebook_text, student_notebook
from heldout_grader.errors import UserError
from heldout_grader.files import copy_missing, write_text
from heldout_grader.marking.workers import Workers
from heldout_grader.problem_sets.proving import prove
from heldout_grader.problem_sets.variants import tables_for


def write_practice(path: Path, folder: Path, workers: Workers) -> Path:
    """The notebook holds its own key, and takes the place of no other."""
    master = read_master(path)
    if not master.is_problem_set:
        raise UserError(f"{master.name} is a lesson. Only a problem set has variants to practise.")
    table = secrets.choice(tables_for(master))
    drawn = prove(master, table, secrets.token_hex(16), workers).variant.master
    # Under a name of its own, it cannot be mistaken for the homework when it is handed in.
    key = replace(build_key(drawn, workers), lesson=f"{master.name}_practice")
    # On Colab, the package that came with the homework serves this notebook too.
    notebook = student_notebook(colab.travelling(key, colab.package_name(master.name)))
    colab.fold_first_cell(notebook)
    names = (folder / f"{key.lesson}_{number}.ipynb" for number in count(1))
    target = next(name for name in names if not name.exists())
    write_text(target, notebook_text(notebook))
    copy_missing(drawn.paths_of(key.files), folder)
    return target
