"""A replayed worked cell leaves what running it would have left, whatever the student did."""

import json
import uuid

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from heldout_grader.answers.key import Exercise, Key, LessonCell
from heldout_grader.authoring.notebooks import student_notebook
from heldout_grader.marking.mark import mark
from heldout_grader.sandbox.protocol import Limits, Step
from heldout_grader.sandbox.supervisor import run_steps
from heldout_grader.submission.reading import read_submission

SETUP = """
import numpy as np, pandas as pd, statsmodels.formula.api as smf
table = pd.DataFrame({"x": [1.0, 2, 3, 5], "y": [2.0, 1, 5, 9], "g": pd.Categorical(list("abab"))})
table["day"] = pd.date_range("2020", periods=4)
grid, items, scale, formula = np.arange(4.0), [1, [2]], 2, "y ~ bend(x) + g"
rng = np.random.default_rng(0)
np.random.seed(0)
def bend(x, power=2): return x ** power + scale
"""
# Only a run shows what it prints.
FIT = "out = smf.ols(formula, table).fit().params.round(8)\nprint('ran')"
READ = "out = pd.read_csv('t.csv').shape"
FIT_AND_CAREFUL = """fit = smf.ols('y ~ x', table).fit()
def careful():
    try: return fit.nobs
    except Exception: return 0"""
WORKED = [
    FIT,
    "out = table",
    "out = [table, items[1]]",
    "out = grid[1:]",
    "out = table['x'].to_numpy()",
    "out = table.groupby('g')",
    "out = (item for item in items)",
    "def out(rows=table): return rows",
    "out = bend(grid)",
    "out = rng.random()",
    "out = np.random.random()",
    "table['x'] *= 2",
    "items.append(scale)",
    "if scale > 2: out = 0",
    "del scale",
    "table.to_csv('t.csv')",
    READ,
    "np.random.seed(1); out = np.random.random()",
    "import os",
    "out = os.path.exists(os.path.abspath('.')); os.makedirs('made')",
    "pd.set_option('display.precision', 1)",
    "out = repr(table / 3)",
    "fit = smf.ols('y ~ x', table).fit()",
    "try: out = fit.nobs\nexcept Exception: out = 0",
    "out = max(grid)",
]
STUDENT = [
    "",
    "table.loc[0, 'x'] = 7.0",
    "table['z'] = 1",
    "table['g'] = table['g'].cat.reorder_categories(['b', 'a'])",
    "grid[2] = 9",
    "items[1].append(3)",
    "scale = 5",
    "def bend(x, power=3): return x ** power + scale",
    "formula = 'y ~ x'",
    "rng.random(); np.random.random()",
    "open('t.csv', 'w').write('mine')",
    "max = min",
    "out *= 2",
]
REPORT = """
import os, types
found = globals().get("out")
found = found() if isinstance(found, types.FunctionType) else found
found = list(found) if hasattr(found, "__iter__") and not hasattr(found, "shape") else found
files = [os.path.isdir(name) or open(name).read() for name in sorted(os.listdir())]
print(found, table, grid, items, "scale" in dir(), files, rng.random(), np.random.random())
"""


def printed(workers, cells, replay):
    steps = [Step(source, replayable=replay and worked) for source, worked in cells]
    results = run_steps(steps, workers, Limits(), {})
    return [result.error for result in results], results[-1].outputs


def recorded(workers, sources):
    """With a comment, since the parent keeps one replay for each source."""
    sources = [f"{source}\n# {uuid.uuid4()}" for source in sources]
    workers.record([SETUP, *sources], {})
    return sources


def assert_alike(workers, story):
    worked = recorded(workers, [source for _, source, _ in story])
    cells = [(SETUP, False)]
    for (before, _, after), source in zip(story, worked, strict=True):
        cells += [(before, False), (source, True), (after, False)]
    cells.append((REPORT, False))
    replayed, run = (printed(workers, cells, replay) for replay in (True, False))
    assert replayed == run
    assert not run[0][-1]


student = st.sampled_from(STUDENT)


