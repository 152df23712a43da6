"""What is done on the marking page reaches the gradebook and every page, and lasts."""

import json
import shutil
from dataclasses import asdict

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classroom.course_kit import TINY, Course, page_text, write
from heldout_grader.answers.key import Exercise
from heldout_grader.classroom.desk import sharing, views
from heldout_grader.classroom.desk.marks import Desk, Mark
from heldout_grader.classroom.grading.rubrics import _as_authored
from heldout_grader.classroom.release.releasing import release
from heldout_grader.classroom.reports.publishing import publish
from heldout_grader.errors import UserError

RUBRIC = TINY.replace('["Says so."]', '["Says so (1.5 points).", "Says why (0.5 points)."]')


@pytest.fixture(scope="module")
def released(tmp_path_factory, class_workers):
    folder = tmp_path_factory.mktemp("rubric")
    release(write(folder / "tiny.py", RUBRIC), folder / "course", workers=class_workers)
    return folder / "course"


@pytest.fixture
def graded(released, tmp_path, warm):
    tiny = Course(shutil.copytree(released, tmp_path / "course"), "tiny")
    tiny.hand_in("ada", double="double = size * 5")
    tiny.hand_in("bo", double="double = 5 * size")
    tiny.hand_in("cy", double="double = size * 3")
    tiny.grade()
    return tiny


def sent(desk, student, new, seen=None):
    answer = desk.records[desk.handle(student)].outcomes["why"].sketch
    mark = {"new": asdict(new), "seen": asdict(seen or Mark())}
    return {"name": "why", "handle": desk.handle(student), "answer": answer, **mark}


def column(course, name):
    publish(course.assignment)
    return [row[name] for row in course.rows().values()]


def test_rubric_marks_reach_formgrader_and_follow_the_items_points(graded):
    desk = Desk(graded.assignment)
    desk.mark(**sent(desk, "ada", Mark(["1"], comment="Say *why*.")))
    desk.mark(**sent(desk, "bo", Mark(points=1.5)))
    with graded.gradebook() as book:
        grade = book.find_grade("why", "tiny", "tiny", "ada")
        assert (grade.score, grade.needs_manual_grade) == (1.5, False)
    rubric = views.question(desk, "why")["rubric"]
    desk.edit_rubric("why", [rubric[0] | {"points": 1}, rubric[1] | {"points": 1}])
    assert column(graded, "why") == ["1.0", "1.5", ""]
    page = graded.feedback("ada")
    assert "✓ Says so. (1) ○ Says why. (0 of 1)" in page and "Say why." in page
    assert page.index("Explain. Not shown: Says why.") < page.index("Store")


def test_a_mark_out_of_range_is_refused(graded):
    desk = Desk(graded.assignment)
    for points in (20, -1, float("nan")):
        with pytest.raises(UserError, match="not between 0 and 2"):
            desk.mark(**sent(desk, "ada", Mark(points=points)))


def test_a_ruling_holds_through_regrades_for_whoever_gives_that_answer(graded):
    desk = Desk(graded.assignment)
    fives, _ = views.question(desk, "double")["groups"]
    assert fives["labels"] == ["ada", "bo"] and len(fives["examples"]) == 2
    desk.rule("double", fives["signs"], 2)
    assert column(graded, "double") == ["2.0", "2.0", "0.0"]
    assert "Not right" not in graded.feedback("ada")
    assert "Double it double 67% right" in page_text(graded.assignment.report)

    graded.hand_in("bo", double="double = 1")
    graded.hand_in("di", double="double = size * 10 / 2")
    graded.mark_by_hand("cy", "double", 0.5)
    graded.grade("--again")
    assert column(graded, "double") == ["2.0", "0.0", "0.5", "2.0"]
    assert set(column(graded, "status")) == {"graded"}
    Desk(graded.assignment).rule("double", fives["signs"], None)
    assert column(graded, "double") == ["0.0", "0.0", "0.5", "0.0"]


def test_a_dropped_exercise_counts_for_nobody_and_raises_no_alarm(graded):
    graded.paper(double="double = 1").add("double", "double = size * 2").save(
        graded.inbox / "bo.ipynb"
    )
    graded.mark_by_hand("ada", "double", 1.5)
    graded.grade()
    assert column(graded, "status")[1] == "attention"
    Desk(graded.assignment).drop("double", True)
    graded.grade("--again")
    assert (column(graded, "total"), column(graded, "max_total")) == (["1.0"] * 3, ["3"] * 3)
    assert "attention" not in column(graded, "status")
    with graded.gradebook() as book:
        submission = book.find_submission("tiny", "ada")
        assert (submission.score, submission.max_score) == (1, 3)
    Desk(graded.assignment).drop("double", False)
    assert column(graded, "double") == ["1.5", "2.0", "0.0"]


def test_attention_stays_cleared_until_there_is_a_new_cause(graded):
    write(graded.inbox / "ada.ipynb", "%PDF")
    graded.grade()
    assert "What to do" in graded.feedback("ada")
    desk = Desk(graded.assignment)
    desk.clear(desk.handle("ada"))
    graded.grade("--again")
    assert views.overview(desk)["attention"] == []
    write(graded.inbox / "ada.ipynb", "{")
    graded.grade()
    assert column(graded, "status")[0] == "attention"


def test_assistants_marks_merge_and_a_conflict_is_never_overwritten(graded, tmp_path):
    desk = Desk(graded.assignment)
    pages = [path.read_text(encoding="utf-8") for path in sharing.write_shares(desk, 2)]
    assert [sum(desk.handle(name) in page for page in pages) for name in ("ada", "bo")] == [1, 1]
    assert '"ada"' not in "".join(pages)
    graded.mark_by_hand("bo", "why", 0.5)
    graded.hand_in("cy", why="Second thoughts.")
    marks = [sent(desk, name, Mark(["1", "2"])) for name in ("ada", "bo", "cy")]
    graded.grade()
    file = write(tmp_path / "marks.json", json.dumps({"desk": desk.id, "marks": marks}))
    for _ in range(2):
        assert "1 marks entered, 2 in conflict" in graded.run("mark", "--merge", file)
    assert column(graded, "why") == ["2.0", "0.5", ""]
    assert "another mark" in column(graded, "notes")[1]
    desk.settle("why", desk.handle("bo"), 0, take=True)
    assert column(graded, "why") == ["2.0", "2.0", ""]


@pytest.mark.parametrize(
    ("text", "cause"), [("<html>", "Save marks"), ('{"desk": "0", "lesson": "hw1"}', "hw1")]
)
def test_another_file_is_not_merged(graded, text, cause):
    with pytest.raises(UserError, match=cause):
        sharing.merge(Desk(graded.assignment), text.encode(), "a.json")


def test_a_misplaced_answer_is_shown(tiny):
    essay = "Because sums add up, whichever order you add them in."
    tiny.paper(why=" ").add("heldout-progress", essay, code=False).save(tiny.inbox / "ada.ipynb")
    tiny.grade()
    assert essay in views.question(Desk(tiny.assignment), "why")["answers"][0]["html"]


@given(st.lists(st.sampled_from(["A (1 point).", "B (0.5 points)", "C."]), max_size=4))
def test_items_without_points_share_what_is_left(rubric):
    items = _as_authored(Exercise("why", "written", 5, rubric=[*rubric, "D."]))
    assert sum(item.points for item in items) == pytest.approx(5, abs=1e-3)
    assert not any("point" in item.text for item in items)
