import json
import re
from dataclasses import replace

import pytest

from classroom.course_kit import TINY, Course, page_text, write
from heldout_grader.answers.key import START, Key
from heldout_grader.authoring.build import build
from heldout_grader.authoring.master import read_master
from heldout_grader.classroom.release import releasing
from heldout_grader.classroom.release.releasing import release
from heldout_grader.errors import UserError
from heldout_grader.student.checking import seed_of


def packed_key(path):
    cells = json.loads(path.read_bytes())["cells"]
    return Key.from_text(START.search("\n".join("".join(c["source"]) for c in cells))[3])


def test_only_a_practice_release_holds_answers(tiny):
    for folder in ("source", "release"):
        [path] = (tiny.root / folder / "tiny").glob("*.ipynb")
        key = packed_key(path)
        assert [(e.reference, e.mistakes) for e in key.exercises] == [(None, [])] * 3
        assert not re.search("size \\* 2|sums add up|triple", path.read_text() + repr(key))
    assert "--practice is now on" in tiny.run("release", "--practice")
    tiny.run("release")
    assert packed_key(tiny.assignment.notebook).checked[0].reference["number"] == 3


def test_a_current_key_is_reused_and_new_prose_is_not_lost(masters, tmp_path, warm, monkeypatch):
    (tmp_path / "lessons").symlink_to(masters / "lessons")
    reworded = write(tmp_path / "tiny.py", TINY.replace("Double it", "Twice"))
    assert release(reworded, tmp_path / "a", workers=warm)[0].key.checked[0].title == "Twice"
    monkeypatch.delattr(releasing, "build_key")
    assert release(masters / "sample.py", tmp_path / "b")[0].key.max_score == 9


def test_grading_needs_neither_the_master_nor_its_data(tmp_path, warm):
    text = TINY.replace("SEED % 1000 + 0.5", 'float(open("data/size.txt").read())')
    files = [write(tmp_path / "tiny.py", text), write(tmp_path / "data" / "size.txt", "4.5")]
    course = Course(tmp_path / "course", "tiny")
    assignment, _ = release(files[0], course.root, workers=warm)
    for path in files:
        path.unlink()
    assert (assignment.notebook.parent / "data" / "size.txt").read_text() == "4.5"
    course.hand_in("ada")
    course.grade()
    assert course.rows()["ada"]["score"] == "3.0"


def test_an_instructors_own_course_is_not_overwritten(masters, tmp_path):
    config = write(tmp_path / "nbgrader_config.py", "c.CourseDirectory.db_url = 'sqlite:///x'\n")
    with pytest.raises(UserError, match="db_url"):
        release(masters / "tiny.py", tmp_path)
    write(config, "c.CourseDirectory.course_id = 'mine'\n")
    theirs = write(tmp_path / "source" / "tiny" / "tiny.ipynb", "{}")
    with pytest.raises(UserError, match="another assignment"):
        release(masters / "tiny.py", tmp_path)
    theirs.unlink()
    assert "left alone" in release(masters / "tiny.py", tmp_path)[1][0]
    assert config.read_text() == "c.CourseDirectory.course_id = 'mine'\n"


def test_personal_numbers(tiny):
    with pytest.raises(UserError, match="cannot be combined"):
        tiny.run("release", "--personal", "--practice")
    tiny.run("release", "--personal")
    adas = f"double = {(seed_of('ada') % 1000 + 0.5) * 2}"
    tiny.paper(double=adas).typed_id(" ADA").save(tiny.inbox / "ada.ipynb")
    tiny.paper(double=adas).typed_id("bo").save(tiny.inbox / "bo.ipynb")
    tiny.paper().typed_id("ada").save(tiny.inbox / "cy.ipynb")
    tiny.paper().save(tiny.inbox / "di.ipynb")
    tiny.grade()
    assert {name: (row["status"], row["score"]) for name, row in tiny.rows().items()} == {
        "ada": ("graded", "3.0"),
        "bo": ("graded", "1.0"),
        "cy": ("graded", "3.0"),
        "di": ("attention", "3.0"),
    }
    report = page_text(tiny.assignment.report)
    assert "2 submissions use the id “ada”: ada, cy." in report
    assert "cy typed “ada”, the id of ada." in report
    assert "bo to double is wrong for their own sample, and right for that of ada, cy." in report
    assert "STUDENT_ID was left empty" in report


PRIVATE = (
    TINY.replace(
        'exercise.number("total")',
        """exercise.number("total", tolerance=SLACK)

# %% [markdown] tags=["author"]
# Secret remark.

# %% tags=["notes"]
secret_sum = 1""",
    )
    .replace("import exercise\n", "import exercise\n\nSLACK = 0.5\nopen('held_back.csv').close()\n")
    .replace(
        "total = size / 7",
        "open('given.csv').close()\nopen('out.csv', 'w').close()\ntotal = size / 7",
    )
)


@pytest.fixture
def private(tmp_path, warm):
    for name in ("held_back", "given", "out"):
        write(tmp_path / "own" / f"{name}.csv", "1")
    master = write(tmp_path / "own" / "tiny.py", PRIVATE)
    build(read_master(master), master.parent / "lessons", warm)
    return master


def test_students_get_nothing_that_only_the_author_uses(private, tmp_path):
    course = Course(tmp_path / "course", "tiny")
    course.run("release", "--personal", lesson=private)
    for folder in (private.parent / "lessons", course.assignment.notebook.parent):
        assert [path.name for path in folder.glob("*.csv")] == ["given.csv"]
        assert "secret" not in (folder / "tiny.ipynb").read_text(encoding="utf-8").lower()
    peeking = course.paper(double="double = open('held_back.csv') and size * 2")
    peeking.typed_id("ada").save(course.inbox / "ada.ipynb")
    course.grade()
    assert (course.rows()["ada"]["double"], course.rows()["ada"]["score"]) == ("0.0", "1.0")


def test_an_edit_to_an_author_cell_reaches_the_key(private, tmp_path):
    course = Course(tmp_path / "course", "tiny")
    course.run("release", lesson=write(private, PRIVATE.replace("SLACK = 0.5", "SLACK = 0.001")))
    course.hand_in("ada", total="total = size / 8")
    course.grade()
    assert course.rows()["ada"]["score"] == "2.0"


def test_slips_are_derived_again_only_for_an_answer_that_changed(tmp_path, warm):
    master = write(tmp_path / "tiny.py", TINY)
    built = build(read_master(master), tmp_path / "lessons", warm)
    marked = [{"gist": [99.0], "changes": [["mixed_up"]]}]
    double, total, why = (replace(e, slips=marked) for e in built.exercises)
    total = replace(total, reference={"number": 99.0, "whole": False})
    replace(built, exercises=[double, total, why]).save(tmp_path / "lessons")
    write(master, TINY.replace("Double it", "Twice"))
    key = release(master, tmp_path / "course", workers=warm)[0].key
    assert key.by_name["double"].slips == marked
    assert key.by_name["total"].slips == built.by_name["total"].slips != []
