"""Grading again: after an interruption, a resubmission or a change to the lesson."""

import signal
import sqlite3
import subprocess
import time
from contextlib import closing
from functools import partial

import pytest

from classroom.course_kit import SANDBOX, TINY, Course, command, write
from heldout_grader.classroom.grading import assessment
from heldout_grader.errors import UserError
from heldout_grader.marking.workers import Workers
from heldout_grader.sandbox import pool as workers


def test_only_changed_work_is_graded_again_and_manual_marks_stay(tiny):
    tiny.hand_in("ada")
    tiny.hand_in("bo")
    tiny.grade()
    tiny.mark_by_hand("ada", "why", 1.5, "Well *argued*.")
    assert "Graded 0; 2 unchanged" in tiny.grade()

    tiny.hand_in("ada", double="double = size * 3")
    printed = tiny.grade()
    assert "Graded 1; 1 unchanged" in printed
    assert "ada: 3 before, 1 now (double)." in printed
    row = tiny.rows()["ada"]
    assert (row["status"], row["score"], row["why"], row["total"]) == (
        "graded",
        "1.0",
        "1.5",
        "2.5",
    )
    assert "That is triple." in tiny.feedback("ada")
    assert "Well argued." in tiny.feedback("ada")
    with tiny.gradebook() as book:
        assert book.find_submission("tiny", "ada").score == 2.5
    assert "Graded 2; 0 unchanged" in tiny.grade("--again")


def test_a_marked_answer_that_is_rewritten_is_flagged(tiny):
    tiny.hand_in("ada")
    tiny.grade()
    tiny.mark_by_hand("ada", "why", 2)
    tiny.hand_in("ada", why="Something else.")
    assert "why has changed since it was marked" in tiny.grade()
    assert tiny.rows()["ada"]["total"] == "5.0"
    tiny.mark_by_hand("ada", "why", 7)
    assert "why was given 7 by hand, out of 2" in tiny.run("export", "--anyway")


def test_an_unreadable_resubmission_has_no_score_until_marked_by_hand(tiny):
    tiny.hand_in("ada")
    tiny.grade()
    write(tiny.inbox / "ada.ipynb", "%PDF")
    assert "ada: 3 before, no score now." in tiny.grade()
    tiny.mark_by_hand("ada", "double", 2)
    tiny.run("export", "--anyway")
    assert tiny.rows()["ada"]["total"] == ""
    tiny.mark_by_hand("ada", "total", 0.5)
    tiny.run("export", "--anyway")
    assert (tiny.rows()["ada"]["score"], tiny.rows()["ada"]["total (exercise)"]) == ("2.5", "0.5")


def test_a_corrected_lesson_is_regraded_and_keeps_manual_marks(tiny, tmp_path):
    tiny.hand_in("ada", double="double = size * 4\nextra = 5")
    tiny.hand_in("gone")
    tiny.grade()
    tiny.mark_by_hand("ada", "why", 2)
    (tiny.inbox / "gone.ipynb").unlink()
    corrected = (
        TINY.replace("size * 2.0", "size * 4.0")
        .replace("total = size / 7", "extra = 5")
        .replace('number("total")', 'number("extra")')
    )
    printed = tiny.run("grade", tiny.inbox, lesson=write(tmp_path / "tiny.py", corrected))
    for change in ("Corrected: double", "Added: extra", "Removed: total", "ada: 1 before, 3 now"):
        assert change in printed
    rows = tiny.rows()
    assert (rows["ada"]["total"], rows["gone"]["total"]) == ("5.0", "")
    assert "lesson has changed" in rows["gone"]["notes"]
    assert len(list((tiny.root / "keys").iterdir())) == 2
    with tiny.gradebook() as book:
        submission = book.find_submission("tiny", "ada")
        assert (submission.score, submission.max_score) == (5, 5)


def test_an_earlier_versions_cells_are_not_taken_for_the_students_own(tiny, tmp_path):
    lesson = TINY.replace("+ 0.5\n", "+ 0.5\n\n# %%\nsize *= 7.5\n").replace(
        "# Tiny sums", "# Tiny sums\n#\n# This lesson is about a few very small sums, and no more."
    )
    tiny.run("release", lesson=write(tmp_path / "tiny.py", lesson))
    tiny.hand_in("ada")
    edited = tiny.paper(why="")
    next(c for c in edited.cells if "size *= 7.5" in c["source"])["source"].append("\nsize")
    edited.save(tiny.inbox / "blank.ipynb")
    inside = tiny.paper(why="")
    inside.cell("why-prompt")["source"].append(" They add up.")
    inside.save(tiny.inbox / "inside.ipynb")
    tiny.grade()
    tiny.mark_by_hand("ada", "why", 2)
    corrected = (
        lesson.replace("7.5", "7.6")
        .replace("no more", "no others")
        .replace('rubric=["Says so."]', 'points=3, rubric=["Says so."]')
    )
    tiny.run("grade", tiny.inbox, lesson=write(tmp_path / "tiny.py", corrected))
    rows = tiny.rows()
    assert [(row["status"], row["score"]) for row in rows.values()] == [("repaired", "3.0")] * 3
    assert [row["why"] for row in rows.values()] == ["2.0", "0.0", ""]
    assert "They add up." in tiny.feedback("inside")


