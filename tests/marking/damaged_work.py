"""A solved notebook to damage and mark."""

import json

from heldout_grader.authoring.notebooks import make_cell, student_notebook
from heldout_grader.authoring.typed_answers import typed_answers_of
from heldout_grader.marking.mark import mark
from heldout_grader.submission.reading import read_submission


class Work:
    """A solved notebook, to be damaged."""

    def __init__(self, master, key, workers):
        self.key, self.workers = key, workers
        self.solutions = {name: v.solution for name, v in typed_answers_of(master).items()}
        self.notebook = student_notebook(key, self.solutions)
        self.cells = self.notebook["cells"]

    def at(self, cell_id):
        return next(n for n, cell in enumerate(self.cells) if cell["id"] == cell_id)

    def edit(self, cell_id, source):
        self.cells[self.at(cell_id)]["source"] = source

    def add(self, after, source, code=True):
        self.cells.insert(self.at(after) + 1, make_cell(f"new{len(self.cells)}", source, code, {}))

    def holding(self, text):
        return next(cell for cell in self.cells if text in "".join(cell["source"]))

    def prefix(self, text, line):
        cell = self.holding(text)
        cell["source"] = [f"{line}\n", *cell["source"]]

    def pop(self, cell_id):
        return self.cells.pop(self.at(cell_id))

    def strip(self):
        for cell in self.cells:
            cell["metadata"] = {}
            del cell["id"]

    def mark(self, text=None, name="sample.ipynb", **options):
        data = (text or json.dumps(self.notebook)).encode()
        return mark(
            read_submission(data, name), self.key, self.workers, **{"shown": False, **options}
        )


def lost(marked):
    return [name for name, verdict in marked.verdicts.items() if verdict.status != "right"]
