"""Building is repeatable, and each thing that `validate` proves can fail."""

import json

import nbformat
import pytest
from nbgrader.nbgraderformat import MetadataValidator

from heldout_grader.authoring.build import build
from heldout_grader.authoring.derive import personal_key
from heldout_grader.authoring.master import read_master
from heldout_grader.authoring.validate import validate, validate_seeds
from heldout_grader.errors import UserError

SMALL = """# %% [markdown]
# # Small

# %% tags=["author"]
from heldout_grader.authoring import exercise

# %%
SEED = 1

# %%
prices = [3.5, 4.5 + SEED]

# %% [markdown]
# ### Exercise: Total

# %%
total = sum(prices)

# %%
exercise.number("total", mistakes={"Largest.": lambda: max(prices)}, also=[lambda: 0 + total])

# %% [markdown]
# ### Exercise: Half

# %%
half = total / 2

# %%
exercise.number("half", needs=["total"])

# %%
len(prices)

# %% tags=["author"]
assert prices[1] < 10
"""


def write(folder, text):
    (folder / "small.py").write_text(text, encoding="utf-8")
    return read_master(folder / "small.py")


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_sample_is_sound_and_builds_the_same_twice(
    sample_master, sample_key, sample_folder, workers
):
    folder = sample_folder / "lessons"
    before = contents(folder)
    build(sample_master, folder, workers)
    assert contents(folder) == before
    assert validate(sample_master, folder, workers) == []


def test_the_student_copy(sample_key, sample_folder):
    notebook = nbformat.read(sample_folder / "lessons" / "sample.ipynb", 4)
    nbformat.validate(notebook)
    MetadataValidator().validate_nb(notebook)
    cells = {cell.id: cell for cell in notebook.cells}
    assert cells["fit"].metadata.nbgrader.locked and cells["fit"].metadata.nbgrader.points == 2
    assert cells["loss-answer"].source.endswith('"""The mean absolute error."""\n    return ...')
    assert not any(cell.get("outputs") for cell in notebook.cells)
    for secret in ("livingArea + heating", "tuned", "five minutes", "assert"):
        assert secret not in json.dumps(notebook)


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("max(prices)", "sum(prices)", "does not get its own message"),
        ("max(prices)}", 'max(prices), "Last.": lambda: prices[-1]}', "'Last.' does not get"),
        (', needs=["total"]', "", "with only its `needs` solved"),
        ("len(prices)", "total + 1", "In the untouched copy"),
        ("prices = [", "half = 4.5\nprices = [", "counts as an attempt"),
        ('needs=["total"]', 'needs=["total"], starter="half = total / 2"', "holds its solution"),
        ("len(prices)", "import warnings\nwarnings.warn('old')", "prints a warning"),
        ("# %%\nlen(", '# %% tags=["warns"]\nlen(', "prints no warning"),
        ("< 10", "< 1", "small.py:34: a claim is false"),
        ("total / 2", "__import__('secrets').randbits(40)", "the solution is refused"),
    ],
)
def test_validate_finds_the_fault(tmp_path, workers, old, new, fault):
    master = write(tmp_path, SMALL.replace(old, new))
    build(master, tmp_path / "lessons", workers)
    assert fault in "\n".join(validate(master, tmp_path / "lessons", workers))


def test_a_stale_build_is_a_fault_and_prose_keeps_the_key(tmp_path, workers):
    key = build(write(tmp_path, SMALL), tmp_path / "lessons", workers)
    assert validate(write(tmp_path, SMALL), tmp_path / "lessons", workers) == []
    reworded = write(tmp_path, SMALL.replace("# Small", "# Little"))
    assert "out of date" in validate(reworded, tmp_path / "lessons", workers)[0]
    assert reworded.key_id() == key.id != write(tmp_path, SMALL.replace("3.5", "2")).key_id()