def test_a_copied_worked_cell_or_a_scratch_draw_costs_nothing(tiny, tmp_path):
    cells = ["import numpy as np\nrng = np.random.default_rng(1)", "size = size * rng.normal()"]
    lesson = TINY.replace("+ 0.5\n", "\n\n# %%\n".join(["+ 0.5", *cells]) + "\n")
    tiny.run("release", lesson=write(tmp_path / "tiny.py", lesson))
    seeding = next(cell.id for cell in tiny.assignment.key.cells if cell.source == cells[0])
    scratch = ["peek = rng.normal(size=5)", "peek.mean()"]
    for name, code in {"copied": [cells[1]], "scratch": scratch}.items():
        tiny.paper().add(seeding, *code).save(tiny.inbox / f"{name}.ipynb")
    tiny.paper(total="total = size").add(seeding, "rng.normal()").save(tiny.inbox / "wrong.ipynb")
    tiny.grade()
    assert [row["score"] for row in tiny.rows().values()] == ["3.0", "3.0", "2.0"]
    assert "double is right, apart from" in tiny.rows()["scratch"]["notes"]
    assert "peek = rng" in tiny.assignment.autograded("scratch").read_text(encoding="utf-8")


def test_an_answer_written_as_comments_is_kept(tiny):
    tiny.paper(why="").add("why", "# They add up.").save(tiny.inbox / "ada.ipynb")
    tiny.grade()
    assert tiny.rows()["ada"]["why"] == ""
    assert "They add up." in tiny.feedback("ada")


def test_an_answer_typed_into_the_question_is_not_given_zero(tiny):
    paper = tiny.paper(why="")
    paper.save(tiny.inbox / "blank.ipynb")
    paper.cell("why-prompt")["source"].append("\n\nThey add up.")
    paper.save(tiny.inbox / "inside.ipynb")
    paper.cell("why-prompt")["source"] = "### Exercise 3: Explain (2 points)\n\nWhy? Sums."
    paper.save(tiny.inbox / "filled.ipynb")
    paper.cell("why-prompt")["source"] = "### Exercise 3: Explain (2 points)\n\nWhy!"
    paper.save(tiny.inbox / "reworded.ipynb")
    tiny.grade()
    assert [row["why"] for row in tiny.rows().values()] == ["0.0", "", "", ""]
    assert "They add up." in tiny.feedback("inside")


def test_a_damaged_latest_file_falls_back_and_says_so(tiny):
    tiny.paper().save(tiny.inbox / "ada.ipynb")
    write(tiny.inbox / "ada (1).ipynb", "{")
    tiny.grade()
    row = tiny.rows()["ada"]
    assert (row["status"], row["score"]) == ("attention", "3.0")
    assert "ada.ipynb was marked instead" in row["notes"]


@pytest.mark.parametrize(
    ("draft", "status"),
    [({"total": "total = ..."}, "graded"), ({"total": "total = 1"}, "attention")],
)
@pytest.mark.parametrize("name", ["tiny_final", "Copy of tiny", "hw7"])
def test_a_draft_beside_the_finished_notebook_costs_nothing(tiny, name, draft, status):
    tiny.paper(**draft).save(tiny.inbox / "ada" / "tiny.ipynb")
    tiny.paper().save(tiny.inbox / "ada" / f"{name}.ipynb")
    write(tiny.inbox / "ada" / "scratch.py", "print(1)")
    tiny.grade()
    row = tiny.rows()["ada"]
    assert (row["status"], row["score"]) == (status, "3.0")
    assert f"{name}.ipynb was marked, and not" in row["notes"]


def test_a_later_copy_counts_even_if_it_is_worse(tiny):
    tiny.hand_in("ada")
    tiny.hand_in("ada (1)", total="total = 1")
    tiny.grade()
    assert (tiny.rows()["ada"]["status"], tiny.rows()["ada"]["score"]) == ("graded", "2.0")


def test_an_essay_that_only_the_unmarked_notebook_has_needs_attention(tiny):
    tiny.paper(total="total = ...", why="A long essay.").save(tiny.inbox / "ada" / "essay.ipynb")
    tiny.paper().save(tiny.inbox / "ada" / "sums.ipynb")
    tiny.hand_in("bo")
    tiny.grade("--layout", "plain")
    assert (tiny.rows()["ada"]["status"], tiny.rows()["ada"]["score"]) == ("attention", "3.0")


