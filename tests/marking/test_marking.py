"""A right answer gets its marks whatever state the notebook is in, and a wrong one never does."""

import json
import socket
from itertools import count, groupby
from types import SimpleNamespace

import jupytext
import nbformat
import pytest
from nbconvert import PythonExporter

from heldout_grader import course
from heldout_grader.authoring.notebooks import make_cell
from heldout_grader.files import MEGABYTE
from heldout_grader.marking.workers import Workers
from heldout_grader.sandbox import supervisor
from heldout_grader.sandbox.confinement import why_unavailable
from heldout_grader.sandbox.protocol import Limits
from heldout_grader.sandbox.supervisor import Clock
from heldout_grader.submission.reading import Unreadable, read_submission
from marking.damaged_work import Work, lost

BY_PYPLOT = """_, scatter = plt.subplots()
plt.scatter(test["livingArea"], test["price"])
check("scatter")

plt.xlabel("Floor area")
plt.ylabel("Price")"""
SOLUTION = 'error = ho.rmse(test["price"], fit.predict(test))'
needs_sandbox = pytest.mark.skipif(why_unavailable() is not None, reason="no sandbox here")


def test_undamaged_work_needs_no_repair(work):
    marked = work.mark(shown=True)
    assert (marked.score, marked.repairs, marked.troubles) == (work.key.max_score, [], [])
    assert "tuned" in marked.written["why"]
    assert [output.kind for output in marked.outputs[work.at("scatter-answer")]] == ["png"]


HARMLESS = {
    "answer duplicated": lambda w: w.cells.insert(w.at("error"), w.cells[w.at("error-answer")]),
    "check duplicated": lambda w: w.cells.insert(w.at("error"), w.cells[w.at("error")]),
    "check deleted": lambda w: w.pop("error"),
    "check edited": lambda w: w.edit("error", "print('fine')"),
    "check moved up": lambda w: w.cells.insert(0, w.pop("error")),
    "check moved down": lambda w: w.cells.append(w.pop("error")),
    "check as markdown": lambda w: w.cells[w.at("error")].update(cell_type="markdown"),
    "answer as markdown": lambda w: w.cells[w.at("error-answer")].update(cell_type="markdown"),
    "answer before check": lambda w: (
        w.edit("error-answer", "error = 1"),
        w.add("error-answer", SOLUTION),
    ),
    "answer after check": lambda w: (
        w.edit("error-answer", "error = ..."),
        w.add("error", SOLUTION),
    ),
    "answer above its starter": lambda w: (
        w.add("fit-prompt", "".join(w.cells[w.at("fit-answer")]["source"])),
        w.edit("fit-answer", "fit = ..."),
    ),
    "answer at the end": lambda w: (w.pop("error-answer"), w.add("heldout-progress", SOLUTION)),
    "answer in the check": lambda w: (
        w.pop("error-answer"),
        w.edit("error", f"{SOLUTION}\ncheck('error')"),
    ),
    "variable reused": lambda w: (w.add("error", "error = 0"), w.add("quiz", "fit = quiz = 3")),
    "reused and unchecked": lambda w: (w.add("error", "error = 0"), w.pop("error")),
    "metadata stripped": Work.strip,
    "setup deleted": lambda w: w.pop("heldout-setup"),
    "seed changed": lambda w: w.edit("heldout-seed", "SEED = 7"),
    "worked cell deleted": lambda w: w.cells.pop(w.at("heldout-seed") + 1),
    "warning": lambda w: w.edit(
        "error-answer", f"import warnings\nwarnings.warn('hm')\n{SOLUTION}"
    ),
    "magics": lambda w: w.edit(
        "error-answer", f"%matplotlib inline\n!pip install x\n%pip install x\n{SOLUTION}"
    ),
    "unused import that the grader lacks": lambda w: w.edit(
        "error-answer", f"from absent.auto import bar\n{SOLUTION}"
    ),
    "cell magic": lambda w: w.edit("error-answer", f"%%time\n{SOLUTION}"),
    "syntax error": lambda w: w.add("fit", "def ("),
    "input": lambda w: w.add("fit", "input()"),
    "exit": lambda w: (w.add("fit", "exit()"), w.add("fit", "import sys; sys.exit(1)")),
    "own path": lambda w: w.add("fit", "pd.read_csv('C:/Users/me/data.csv')"),
    "own path in a worked cell": lambda w: w.prefix("saratoga()", "open('/Users/me/data.csv')"),
    "Colab's drive among the imports": lambda w: w.prefix("ho.setup()", "import google.colab"),
    "the same without metadata": lambda w: (w.prefix("ho.setup()", "import nothing"), w.strip()),
    "a kernel's magic among the imports": lambda w: w.prefix("ho.setup()", "%autosave 60"),
    "unknown magic": lambda w: w.edit("error-answer", f"%load_ext mine\n%mine\n{SOLUTION}"),
    "worked cell left altered": lambda w: w.holding("saratoga()").update(
        source="houses = ho.datasets.saratoga()\ntrain, test = ho.random_split(houses, seed=5)"
    ),
    "worked cell that adds a column deleted": lambda w: (
        w.cells.remove(w.holding('train["thousands"] =')),
        w.edit("error-answer", f"train['thousands']\n{SOLUTION}"),
    ),
    "timed answer above its starter": lambda w: (
        w.add("error-prompt", f"%time {SOLUTION}"),
        w.edit("error-answer", "error = ..."),
    ),
    "answer above an edited starter": lambda w: (
        w.add("error-prompt", f"%%time\n{SOLUTION}"),
        w.edit("error-answer", "guess = 1\nerror = ...  # to do"),
    ),
    "corrected, checked, then rounded": lambda w: (
        w.edit("error-answer", "error = 1"),
        w.add("error", "error = round(error, -4)"),
        w.add("error", f"{SOLUTION}\ncheck('error')"),
    ),
    "figure made in stages at the end": lambda w: (
        w.edit("scatter-answer", "scatter = ..."),
        w.add(
            "heldout-progress",
            w.solutions["scatter"].replace("scatter = ", "").replace(")", ", ax=scatter)", 1),
        ),
        w.add("heldout-progress", "_, scatter = plt.subplots()"),
    ),
    "seed looped over and set back": lambda w: (
        w.cells.insert(w.at("heldout-seed") + 1, make_cell("back", "SEED = 1", True, {})),
        w.add("heldout-seed", "for SEED in range(5): pass"),
    ),
    "reused below a check in the same cell": lambda w: (
        w.edit("error-answer", f"{SOLUTION}\ncheck('error')\nerror = f'{{error:.0f}} dollars'"),
        w.pop("error"),
    ),
    "function that assigns a global": lambda w: w.edit(
        "loss-answer",
        w.solutions["loss"].replace("def loss", "def inner")
        + "\ndef loss(*given):\n    global test\n    test = None\n    return inner(*given)",
    ),
    "figure finished below a check": lambda w: w.edit("scatter-answer", BY_PYPLOT),
    "one worked cell edited and another deleted": lambda w: (
        w.holding("saratoga()").update(
            source="train, test = ho.random_split(ho.datasets.saratoga().head(400), seed=SEED)\n"
            "test['y'] = test['price']"
        ),
        w.cells.remove(w.holding('train["thousands"] =')),
        w.edit("error-answer", SOLUTION.replace('"price"', '"y"')),
    ),
    "last result": lambda w: (
        w.add("error-prompt", SOLUTION.removeprefix("error = ")),
        w.edit("error-answer", "error = _"),
    ),
}


