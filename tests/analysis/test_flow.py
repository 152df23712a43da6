from itertools import compress

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from heldout_grader.analysis.skipping import cells_to_run


@pytest.mark.parametrize(
    ("worked", "students", "runs"),
    [
        ("ax = draw()", "ax = mine()\nax.set()", False),
        ("ax = draw()", "ax.set()", True),
        ("def bend(x): ...", "fit = ols('y ~ bend(x)')", True),
        ("import numpy", "x = 1", True),
        ("hidden = 1", "x = globals()['hid' + 'den']", True),
        ("3 + 4", "x = _", True),
        ("3 + 4", "for _ in range(3): pass", False),
        ("rows = slow()", "def mean(rows): return rows.mean()", False),
        ("total = 1", "total += 1", True),
    ],
)
def test_when_a_worked_cell_runs(worked, students, runs):
    assert cells_to_run([worked, students], [[], None]) == [runs, True]


@pytest.mark.parametrize(
    ("earlier", "worked", "runs"),
    [
        ("", "days['log'] = np.log(days['cups'])", True),
        ("", "days.loc[days['cups'] < 0, 'cups'] = 0", True),
        ("", "days.sort_values('cups', inplace=True)", True),
        ("", "alias = days\nalias['x'] = 1", True),
        ("", "for table in [days]:\n    table['x'] = 1", True),
        ("", "np.clip(days, 0, 1, out=days)", True),
        ("def clean(table):\n    table['x'] = 1", "clean(days)", True),
        ("from sklearn import svm\npipe = svm.SVR()", "pipe.set_params(C=2)", True),
        ("import sqlite3\ncon = sqlite3.connect('')", "days.to_sql('days', con)", True),
        ("class Tally: ...\ntally = Tally()", "tally.count(1)", True),
        ("", "import os\nos.chdir('data')", True),
        ("days = 'cups ~ hinge(temp)'", "def hinge(x): return x", True),
        ("", "shown = days.copy()\nshown['x'] = 1\nshown.plot()", False),
        ("def clean(table):\n    table = table.copy()\n    table['x'] = 1", "clean(days)", False),
        ("import os", "days.plot()", False),
    ],
)
def test_a_cell_that_altered_nothing_in_the_build_may_for_a_student(earlier, worked, runs):
    assert cells_to_run([earlier, worked, "answer = f(days)"], [[], [], None])[1] == runs


names = st.sampled_from("abcd")
statements = st.builds(
    str.format,
    st.sampled_from(
        [
            "{0} = [len({1}) + 1]",
            "{0} = {1} + {2}",
            "{0} = {1}",
            "{0}.append(len({1}))",
            "{0} += [7]",
            "if len({1}) > 1: {0} = [0]",
            "def f(): return {0} + [5]",
            "{0} = f()",
            "for {0} in [{1}]: {2} = {0} + [1]",
            "{0} = [len({1}) for {1} in [{2}, {1}]]",
            "{0} = (lambda {1}: {1} + {2})({0})",
        ]
    ),
    names,
    names,
    names,
)


@settings(max_examples=400)
@given(st.lists(st.tuples(statements, st.booleans()), max_size=9), names)
def test_skipping_never_changes_an_answer(cells, read):
    cells = [("a, b, c, d = [1], [2], [3], [4]", False), *cells, (f"answer = {read}", False)]

    def run(chosen):
        namespace, changes = {}, []
        for (source, optional), runs in zip(cells, chosen, strict=True):
            before = {n: (v, list(v)) for n, v in namespace.items() if isinstance(v, list)}
            try:
                exec(source if runs else "", namespace)
            except NameError:
                assume(not optional)
            changed = [name for name, (value, old) in before.items() if value != old]
            changes.append(changed if optional else None)
        return namespace["answer"], changes

    answer, changes = run([True] * len(cells))
    assert run(cells_to_run([source for source, _ in cells], changes))[0] == answer


tidying = st.sampled_from(["{0}.sort()", "{0}[0] = 1", "{0} = {1}", "tidy({0})", "{0} = {1} + []"])
worked_cells = st.builds(str.format, tidying, names, names)


@settings(max_examples=200)
@given(st.lists(worked_cells, max_size=6), names)
def test_skipping_is_safe_where_the_build_saw_no_change(worked, read):
    student = "a, b, c, d = [3, 2], [5, 4], [7, 6], [9, 8]"
    cells = ["def tidy(items): items.sort()", student, *worked, f"answer = {read}"]

    def answer(chosen):
        namespace = {}
        exec("\n".join(compress(cells, chosen)), namespace)
        return namespace["answer"]

    chosen = cells_to_run(cells, [[], None, *[[]] * len(worked), None])
    assert answer(chosen) == answer([True] * len(cells))
