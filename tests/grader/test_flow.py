import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from heldout_grader.running.flow import cells_to_run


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