def test_personal_seeds(tmp_path, workers):
    master = write(tmp_path, SMALL)
    key = personal_key(master, build(master, tmp_path, workers), 3, workers)
    assert key.exercises[0].reference["number"] == 11
    assert validate_seeds(master, [3], workers) == []
    assert "claim is false" in validate_seeds(master, [30], workers)[0]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("# ### Exercise: Half", "# Half", "needs a heading"),
        ('exercise.number("half", needs=["total"])', "pass", "not followed by a solution"),
        ('"half", needs', '"total", needs', "two exercises called"),
        ('needs=["total"]', 'needs=["later"]', "not an earlier exercise"),
        ('needs=["total"]', "hint=[]", "no argument `hint`"),
        ("half = total / 2", "other = 1", "does not assign `half`"),
        ("max(prices)", "1 / 0", "the mistake 'Largest.' raised"),
        ('["author"]\nassert', '["autor"]\nassert', "unknown tag"),
        ("# # Small", "# Small", "must open with"),
        ("prices = [3.5,", "import numpy as np\nprices = [np.random.rand(),", "on each run"),
        (
            "total = sum(",
            "import numpy\ntotal = numpy.random.default_rng().normal() + sum(",
            "Seed",
        ),
    ],
)
def test_a_malformed_master_names_its_cause(tmp_path, workers, old, new, cause):
    with pytest.raises(UserError, match=cause):
        build(write(tmp_path, SMALL.replace(old, new)), tmp_path, workers)


def test_a_shared_module_keeps_back_what_only_the_author_reads(tmp_path, workers):
    for name in ("given", "held", "always", "optional"):
        (tmp_path / f"{name}.txt").write_text("1")
    (tmp_path / "loaders.py").write_text("""
from pathlib import Path
NOTES = open("always.txt").read()
def load(test=False): return Path("held.txt" if test else "given.txt").read_text()
def load_more(): return open("optional.txt").read()
""")
    text = SMALL.replace("import exercise", "import exercise\nimport loaders\nloaders.load()")
    text = text.replace("prices = [", "import loaders\nloaders.load()\nprices = [")
    master, out = write(tmp_path, text + "loaders.load(test=True)"), tmp_path / "lessons"
    build(master, out, workers)
    assert {path.stem for path in out.glob("*.txt")} == {"given", "always", "optional"}
    assert validate(master, out, workers) == []


def test_modules_and_joined_paths_travel_but_no_answer_does(tmp_path, workers):
    (tmp_path / "data").mkdir()
    for name, text in {
        "data/price.txt": "3.5",
        "given.py": "def tidy(x): return float(x)",
        "answers.py": "",
        "pathlib.py": SMALL,
    }.items():
        (tmp_path / name).write_text(text)
    reading = """from pathlib import Path
from given import tidy
prices = [tidy((Path("data") / "price.txt").read_text()),"""
    text = SMALL.replace("prices = [3.5,", reading)
    (tmp_path / "small.py").write_text(
        text.replace("half = total / 2", "half = total / 2\nif not half: import answers")
    )
    build(read_master(tmp_path / "small.py"), out := tmp_path / "lessons", workers)
    travelled = {path.name for path in out.rglob("*") if path.suffix in {".py", ".txt"}}
    assert travelled == {"given.py", "price.txt"}


@pytest.mark.parametrize(
    "cells",
    [
        "import matplotlib.pyplot as plt\nfig, ax = plt.subplots()\n\n# %%\nax.set_xlim(0, 7)\n\n"
        "# %%\nprices = fig.axes[0].get_xlim() + (1.5,)",
        "from scipy.stats import qmc\nsampler = qmc.Halton(1, scramble=False)\n\n# %%\n"
        "sampler.random(4)\n\n# %%\nprices = sampler.random(2).ravel()",
    ],
)
def test_a_worked_cell_that_only_uses_a_stateful_object_still_runs(cells, tmp_path, workers):
    (tmp_path / "small.py").write_text(SMALL.replace("prices = [3.5, 4.5 + SEED]", cells))
    master = read_master(tmp_path / "small.py")
    build(master, tmp_path / "lessons", workers)
    assert validate(master, tmp_path / "lessons", workers) == []


def test_a_rounded_mistake_is_a_fault_only_where_it_often_passes(tmp_path, workers):
    near = "lambda: total + (0.001 if SEED < 4 else 1)}"
    master = write(tmp_path, SMALL.replace("lambda: max(prices)}", near))
    assert validate_seeds(master, [1, 2, 4], workers) == []
    faults = validate_seeds(master, [1, 2, 3, 4], workers)
    assert len(faults) == 3 and all("passes when rounded" in fault for fault in faults)