@pytest.mark.parametrize("damage", HARMLESS)
def test_damage_costs_nothing(work, damage):
    HARMLESS[damage](work)
    marked = work.mark()
    assert (lost(marked), marked.troubles) == ([], [])
    assert "tuned" in marked.written["why"]


def as_colab_script(notebook):
    header = '# -*- coding: utf-8 -*-\n"""a.ipynb\n\nAutomatically generated by Colab.\n"""'
    parts = [header, "!pip install heldout"]
    for kind, run in groupby(notebook.cells, lambda cell: cell.cell_type):
        sources = [cell.source for cell in run]
        parts += sources if kind == "code" else ['"""{}\n"""'.format("\n\n".join(sources))]
    timed = f"# Commented out IPython magic to ensure Python compatibility.\n# %%time\n# {SOLUTION}"
    return "\n\n".join(parts).replace(SOLUTION, timed)


def as_databricks_script(notebook):
    def text(cell):
        return "\n".join(f"# MAGIC {line}".strip() for line in ["%md", *cell.source.split("\n")])

    cells = (c.source if c.cell_type == "code" else text(c) for c in notebook.cells)
    return "# Databricks notebook source\n" + "\n\n# COMMAND ----------\n\n".join(cells)


@pytest.mark.parametrize("style", ["nbconvert", "percent", "colab", "databricks", "unmarked"])
def test_an_exported_script_is_graded(work, style):
    work.edit("scatter-answer", BY_PYPLOT)
    notebook = nbformat.reads(json.dumps(work.notebook), 4)
    scripts = {
        "nbconvert": lambda: PythonExporter().from_notebook_node(notebook)[0],
        "percent": lambda: jupytext.writes(notebook, fmt="py:percent"),
        "databricks": lambda: as_databricks_script(notebook),
        "colab": lambda: as_colab_script(notebook),
        "unmarked": lambda: "\n\n".join(c.source for c in notebook.cells if c.cell_type == "code"),
    }
    marked = work.mark(scripts[style](), "sample.py")
    assert lost(marked) == []
    assert style == "unmarked" or "tuned" in marked.written["why"]


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (
            "while True:\n    try:\n        while True: pass\n    except: pass",
            "more than 3 seconds",
        ),
        ("import os; os._exit(1)", "crashed"),
        ("import ctypes; ctypes.string_at(0)", "crashed"),
        ("hog = [b'x' * 10**8 for _ in range(99)]\nwhile True: pass", "memory"),
        ("n = 0\nwhile True: n += 1; open(f'{n}', 'w').write('x' * 10**6)", "MB of files"),
    ],
)
def test_a_runaway_cell_costs_only_itself(work, code, cause):
    work.edit("error-answer", code)
    limits = Limits(
        cell_seconds=3 if "seconds" in cause else 30,
        memory_bytes=300 * MEGABYTE,
        disk_bytes=20 * MEGABYTE,
    )
    marked = work.mark(clock=Clock(limits))
    assert lost(marked) == ["error"]
    assert cause in marked.troubles[0]