def test_a_later_file_with_fewer_answers_needs_attention(tiny):
    tiny.paper().save(tiny.inbox / "Tiny_ada_attempt_2026-10-09-10-22-00_tiny.ipynb")
    write(tiny.inbox / "Tiny_ada_attempt_2026-10-09-10-23-00_utils.py", "double = 3.0")
    tiny.grade()
    (row,) = tiny.rows().values()
    assert (row["status"], row["score"]) == ("attention", "2.0")
    assert "which would score 3" in row["notes"]


def test_a_master_or_scratch_work_beside_the_notebook_changes_nothing(tiny):
    tiny.paper(total="total = ...").save(tiny.inbox / "ada" / "hw1.ipynb")
    write(tiny.inbox / "ada" / "solutions" / "tiny.py", TINY)
    write(tiny.inbox / "ada" / "Untitled.ipynb", '{"cells": []}')
    tiny.hand_in("bo")
    tiny.grade()
    assert (tiny.rows()["ada"]["status"], tiny.rows()["ada"]["score"]) == ("graded", "2.0")


def test_a_folder_of_several_students_is_not_taken_for_drafts(tiny):
    for section in ("a", "b"):
        for name, blank in {"ada": [], "bo": ["total"]}.items():
            paper = tiny.paper(**{exercise: f"{exercise} = ..." for exercise in blank})
            paper.save(tiny.inbox / section / f"{name}.ipynb")
    tiny.grade()
    assert tiny.rows()["a"]["status"] == "attention"
    assert "different students" in tiny.rows()["a"]["notes"]


def test_a_fault_of_ours_costs_one_student_one_run(tiny, monkeypatch):
    tiny.hand_in("ada")
    with monkeypatch.context() as patch:
        patch.setattr(assessment, "mark", lambda *arguments: 1 / 0)
        assert "The grader failed" in tiny.grade()
    assert tiny.rows()["ada"]["score"] == ""
    tiny.grade()
    assert tiny.rows()["ada"]["score"] == "3.0"


@pytest.mark.skipif(not hasattr(signal, "SIGSTOP"), reason="needs POSIX signals")
def test_a_killed_run_resumes_and_a_second_run_is_refused(tiny):
    for number in range(workers.cores() * 3):
        tiny.paper().add("double", "__import__('time').sleep(0.4)").save(
            tiny.inbox / f"s{number}.ipynb"
        )
    records = tiny.assignment.home / "records"
    arguments = ["tiny", tiny.inbox, "--course", tiny.root, *["--no-sandbox"] * (not SANDBOX)]
    with subprocess.Popen(command("heldout_grader", "grade", *arguments)) as first:
        while not any(records.glob("*.json")):
            assert first.poll() is None
            time.sleep(0.01)
        first.send_signal(signal.SIGSTOP)
        try:
            with pytest.raises(UserError, match="Another heldout command"):
                tiny.grade()
        finally:
            first.kill()
    done = len(list(records.glob("*.json")))
    with closing(sqlite3.connect(tiny.assignment.gradebook)) as db:
        assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
    with pytest.raises(UserError, match="interrupted"):
        tiny.run("export", "--anyway")
    assert f"Graded {workers.cores() * 3 - done}; {done} unchanged" in tiny.grade()
    assert {row["score"] for row in tiny.rows().values()} == {"3.0"}


def test_without_a_sandbox_grading_refuses_unless_told_and_needs_no_fork(
    masters, tmp_path, monkeypatch
):
    course = Course(tmp_path / "fresh", "tiny")
    Course(masters / "course", "tiny").paper().save(course.inbox / "ada.ipynb")
    monkeypatch.setattr(workers, "why_unavailable", lambda: "this system is Darwin")
    with pytest.raises(UserError, match=r"Darwin.*Dockerfile.*--no-sandbox"):
        course.run("grade", course.inbox, lesson=masters / "tiny.py")
    monkeypatch.delattr(workers.Pool, "_fork")
    monkeypatch.setattr("heldout_grader.commands.grade.start_workers", partial(Workers, warm=False))
    course.run("grade", course.inbox, "--no-sandbox", lesson=masters / "tiny.py")
    assert course.rows()["ada"]["score"] == "3.0"


def test_a_written_answer_in_another_place_waits_for_a_person(tiny):
    essay = "Because sums add up, whichever order you add them in."
    tiny.paper(why=" ").add("heldout-progress", essay, code=False).save(tiny.inbox / "ada.ipynb")
    tiny.hand_in("bo", why=" ")
    assert "No answer stands under why" in tiny.grade()
    rows = tiny.rows()
    assert (rows["ada"]["status"], rows["ada"]["why"]) == ("attention", "")
    assert (rows["bo"]["status"], rows["bo"]["why"]) == ("graded", "0.0")
    assert essay in tiny.feedback("ada")
