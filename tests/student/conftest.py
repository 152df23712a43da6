import json
import os
import sys

import pytest
import statsmodels.formula
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from heldout_grader.authoring.notebooks import student_notebook
from heldout_grader.roles import Role
from heldout_grader.student import checking, kernel


class Notebook:
    """A lesson open in an editor: a real IPython, and a file that is saved after every run."""

    def __init__(self, key, path):
        self.key, self.path = key, path
        self.document = student_notebook(key)
        self.shown = []
        config = Config({"HistoryManager": {"enabled": False}})
        self.shell = InteractiveShell.instance(config=config)
        self.shell.showtraceback = self.shell.showsyntaxerror = lambda *args, **options: None
        # Set here because IPython 7 takes no ids. An empty one stands for Colab, which sends none.
        self.shell.events.register(
            "pre_run_cell", lambda run: setattr(run, "cell_id", self.running)
        )
        self.save()

    def cell(self, name):
        return next(cell for cell in self.document["cells"] if cell["id"] == name)

    def worked(self, text):
        return next(c.id for c in self.key.cells if c.role == Role.WORKED and text in c.source)

    def save(self):
        self.path.write_text(json.dumps(self.document), encoding="utf-8")

    def run(self, source, cell_id="scratch"):
        """The plain text of what the code displays."""
        self.running = cell_id
        with capture_output() as captured:
            self.shell.run_cell(source)
        self.shown = captured.outputs
        return "\n".join(output.data["text/plain"] for output in self.shown)

    def run_cell(self, name, source=None):
        cell = self.cell(name)
        cell["source"] = source or "".join(cell["source"])
        said = self.run(cell["source"], name)
        cell["outputs"] = [{"data": o.data, "metadata": o.metadata} for o in self.shown]
        self.save()
        return said

    def run_above(self, name):
        for cell in self.document["cells"]:
            if cell["id"] == name:
                return
            if cell["cell_type"] == "code" and "hist(" not in "".join(cell["source"]):
                self.run_cell(cell["id"])

    def answer(self, name, source=None):
        """Type an answer, by default the solution, and run its cell and then its check."""
        solution = next(e.solution for e in self.key.exercises if e.name == name)
        self.run_cell(f"{name}-answer", source or solution)
        return self.run_cell(name)

    @property
    def html(self):
        return "".join(output.data.get("text/html", "") for output in self.shown)

    def restart(self):
        self.shell.reset()
        checking._session, checking._trouble = None, checking.RESTARTED
        kernel.load_ipython_extension(self.shell)


@pytest.fixture
def open_lesson(sample_folder, tmp_path, monkeypatch):
    """Opens a key's notebook and runs its worked cells. IPython's changes are undone afterwards."""
    import builtins

    names = dict(vars(builtins))
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    options = statsmodels.formula.options
    monkeypatch.setattr(options, "formula_engine", options.formula_engine)
    monkeypatch.setattr(checking, "_session", None)
    monkeypatch.setattr(checking, "_trouble", checking.RESTARTED)
    monkeypatch.setenv("IPYTHONDIR", os.fspath(tmp_path / "ipython"))
    monkeypatch.setenv("JPY_SESSION_NAME", os.fspath(tmp_path / "sample.ipynb"))
    monkeypatch.chdir(sample_folder / "lessons")

    def opened(key):
        notebook = Notebook(key, tmp_path / "sample.ipynb")
        notebook.restart()
        notebook.run_above("fit-answer")
        return notebook

    yield opened
    InteractiveShell.clear_instance()
    for name in set(vars(builtins)) - set(names):
        delattr(builtins, name)


@pytest.fixture
def notebook(open_lesson, sample_key):
    return open_lesson(sample_key)
