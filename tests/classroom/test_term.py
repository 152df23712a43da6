"""The whole term's export, what it refuses, and lateness where a download has no times."""

import os
import shutil
from datetime import UTC, datetime

import openpyxl
import pytest

from classroom.course_kit import TINY, Course, heldout, page_text, read_csv, write
from classroom.test_routes import WRONG, download
from heldout_grader.classroom.desk.marks import Desk
from heldout_grader.classroom.grading.times import read_times
from heldout_grader.classroom.release.releasing import release
from heldout_grader.errors import UserError

GRADEBOOK = """\
Student,ID,SIS User ID,SIS Login ID,Section,Essay (6),tiny (7),Week two (8),Total
    Points Possible,,,,,10,10,6,(read only)
"Example, A",101,001,aex,X,9,,,90
"Sample, B",102,002,bsa,X,8,,EX,80
<b>C</b> D,103,003,cd,X,7,,,70
"""


@pytest.fixture(scope="module")
def two_lessons(masters, tmp_path_factory):
    folder = tmp_path_factory.mktemp("term")
    shutil.copytree(masters / "course", folder / "course")
    release(write(folder / "second.py", TINY.replace("Tiny sums", "More")), folder / "course")
    return folder / "course"


@pytest.fixture
def term(two_lessons, tmp_path, warm):
    shutil.copytree(two_lessons, tmp_path / "course")
    return Course(tmp_path / "course", "tiny"), Course(tmp_path / "course", "second")


def export_term(course, *options):
    heldout("export", "--course", course.root, *options)
    return [list(row.values()) for row in read_csv(course.root / "grades" / "term.csv")]


def test_a_student_is_one_row_whatever_each_download_calls_them(term, tmp_path):
    tiny, second = term
    files = {
        "examplea_101_7_x.ipynb": tiny.paper().text,
        "sampleb_102_8_x.ipynb": tiny.paper().text,
    }
    tiny.run("grade", download(tiny, files))
    second.hand_in("aex", double=WRONG)
    second.hand_in("003")
    second.grade()
    Desk(second.assignment).drop("why", True)
    into = ["--into", write(tmp_path / "book.csv", GRADEBOOK), "--column", "second=Week two"]
    with pytest.raises(UserError, match=r"tiny, why: not marked for examplea \(101\), sampleb"):
        export_term(tiny, *into)
    assert not (tiny.root / "grades" / "term.csv").exists()
    tiny.mark_by_hand("101", "why", 2)
    tiny.mark_by_hand("102", "why", 1)
    assert export_term(tiny, *into) == [
        ["103", "<b>C</b> D", "3.0", "missing", "50.0", ""],
        ["101", "Example, A", "1.0", "5.0", "66.67", ""],
        ["102", "Sample, B", "excused", "4.0", "80.0", ""],
    ]
    upload = read_csv(tiny.root / "grades" / "term-upload.csv")
    assert [list(row.values())[5:] for row in upload] == [
        *(["10", "6"], ["10", "2"], ["8", "EX"], ["", "6"])
    ]
    dropped = export_term(tiny, *into, "--drop-lowest", "1")
    assert [row[-2:] for row in dropped] == [["100.0", "tiny"], ["100.0", "second"], ["80.0", ""]]
    assert "<b>C</b> D" in page_text(tiny.root / "grades" / "term.html")
    with pytest.raises(UserError, match="leaves none"):
        export_term(tiny, "--drop-lowest", "2")
    # The empty cell of 103 would wipe out a mark typed into the LMS since the download.
    os.utime(into[1], (0, 0))
    with pytest.raises(UserError, match="over a day old, and 2 of its cells"):
        export_term(tiny, *into)
    assert "2 marks" in tiny.run("export", *into[:2])


def test_moodles_numbers_change_with_each_assignment(term):
    for course, numbers in zip(term, ("12", "21"), strict=True):
        works = zip(("A Example", "B Sample"), numbers, (course.paper().text, "%PDF"), strict=True)
        files = {f"{name}_{n}_assignsubmission_file/x.ipynb": text for name, n, text in works}
        course.run("grade", download(course, files))
    assert [row[1:] for row in export_term(course, "--anyway")] == [
        ["A Example", "3.0", "3.0", "60.0", ""],
        ["B Sample", "", "", "", ""],
    ]


def test_namesakes_stay_with_their_sections(term):
    for course, order in zip(term, (("Monday", "Friday"), ("Friday", "Monday")), strict=True):
        folder = course.inbox / course.lesson
        course.paper().save(folder / "Monday" / "ada.ipynb")
        course.paper(double=WRONG).save(folder / "Friday" / "ada.ipynb")
        course.run("grade", *(folder / section for section in order))
    rows = export_term(course, "--anyway")
    assert sorted(row[2:5] for row in rows) == [["1.0", "1.0", "20.0"], ["3.0", "3.0", "60.0"]]


