"""The notebooks that a book offers for download, and their package for Colab."""

from html import escape
from pathlib import Path

from heldout_grader.answers.key import Key
from heldout_grader.authoring import colab
from heldout_grader.authoring.master import Master
from heldout_grader.authoring.notebooks import notebook_text, student_notebook
from heldout_grader.files import copy_files, write_text

FOLDER = "notebooks"
PACKAGE = colab.package_name("book")


def _link(name: str, text: str) -> str:
    return f'<a download href="{FOLDER}/{escape(name)}">{escape(text)}</a>'


def links(key: Key) -> str:
    """A paragraph of HTML for the top of a lesson's page."""
    wanted = [_link(f"{key.lesson}.ipynb", "its notebook"), *(_link(n, n) for n in key.files)]
    return (
        f"<p>To work through this lesson, download {' and '.join(wanted)}. On Colab, its first "
        f"cell may ask you for {_link(PACKAGE, 'this package')}.</p>"
    )


def _notebook(key: Key, address: str) -> str:
    notebook = student_notebook(colab.travelling(key, PACKAGE, address))
    colab.fold_first_cell(notebook)
    return notebook_text(notebook)


def write_downloads(lessons: list[tuple[Master, Key]], site: Path, address: str) -> None:
    files = {master.name: master.paths_of(key.files) for master, key in lessons}
    colab.write_package(site / FOLDER / PACKAGE, files)
    for master, key in lessons:
        write_text(site / FOLDER / f"{master.name}.ipynb", _notebook(key, address))
        copy_files(files[master.name], site / FOLDER)
