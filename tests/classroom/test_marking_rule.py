"""The marking rule as an instructor meets it, and marks that survive a command that fails."""

import pytest

from classroom.course_kit import TINY, write
from heldout_grader.classroom.grading import assessment, whole_class
from heldout_grader.classroom.release import releasing
from heldout_grader.errors import UserError

CHAINED = TINY.replace("size / 7", "double / 7").replace('"total")', '"total", needs=["double"])')


def test_follow_through_is_named_and_its_share_can_be_set(tiny, tmp_path):
    tiny.run("release", lesson=write(tmp_path / "tiny.py", CHAINED))
    tiny.hand_in("ada", double="double = size * 3")
    tiny.grade()
    assert (tiny.rows()["ada"]["status"], tiny.rows()["ada"]["score"]) == ("graded", "1.0")
    assert "apart from the slip in double" in tiny.feedback("ada")
    assert "apart from the slip in double" in tiny.assignment.report.read_text(encoding="utf-8")
    assert "ada: 1 before, 0.25 now" in tiny.grade("--follow-through", 25)
    assert "1 unchanged" in tiny.grade()


@pytest.mark.parametrize(
    ("mode", "status"), [("--practice", "repaired"), ("--no-practice", "attention")]
)
def test_a_second_try_needs_attention_only_in_a_sealed_release(tiny, mode, status):
    tiny.run("release", mode)
    tiny.paper(total="total = 1").add("total", "total = size / 7").save(tiny.inbox / "ada.ipynb")
    tiny.grade()
    assert (tiny.rows()["ada"]["status"], tiny.rows()["ada"]["score"]) == (status, "3.0")


def test_one_clock_covers_all_of_a_students_files(tiny, monkeypatch):
    clocks, mark = [], assessment.mark
    monkeypatch.setattr(assessment, "mark", lambda *a, **k: clocks.append(a[3]) or mark(*a, **k))
    for name in ("ada/a", "ada/b", "bo/a"):
        tiny.paper().save(tiny.inbox / f"{name}.ipynb")
    tiny.grade("--layout", "plain")
    assert (len(clocks), len(set(clocks))) == (3, 2)


def test_a_mark_lost_to_the_clock_is_tried_again(tiny):
    tiny.hand_in("ada", total="__import__('time').sleep(9)\ntotal = size / 7")
    tiny.grade("--cell-seconds", 1)
    assert "Graded 1; 0 unchanged" in tiny.grade("--cell-seconds", 1)


def test_a_release_that_fails_is_done_again(tiny, tmp_path, monkeypatch):
    tiny.hand_in("ada", double="double = size * 4")
    tiny.grade()
    corrected = write(tmp_path / "tiny.py", TINY.replace("size * 2.0", "size * 4.0"))

    def disk_full(assignment):
        raise UserError("No space left on device.")

    with monkeypatch.context() as patch, pytest.raises(UserError, match="No space"):
        patch.setattr(releasing.Assignment, "save", disk_full)
        tiny.run("grade", tiny.inbox, lesson=corrected)
    for command in (["export"], ["grade", tiny.inbox]):
        with pytest.raises(UserError, match="did not finish"):
            tiny.run(*command)
    assert "ada: 1 before, 3 now" in tiny.run("grade", tiny.inbox, lesson=corrected)


def test_a_late_file_does_not_finish_a_killed_regrade(tiny, tmp_path, warm, monkeypatch):
    tiny.hand_in("ada")
    tiny.grade()
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(whole_class, "assess", lambda *arguments: 1 / 0)
        patch.setattr(type(warm), "__exit__", lambda *arguments: None)
        tiny.grade("--again")
    tiny.paper().save(tmp_path / "late" / "bo.ipynb")
    tiny.run("grade", tmp_path / "late")
    with pytest.raises(UserError, match="interrupted before it reached ada"):
        tiny.run("export")
    assert "Graded 1" in tiny.grade()
    assert "Feedback" in tiny.run("export", "--anyway")


def test_a_classic_nbgrader_source_is_refused(tiny, tmp_path):
    classic = TINY.replace(
        "size = SEED", "### BEGIN SOLUTION\nx = 1\n### END SOLUTION\nsize = SEED"
    )
    with pytest.raises(UserError, match="nbgrader source"):
        tiny.run("release", lesson=write(tmp_path / "tiny.py", classic))