def test_unfit_marks_are_not_exported(tiny, tmp_path):
    tiny.hand_in("ada")
    tiny.hand_in("bo")
    tiny.grade()
    tiny.mark_by_hand("ada", "why", 20)
    into = ["--into", write(tmp_path / "book.csv", "ID,tiny\nada,\nbo,\n")]
    with pytest.raises(UserError, match=r"not marked for bo.\n.*out of 2, but ada has 20"):
        tiny.run("export", *into)
    assert not list(tiny.root.glob("grades/tiny-[uf]*"))
    tiny.run("export", *into, "--anyway")
    assert [row["tiny"] for row in read_csv(tiny.root / "grades/tiny-upload.csv")] == ["23", "3"]


def test_a_flat_penalty_and_then_a_table_of_times(tiny, tmp_path):
    names = ["a_101_7_x.ipynb", "b_LATE_102_8_x.ipynb", "c_LATE_103_9_x.ipynb"]
    tiny.run("grade", download(tiny, dict.fromkeys(names, tiny.paper().text)))

    def totals(*options):
        tiny.run("late", *options)
        return [row["total"] for row in tiny.rows().values()]

    assert totals("--flat", "50") == ["3.0", "1.5", "1.5"]
    book = openpyxl.Workbook()
    attempts = [[n, datetime(2026, 10, day, 0, 0)] for n, day in ((101, 9), (102, 11), (102, 8))]
    for row in (["Student", "ID", "Section", "When"], *(["", n, "X", at] for n, at in attempts)):
        book.active.append(row)
    book.save(tmp_path / "times.xlsx")
    with pytest.raises(UserError, match="no due date"):
        totals("--times", tmp_path / "times.xlsx")
    due = ["--due", "2026-10-09 23:59 America/Chicago", "--per-day", "10"]
    assert totals("--times", tmp_path / "times.xlsx", *due) == ["3.0", "2.4", "1.5"]
    assert totals("--extend", "103=2026-10-12") == ["3.0", "2.4", "3.0"]


@pytest.mark.parametrize(
    ("text", "zone"),
    [
        ("2026-10-09T17:05:00Z", UTC),
        ("2026-10-09 17:05:00 UTC", UTC),
        ("Friday, 9 October 2026, 5:05 PM", None),
        ("Oct 9, 2026 at 5:05pm", None),
        ("09.10.2026 17:05\nbo;13.10.2026 17:05", None),
        ("10/9/26 5:05 PM\nbo;10/13/26 5:05 PM", None),
    ],
)
def test_spellings_of_a_time(tmp_path, text, zone):
    times = read_times(write(tmp_path / "t.csv", f"ID;When\ncy;-\nada;{text}\n"))
    assert (times[0][0].id, times[0][1]) == ("ada", datetime(2026, 10, 9, 17, 5, tzinfo=zone))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("10/09/2026 17:05", "day unclear"),
        ("2026-10-09", "no time of day"),
        ("2026-10-09 17:05 CST", "unclear zone"),
        ("2026-10-09 17:05;2026-10-11 17:05", "--time-column: 'When', 'Marked'"),
        ("soon", "No column"),
    ],
)
def test_an_unclear_time_is_refused(tmp_path, text, cause):
    with pytest.raises(UserError, match=cause):
        read_times(
            write(tmp_path / "t.csv", f"ID;When;Marked\nada;{text}{';' * (';' not in text)}")
        )


def test_a_time_does_not_pass_to_a_resubmission_unnoticed(tiny, tmp_path):
    tiny.hand_in("ada", why=" ")
    tiny.grade()
    times = write(tmp_path / "times.csv", "ID,Submitted\nada,2026-10-09 12:00\n")
    tiny.run("late", "--due", "2026-10-09 23:59 UTC", "--per-day", "10", "--times", times)
    assert tiny.rows()["ada"]["status"] == "graded"
    tiny.hand_in("ada", why=" ", double=WRONG)
    tiny.grade()
    assert tiny.rows()["ada"]["status"] == "attention"
    with pytest.raises(UserError, match="ada is newer than its time"):
        tiny.run("export")
    tiny.run("late", "--times", write(times, "ID,Submitted\nada,2026-10-10 12:00\n"))
    assert (tiny.rows()["ada"]["status"], tiny.rows()["ada"]["penalty"]) == ("graded", "0.1")
