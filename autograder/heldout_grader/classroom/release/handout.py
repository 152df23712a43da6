"""The notebook that students receive."""

from pathlib import Path

from heldout_grader.answers.key import Key
from heldout_grader.authoring import colab
from heldout_grader.authoring.master import SEED_LINE
from heldout_grader.authoring.notebooks import Notebook, student_notebook
from heldout_grader.classroom.store.folder import Assignment
from heldout_grader.roles import Role

PERSONAL_SEED = """\
from heldout_grader.student import personal_seed

# Type your student id between the quotes. It draws your own sample of the data.
STUDENT_ID = ""
SEED = personal_seed(STUDENT_ID)"""


def handout(assignment: Assignment) -> Key:
    """The key whose cells are what students receive: it needs no file beside it."""
    key = assignment.key
    if assignment.personal:
        key = key.with_source(Role.SEED, lambda source: SEED_LINE.sub(PERSONAL_SEED, source))
    package = colab.package_name(key.lesson)
    return colab.travelling(key, package, assignment.colab_url, sealed=not assignment.practice)


def colab_package(assignment: Assignment) -> Path:
    return assignment.notebook.with_name(colab.package_name(assignment.name))


def handout_notebook(assignment: Assignment) -> Notebook:
    from nbformat import from_dict
    from nbgrader.utils import compute_checksum

    notebook = student_notebook(handout(assignment))
    notebook["metadata"]["heldout"] = {"lesson": assignment.name}
    for cell in notebook["cells"]:
        if meta := cell["metadata"].get("nbgrader"):
            node = from_dict({**cell, "source": "".join(cell["source"])})  # type: ignore[no-untyped-call]
            meta |= {"checksum": compute_checksum(node), "cell_type": cell["cell_type"]}
    colab.fold_first_cell(notebook)
    return notebook
