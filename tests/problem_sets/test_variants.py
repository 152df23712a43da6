"""Drawing, proving and copying masters, and the standards of the shipped sets."""

import ast
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classroom.course_kit import heldout, write
from heldout_grader import course
from heldout_grader.authoring.build import build
from heldout_grader.authoring.master import declaration_in, read_master
from heldout_grader.errors import UserError
from heldout_grader.problem_sets.class_key import class_key
from heldout_grader.problem_sets.draws import Draw
from heldout_grader.problem_sets.proving import prove, prove_pool
from heldout_grader.problem_sets.tables import shipped_table, shipped_tables
from heldout_grader.problem_sets.validating import validate_set
from heldout_grader.problem_sets.variants import draw_variant, tables_for
from heldout_grader.roles import Role

CARS = shipped_table("cars")
SETS = [read_master(path) for path in course.problem_sets()]
each_set = pytest.mark.parametrize("master", SETS, ids=lambda master: master.name)


@pytest.fixture
def edited(small_text, tmp_path):
    def edit(old="", new=""):
        assert old in small_text
        return read_master(write(tmp_path / "slopes.py", small_text.replace(old, new)))

    return edit


@given(seed=st.text())
def test_a_draw_follows_its_seed_and_repeats_no_column(seed):
    def drawn():
        draw = Draw(CARS, seed)
        y = draw.target()
        return [y, draw.number(related_to=y), *draw.numbers(3), *draw.categories(2)]

    assert drawn() == drawn() and len(set(drawn())) == 7


def test_a_degenerate_draw_is_replaced_in_the_same_way_each_time(edited, workers):
    # For one target, the known mistake gives the right answer.
    master = edited('data["{{y}}"].mean()}', 'mean if "{{y}}" == "mpg" else -1.5}')
    pool, again = (list(prove_pool(master, CARS, "seed", 4, workers)) for _ in "12")
    assert any(proven.attempt for proven in pool)
    assert all('"acceleration"]' in proven.key.exercises[1].solution for proven in pool)
    assert [proven.key for proven in pool] == [proven.key for proven in again]


def test_a_set_that_is_never_sound_is_refused(edited, workers, monkeypatch):
    monkeypatch.setattr("heldout_grader.problem_sets.proving.MOST_ATTEMPTS", 2)
    with pytest.raises(UserError, match=r"None of 2 draws .* `mean`"):
        prove(edited('data["{{y}}"].mean()}', "mean}"), CARS, "seed", workers)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"mean", mistakes', '"mean", needs=["slope"], mistakes', "only on its own part"),
        ('"slope",\n', '"slope", starter="slope = ...  # {{seed}}",\n', "shares one notebook"),
        ("{{table.story}}", "{{y}}", r"slopes.py:1: \{\{y\}\} cannot be filled in.*only `table`"),
        ("draw.number(distinct=10)", "draw.date()", "needs a column of dates"),
        ("draw.seed()", "draw.sede()", r"slopes.py:\d+: AttributeError"),
    ],
)
def test_an_authors_slip_is_named(edited, workers, old, new, cause):
    with pytest.raises(UserError, match=cause):
        class_key(list(prove_pool(edited(old, new), CARS, "seed", 2, workers)), "", workers)


def test_the_docs_set_is_sound_and_is_not_built_as_a_lesson(edited, workers, tmp_path):
    assert list(validate_set(edited(), 0, workers)) == []
    with pytest.raises(UserError, match="is a problem set"):
        build(edited(), tmp_path, workers)


@pytest.mark.parametrize("name", ["hw1", "01"])
def test_a_master_copied_as_a_notebook_is_the_same_master(name, tmp_path):
    heldout("copy", name, tmp_path / "mine.ipynb")
    ours, mine = read_master(course.find_master(name)), read_master(tmp_path / "mine.ipynb")
    assert [(c.role, c.source) for c in mine.cells] == [(c.role, c.source) for c in ours.cells]
    with pytest.raises(UserError, match="is there already"):
        heldout("copy", name, tmp_path / "mine.ipynb")


def test_a_notebook_master_is_released_and_found_again(edited, tmp_path, shared_workers):
    heldout("copy", edited().path, tmp_path / "mine.ipynb")
    heldout("release", tmp_path / "mine.ipynb", "--course", tmp_path / "c", "--no-personal")
    (tmp_path / "mine.ipynb").unlink()
    assert "mine.ipynb" in heldout("release", "mine", "--course", tmp_path / "c")


def test_the_sets_are_not_lessons_and_use_six_tables_of_their_own():
    assert [master.name for master in SETS] == [*(f"hw{n}" for n in range(1, 7)), "exam"]
    assert not any(read_master(path).is_problem_set for path in course.masters())
    used = {table.path.stem for master in SETS for table in tables_for(master)}
    assert used == set(shipped_tables()) and len(used) == 6
    for table in shipped_tables().values():
        assert set(table.description.columns) == set(table.data) and table.data.notna().all(
            axis=None
        )


@each_set
def test_a_shipped_set_keeps_the_house_style(master):
    calls = [declaration_in(c.source) for c in master.cells if c.role == Role.DECLARATION]
    given = [(call.func.attr, {k.arg: k.value for k in call.keywords}) for call in calls]
    checked = [(kind, arguments) for kind, arguments in given if kind != "written"]
    assert 8 <= len(checked) == len(given) - 1 <= 10 and len({kind for kind, _ in checked}) >= 4
    for _, arguments in checked:
        assert {"how", "why"} <= set(arguments) and len(arguments["hints"].elts) == 2
        assert "wrong" in arguments or len(arguments["mistakes"].keys) >= 2
    written = dict(given)["written"]
    items = " ".join(ast.literal_eval(written["rubric"]))
    assert sum(map(float, re.findall(r"\(([\d.]+) points?\)", items))) == written["points"].value
    parts = 5 if master.name == "exam" else 4
    assert sum(cell.role == Role.DRAW for cell in master.cells) == parts
    assert len(tables_for(master)) >= 2
    for table in tables_for(master):
        assert not any("{{" in cell.source for cell in draw_variant(master, table, "").master.cells)


@pytest.mark.slow
@each_set
def test_a_shipped_set_is_sound_on_each_of_its_tables(master, workers):
    assert list(validate_set(master, 0, workers)) == []