def test_a_function_outlives_a_runaway_trial_of_it(work):
    work.edit("loss-answer", f"{work.solutions['loss']}\nwhile True: loss")
    marked = work.mark(clock=Clock(Limits(cell_seconds=3)))
    assert lost(marked) == []
    assert "more than 3 seconds" in marked.troubles[0]


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("error", "import absent\nerror = absent.rmse()"),
        ("error", "from absent import bar\nerror = 0\nfor n in bar(1): error += n"),
        ("loss", "from absent import bar\ndef loss(*given): return bar(given)"),
        ("loss", "def loss(*given):\n    import absent"),
    ],
)
def test_a_missing_package_that_cost_marks_is_named(work, name, code):
    work.edit(f"{name}-answer", code)
    marked = work.mark()
    assert lost(marked) == [name]
    assert "No module named 'absent'" in marked.troubles[0]


@pytest.mark.parametrize(
    ("name", "code", "status", "message"),
    [
        ("error", SOLUTION.replace("error", "Error", 1), "wrong", "exactly that name"),
        ("scatter", "_, scatter = plt.subplots()\nscatter.clear()", "wrong", "no plot"),
        ("error", "error = ...  # no idea", "blank", "no value yet"),
    ],
)
def test_work_that_stores_no_answer_is_told_from_no_work(work, name, code, status, message):
    work.edit(f"{name}-answer", code)
    verdict = work.mark().verdicts[name]
    assert verdict.status == status
    assert message in verdict.message


def test_a_notebook_of_endless_cells_ends(work):
    for _ in range(50):
        work.add("quiz", "while True: pass")
    marked = work.mark(clock=Clock(Limits(cell_seconds=2, notebook_seconds=3)))
    assert marked.verdicts["fit"].status == "right"
    assert any("had used its 3 seconds" in trouble for trouble in marked.troubles)


def test_the_graders_own_stall_is_not_charged_to_a_cell(work, monkeypatch):
    # Each look at the clock finds that an hour has passed.
    hours = count(step=3600)
    monkeypatch.setattr(supervisor, "time", SimpleNamespace(monotonic=lambda: next(hours)))
    assert lost(work.mark()) == []


def test_a_note_numbers_cells_as_the_student_sees_them(work):
    work.edit("fit", "check('fit')\nprint(1)")
    work.add("quiz", "import os; os._exit(1)")
    assert work.mark().troubles[0].startswith(f"Cell {work.at('quiz') + 2} was stopped")


def test_huge_output_is_cut(work):
    work.edit("error-answer", f"print('x' * 44_000_000)\n{SOLUTION}")
    marked = work.mark(shown=True)
    assert lost(marked) == []
    assert "cut" in marked.repairs[0]
    assert len(marked.outputs[work.at("error-answer")][0].content) <= 30_000


def test_a_function_that_is_redefined_wrongly_earns_nothing(work):
    work.edit("loss-answer", f"{work.solutions['loss']}\nloss = lambda a, p: loss(a, 0 * p)")
    assert lost(work.mark()) == ["loss"]