@settings(max_examples=60, deadline=None)
@given(st.lists(st.tuples(student, st.sampled_from(WORKED), student), min_size=1, max_size=3))
@example([("", "table.to_csv('t.csv')", STUDENT[10]), ("", READ, "")])
@example([("pd.options.display.precision = 2", "out = repr(table / 3)", "")])
@example([("", "import os", ""), ("", "os.makedirs('made')", "")])
@example([("", "fit = smf.ols('y ~ x', table).fit()", ""), ("", WORKED[-2], "")])
@example([("", "max = (lambda f: lambda x: f(x))(min)", ""), ("", "out = max(grid)", "")])
@example([("", FIT_AND_CAREFUL, ""), ("", "out = careful()", "")])
@example([("max = min", "out = max(grid)", "")])
def test_replaying_never_changes_what_a_notebook_computes(workers, story):
    assert_alike(workers, story)


@pytest.mark.parametrize("worked", WORKED)
def test_changes_made_after_a_cell_reach_whatever_shares_its_inputs(workers, worked):
    assert_alike(workers, [("", worked, "\n".join(STUDENT[1:6]))])


@pytest.mark.parametrize(
    ("before", "replayed"),
    [
        ("", True),
        ("unrelated = table['day'].between('2020', '2021'); table = table[:]", True),
        *((change, False) for change in [*STUDENT[1:4], *STUDENT[6:9]]),
    ],
)
def test_a_cell_is_replayed_only_on_the_same_inputs(workers, before, replayed):
    (fit,) = recorded(workers, [FIT])
    errors, outputs = printed(workers, [(SETUP, False), (before, False), (fit, True)], replay=True)
    assert (any(errors), not outputs) == (False, replayed)


def test_a_fit_on_arrays_still_shares_them(workers):
    arrays = "import statsmodels.api as sm\ny = grid ** 2"
    cells = recorded(workers, [arrays, "fit = sm.OLS(y, grid).fit()"])
    story = [(SETUP, False), *((cell, True) for cell in cells), ("y -= 9", False)]
    story.append(("print(fit.resid)", False))
    assert printed(workers, story, replay=True) == printed(workers, story, replay=False)


def test_seeding_is_not_lost_when_cells_are_recorded_again(workers):
    seeding = "np.random.seed(1); out = np.random.random()"
    (first,) = recorded(workers, [seeding])
    workers.record([SETUP.replace("np.random.seed(0)", ""), first, "more = 1"], {})
    cells = [(SETUP, False), (first, True), (REPORT, False)]
    assert printed(workers, cells, replay=True) == printed(workers, cells, replay=False)


@pytest.mark.parametrize(
    ("setting", "probe"),
    [
        (
            "import sklearn; sklearn.set_config(assume_finite=True)",
            "__import__('sklearn').get_config()",
        ),
        ("pd.set_option('display.precision', 1)", "table / 3"),
        ("pd.DataFrame.extra = 1", "hasattr(table, 'extra')"),
        (
            "import seaborn as sns; sns.set_theme()",
            "__import__('matplotlib').rcParams['axes.grid']",
        ),
    ],
)
def test_a_lessons_setting_does_not_linger_in_the_parent(workers, setting, probe):
    cells = [(SETUP, False), (f"print({probe})", False)]
    before = printed(workers, cells, replay=False)
    recorded(workers, [setting])
    assert printed(workers, cells, replay=False) == before


def test_what_one_student_does_to_a_replayed_value_reaches_nobody_else(workers):
    (cell,) = recorded(workers, ["out = [scale]"])
    cells = [(SETUP, False), (cell, True), ("out.append(0)", False), (cell, True)]
    cells.append(("out.append(1); print(out)", False))
    assert [printed(workers, cells, replay=True)[1][0].content for _ in "ab"] == ["[2, 1]\n"] * 2


@pytest.mark.parametrize("own_key", [True, False])
def test_the_parent_runs_only_the_cells_of_the_users_own_key(workers, own_key):
    cells = [
        LessonCell("imports", "worked", "import numpy as np"),
        LessonCell("worked", "worked", f"drawn = np.random.default_rng().random(), {own_key}"),
        LessonCell("a-answer", "answer", "a = ...", "a"),
    ]
    key = Key("tiny", "0", "Tiny", [Exercise("a", "written", 1)], cells)
    notebook = student_notebook(key, {"a": "a = print(drawn)"})
    submitted = read_submission(json.dumps(notebook).encode(), "tiny.ipynb")
    shown = {mark(submitted, key, workers, own_key=own_key).outputs[-1][0] for _ in range(3)}
    assert len(shown) == (2 if own_key else 3)
