"""A course folder to test with, and submissions to hand in to it."""

import csv
import json
import subprocess
import sys
from pathlib import Path

from bs4 import BeautifulSoup
from typer.testing import CliRunner

from heldout_grader.authoring.notebooks import make_cell, student_notebook
from heldout_grader.authoring.typed_answers import typed_answers_of
from heldout_grader.classroom.release.handout import handout
from heldout_grader.classroom.store.folder import Assignment
from heldout_grader.cli import app
from heldout_grader.sandbox.confinement import why_unavailable

SAMPLE = (Path(__file__).parents[1] / "sample_lesson.txt").read_text(encoding="utf-8")
SANDBOX = why_unavailable() is None
# Two checked exercises and a written one, for tests in which the lesson does not matter.
TINY = """\
# %% [markdown]
# # Tiny sums

# %% tags=["author"]
from heldout_grader.authoring import exercise

# %%
SEED = 1

# %%
size = SEED % 1000 + 0.5

# %% [markdown]
# ### Exercise: Double it
#
# Store $2s$ in `double`.

# %%
double = size * 2.0

# %%
exercise.number("double", points=2, mistakes={"That is triple.": lambda: size * 3})

# %% [markdown]
# ### Exercise: A seventh
#
# Store it in `total`.

# %%
total = size / 7

# %%
exercise.number("total")

# %% [markdown]
# ### Exercise: Explain
#
# Why?

# %% [markdown]
# Because sums add up.

# %%
exercise.written("why", rubric=["Says so."])
"""


class Paper:
    """A solved copy of a released notebook, to be edited and handed in."""

    def __init__(self, assignment, **answers):
        solutions = {name: v.solution for name, v in typed_answers_of(assignment.master).items()}
        self.notebook = student_notebook(handout(assignment), solutions | answers)
        self.cells = self.notebook["cells"]

    def at(self, cell_id):
        return next(n for n, cell in enumerate(self.cells) if cell["id"] == cell_id)

    def cell(self, cell_id):
        return self.cells[self.at(cell_id)]

    def add(self, after, *sources, code=True):
        for source in reversed(sources):
            cell = make_cell(f"new{len(self.cells)}", source, code, {})
            self.cells.insert(self.at(after) + 1, cell)
        return self

    def typed_id(self, text):
        seed = self.cell("heldout-seed")
        seed["source"] = "".join(seed["source"]).replace('ID = ""', f'ID = "{text}"')
        return self

    @property
    def text(self):
        return json.dumps(self.notebook)

    def save(self, path):
        write(path, self.text)


class Course:
    def __init__(self, root, lesson):
        self.root, self.lesson = root, lesson
        self.inbox = root.parent / "inbox"

    @property
    def assignment(self):
        return Assignment.load(self.root, self.lesson)

    def paper(self, **answers):
        return Paper(self.assignment, **answers)

    def hand_in(self, student, **answers):
        self.paper(**answers).save(self.inbox / f"{student}.ipynb")

    def run(self, command, *arguments, lesson=None):
        return heldout(command, lesson or self.lesson, "--course", self.root, *arguments)

    def grade(self, *arguments):
        return self.run("grade", self.inbox, *arguments)

    def rows(self):
        return {row["student"]: row for row in read_csv(self.assignment.table)}

    def feedback(self, student):
        return page_text(self.assignment.feedback(student))

    def gradebook(self):
        from nbgrader.api import Gradebook

        return Gradebook(f"sqlite:///{self.root / 'gradebook.db'}")

    def mark_by_hand(self, student, exercise, score, comment=None):
        """What formgrader does."""
        with self.gradebook() as book:
            grade = book.find_grade(exercise, self.lesson, self.lesson, student)
            grade.manual_score, grade.needs_manual_grade = score, False
            if comment:
                found = book.find_comment(exercise, self.lesson, self.lesson, student)
                found.manual_comment = comment
            book.db.commit()


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def read_csv(path, **dialect):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream, **dialect))


def page_text(path):
    return " ".join(BeautifulSoup(path.read_bytes(), "html.parser").main.get_text().split())


def heldout(*arguments):
    """Run a command in this process, and return what it printed."""
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


def command(module, *arguments):
    return [sys.executable, "-m", module, *map(str, arguments)]


def run_program(module, *arguments, **options):
    done = subprocess.run(command(module, *arguments), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
