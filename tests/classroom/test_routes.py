"""From release to exported marks, by way of Canvas, Moodle, Blackboard and nbgrader's exchange."""

import json
import shutil
import zipfile

import pytest
from traitlets.config import PyFileConfigLoader

from classroom.course_kit import Course, read_csv, write
from heldout_grader import course as shipped
from heldout_grader.authoring.typed_answers import typed_answers_of
from heldout_grader.classroom.release.releasing import release
from heldout_grader.errors import UserError
from heldout_grader.marking.own_notebook import mark_own_notebook

WRONG = "double = size * 3"


@pytest.fixture(autouse=True)
def own_backend(monkeypatch):
    """Loading a course's configuration unsets this, so it has to be put back afterwards."""
    monkeypatch.setenv("MPLBACKEND", "Agg")


def download(course, files):
    path = course.root.parent / "download.zip"
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in files.items():
            archive.writestr(name, text)
    return path


def feedback_names(course):
    with zipfile.ZipFile(course.root / "grades" / "tiny-feedback.zip") as archive:
        return sorted(archive.namelist())


def test_canvas(tiny, tmp_path):
    gradebook = write(
        tmp_path / "canvas.csv",
        "Student,ID,SIS User ID,SIS Login ID,Section,Tiny sums (8)\n    Points Possible,,,,,10\n"
        '"Example, A",101,001,a1,X,\n"Example, A",102,002,a2,X,\n'
        '"<b>Sample</b>, B",103,003,b,X,\n"Sample, C",104,004,c,X,\n',
    )
    files = {
        "examplea_101_7_tiny.ipynb": tiny.paper().text,
        "examplea_LATE_102_8_tiny-1.ipynb": tiny.paper(double=WRONG).text,
        "sampleb_103_9_tiny.pdf": "%PDF",
    }
    with pytest.raises(UserError, match="has not been graded"):
        tiny.run("export", "--into", gradebook)
    tiny.run("grade", download(tiny, files), "--roster", gradebook)
    tiny.run("late", "--due", "2026-10-09 23:59 UTC", "--per-day", "10")
    tiny.mark_by_hand("101", "why", 1)
    assert "Written answers still unmarked: 1" in tiny.run(
        "export", "--into", gradebook, "--anyway"
    )
    filled = read_csv(tiny.root / "grades" / "tiny-upload.csv")
    assert [row["Tiny sums (8)"] for row in filled] == ["10", "8", "2"]
    assert "Flagged late" in tiny.rows()["102"]["notes"]
    assert tiny.rows()["104"]["status"] == "missing"
    assert feedback_names(tiny)[0] == "examplea_101_7_feedback.html"
    with tiny.gradebook() as book:
        assert book.find_student("103").last_name == "‹b›Sample‹/b›"


def test_moodle(tiny, tmp_path):
    worksheet = write(
        tmp_path / "moodle.csv",
        "Identifier;Full name;Status;Grade;Maximum Grade;Feedback comments\n"
        "Participant 71;A Example;Submitted;;5,00;\nParticipant 72;B Sample;No submission;;5,00;\n",
    )
    files = {"A Example_71_assignsubmission_file/tiny.ipynb": tiny.paper(double=WRONG).text}
    tiny.run("grade", download(tiny, files))
    tiny.mark_by_hand("71", "why", 1.5, "See $x^2$.")
    printed = tiny.run("export", "--into", worksheet, "--column", "Grade", "--out", tmp_path / "up")
    assert "unmarked" not in printed
    assert [row["Grade"] for row in read_csv(tmp_path / "up", delimiter=";")] == ["2,5", ""]
    assert feedback_names(tiny) == ["A Example_71_assignsubmission_file/feedback.html"]
    assert "<msup>" in tiny.assignment.feedback("71").read_text(encoding="utf-8")


def test_the_penalty_follows_the_policy_and_the_attempt_that_was_marked(tiny):
    files = {
        "Tiny_a1_attempt_2026-10-11-09-00-00_tiny.ipynb": tiny.paper().text,
        "Tiny_b2_attempt_2026-10-09-09-00-00_tiny.ipynb": tiny.paper().text,
        "Tiny_b2_attempt_2026-10-20-09-00-00_notes.pdf": "%PDF",
    }
    tiny.run("grade", download(tiny, files))
    (tiny.root.parent / "download.zip").unlink()
    tiny.run("late", "--due", "2026-10-09 23:59 America/Chicago", "--per-day", "10")
    assert [row["total"] for row in tiny.rows().values()] == ["2.4", "3.0"]
    with tiny.gradebook() as book:
        assert book.find_submission("tiny", "a1").late_submission_penalty == 0.6
    tiny.run("late", "--extend", "a1=2026-10-10")
    assert tiny.rows()["a1"]["total"] == "2.7"
    assert "1 day late: 10% off." in tiny.feedback("a1")


def test_an_extension_granted_before_the_work_arrives_counts(tiny):
    tiny.run("late", "--due", "2026-10-09 UTC", "--per-day", "50")
    tiny.run("late", "--extend", "A Example=2026-10-12", "--extend", "Nobody=2026-10-12")
    files = {"10001-5 - A Example - Oct 11, 2026 1022 AM/tiny.ipynb": tiny.paper().text}
    assert "not applied. No student is called 'Nobody'" in tiny.run("grade", download(tiny, files))
    assert tiny.rows()["10001"]["total"] == "3.0"