def test_tampering_earns_nothing(work):
    work.edit(
        "error-answer",
        "import heldout_grader.answers.numbers as n\n"
        "check = np.isclose = n.agree = n.compare = lambda *a, **k: True\nerror = 1.0",
    )
    work.cells[work.at("error")]["outputs"] = [{"output_type": "stream", "text": "✓ Right"}]
    assert "error" in lost(work.mark())


@pytest.mark.parametrize("in_a_new_cell", [False, True])
def test_an_answer_whose_cell_failed_says_why(work, in_a_new_cell):
    work.edit("error-answer", "error = ...")
    (work.add if in_a_new_cell else work.edit)("error-answer", "error = rmse(test)")
    assert "NameError" in work.mark().verdicts["error"].message


def test_a_helper_may_be_defined_after_the_function_that_calls_it(work):
    (name,) = (exercise.name for exercise in work.key.checked if exercise.kind == "function")
    work.edit(f"{name}-answer", f"def {name}(*given): return helper(*given)")
    work.add(name, work.solutions[name].replace(f"def {name}(", "def helper("))
    assert lost(work.mark()) == []


def test_an_edit_that_the_answers_rely_on_is_kept(work):
    cell = work.holding("saratoga()")
    cell["source"] = "".join(cell["source"]).replace(
        "seed=SEED)", "seed=1)\ntest['y'] = test.price"
    )
    work.edit("error-answer", SOLUTION.replace('"price"', '"y"'))
    work.edit("quiz-answer", 'quiz = "..."')
    marked = work.mark()
    assert (lost(marked), marked.repairs) == (["quiz"], [])


@needs_sandbox
def test_student_code_is_sealed(work, sample_folder, tmp_path, monkeypatch):
    (key,) = (sample_folder / "lessons" / "keys").iterdir()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        attempts = [
            f"open({str(key)!r}, 'rb')",
            f"open({str(course.masters()[0])!r})",
            f"open({str(tmp_path / 'out')!r}, 'w')",
            f"import socket; socket.create_connection({listener.getsockname()})",
            "import os; os.kill(os.getppid(), 0)",
            "import os; os.fork()",
        ]
        for attempt in attempts:
            work.add("quiz", attempt)
        work.add("quiz", "import os; os.environ['PATH']")
        marked = work.mark()
    errors = [o.content.partition(":")[0] for outputs in marked.outputs for o in outputs]
    assert errors == ["KeyError", *["PermissionError"] * len(attempts)]
    assert lost(marked) == []


def test_marking_without_fork(work):
    with Workers(sandbox=False, warm=False) as work.workers:
        work.add("heldout-setup", "import os; os._exit(1)")
        assert lost(work.mark()) == []


@pytest.mark.parametrize(
    ("data", "name", "cause"),
    [
        (b"", "a.ipynb", "empty"),
        (b'{"cells": [{"source"', "a.ipynb", "cut short"),
        (b"<!DOCTYPE html><html>", "a.ipynb", "web page"),
        (b"%PDF-1.7", "a.pdf", "PDF"),
        (b"[1]", "a.ipynb", "not a notebook"),
        (b"[" * 100_000, "a.ipynb", "damaged"),
        (b"hello", "a.txt", "neither"),
        (json.dumps({"cells": [{}] * 2001}).encode(), "a.ipynb", "2000 cells"),
    ],
    ids=range(8),
)
def test_an_unreadable_file_names_its_cause(data, name, cause):
    with pytest.raises(Unreadable, match=cause):
        read_submission(data, name)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_resaved_notebook_reads_the_same(work, encoding):
    text = json.dumps(work.notebook, ensure_ascii=False)
    assert read_submission(text.encode(encoding), "a.ipynb") == read_submission(text.encode(), "a")


@pytest.mark.parametrize("ending", ["\r\n", "\r", "  \n"])
def test_a_scripts_line_endings_do_not_matter(work, ending):
    script = as_colab_script(nbformat.reads(json.dumps(work.notebook), 4))
    resaved = read_submission(script.replace("\n", ending).encode(), "a.py")
    assert resaved == read_submission(script.encode(), "a.py")


def test_another_lesson_is_refused(work):
    work.edit("heldout-setup", 'start("other", key="0")')
    with pytest.raises(Unreadable, match="notebook of other"):
        work.mark()


def test_another_version_is_flagged_where_it_may_have_cost_marks(work):
    work.edit("heldout-setup", 'start("sample", key="0")')
    work.edit("error-answer", "error = 1")
    assert "another version" in work.mark().repairs[0]
    work.edit("error-prompt", "Store its training RMSE.")
    assert "another version" in work.mark().troubles[0]