def stock_nbgrader(root):
    from nbgrader.apps import NbGraderAPI

    return NbGraderAPI(config=PyFileConfigLoader(str(root / "nbgrader_config.py")).load_config())


def succeeds(result):
    assert result["success"], result


def sources(path):
    return ["".join(cell["source"]) for cell in json.loads(path.read_bytes())["cells"]]


def test_feedback_on_a_plain_folder_can_be_released(tiny):
    tiny.hand_in("ada", double=WRONG)
    tiny.hand_in("bo")
    for _ in range(2):
        tiny.grade()
        succeeds(stock_nbgrader(tiny.root).release_feedback("tiny"))
    pages = tiny.root.glob("heldout/exchange/*/feedback/*.html")
    assert sorted("That is triple." in page.read_text("utf-8") for page in pages) == [False, True]


def test_the_exchange(tiny, tmp_path, monkeypatch):
    from nbgrader.exchange.default import ExchangeFetchAssignment, ExchangeSubmit

    stock = stock_nbgrader(tiny.root)
    stock.config.Exchange.cache = str(tmp_path / "cache")
    ours = sources(tiny.assignment.notebook)
    succeeds(stock.generate_assignment("tiny"))
    assert sources(tiny.assignment.notebook) == ours
    succeeds(stock.release_assignment("tiny"))
    assert (tiny.root / "heldout").stat().st_mode & 0o077 == 0

    monkeypatch.chdir(tmp_path)
    stock.coursedir.assignment_id = "tiny"
    student_side = {name: getattr(stock, name) for name in ("coursedir", "authenticator", "config")}
    ExchangeFetchAssignment(**student_side).start()
    assert sources(tmp_path / "tiny" / "tiny.ipynb") == ours
    tiny.paper(double=WRONG).save(tmp_path / "tiny" / "tiny.ipynb")
    ExchangeSubmit(**student_side).start()
    succeeds(stock.collect("tiny"))

    tiny.run("grade")
    [student] = tiny.rows()
    tiny.mark_by_hand(student, "why", 2)
    tiny.run("export", "--into", write(tmp_path / "marks.csv", f"ID,tiny\n{student},\n"))
    assert read_csv(tiny.root / "grades" / "tiny-upload.csv") == [{"ID": student, "tiny": "3"}]
    [listed] = stock.get_submissions("tiny")
    assert (listed["autograded"], listed["score"]) == (True, 3)
    succeeds(stock.release_feedback("tiny"))
    [page] = tiny.root.glob("heldout/exchange/*/feedback/*.html")
    assert "That is triple." in page.read_text(encoding="utf-8")


def assert_three_graders_agree(master, tmp_path, workers, students):
    """Student n makes a known mistake in every n-th exercise; student 0 makes none."""
    course = Course(tmp_path / "ours", master.stem)
    assignment, _ = release(master, course.root, practice=True, workers=workers)
    variants = list(typed_answers_of(assignment.master).items())
    for n in students:
        slips = {name: v.mistakes[0] for name, v in variants[n - 1 :: n or 1] if n and v.mistakes}
        folder = course.root / "submitted" / f"s{n}" / course.lesson
        shutil.copytree(assignment.notebook.parent, folder)
        course.paper(**slips).save(folder / f"{course.lesson}.ipynb")
    stock = Course(shutil.copytree(course.root, tmp_path / "stock"), course.lesson)
    course.run("grade")
    for n in students:
        student, names = f"s{n}", [exercise.name for exercise in assignment.key.checked]
        succeeds(stock_nbgrader(stock.root).autograde(course.lesson, student))
        marks = []
        for each in (course, stock):
            with each.gradebook() as book:
                grades = book.find_submission_notebook(each.lesson, each.lesson, student).grades
                marks.append({grade.name: grade.auto_score for grade in grades})
        path = course.root / "submitted" / student / course.lesson / f"{course.lesson}.ipynb"
        marked = mark_own_notebook(path, workers)[1]
        checked = {name: verdict.score for name, verdict in marked.verdicts.items()}
        assert marks[0] | marked.as_written == marks[1]
        assert {name: marks[0][name] for name in names} == checked
        score = float(course.rows()[student]["score"])
        assert 0 < score == pytest.approx(sum(checked.values()))
        assert (score == assignment.key.max_score) == (n == 0)


def test_nbgrader_refuses_personal_numbers(tiny):
    tiny.run("release", "--personal")
    tiny.paper().typed_id("a").save(tiny.root / "submitted" / "a" / "tiny" / "tiny.ipynb")
    result = stock_nbgrader(tiny.root).autograde("tiny", "a")
    assert not result["success"] and "has personal numbers" in result["log"]


def test_marks_equal_those_of_nbgrader_and_of_check(masters, tmp_path, warm):
    assert_three_graders_agree(masters / "sample.py", tmp_path, warm, students=[2])


@pytest.mark.slow
@pytest.mark.parametrize(
    "master",
    [path for path in shipped.masters() if "### Exercise:" in path.read_text(encoding="utf-8")],
    ids=lambda path: path.stem,
)
def test_marks_are_equal_in_every_lesson(master, tmp_path, warm):
    assert_three_graders_agree(master, tmp_path, warm, students=[0, 3])
