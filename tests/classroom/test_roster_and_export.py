import zipfile

import openpyxl
import pytest

from heldout_grader.classroom.lms.grade_columns import find_column
from heldout_grader.classroom.lms.roster import read_roster, take_attendance
from heldout_grader.classroom.lms.uploads import Mark, Upload, write_feedback_zip
from heldout_grader.classroom.store.students import Student
from heldout_grader.errors import UserError

# Each gradebook has Zoë, whose mark belongs at {}, and Bo, who handed in nothing.
GRADEBOOKS = {
    "canvas": (
        "Student,ID,SIS User ID,SIS Login ID,Section,Lasso quiz (7),Lab 5: Lasso (8),Total\n"
        ",,,,,Manual Posting,,\n"
        "    Points Possible,,,,,5.00,20.00,(read only)\n"
        '"Example, Zoë",101,00123,zex,A,4.50,{},90\n'
        '"Sample, Bo",102,00124,bsa,A,,,\n'
        '"Student, Test",999,,f00d,A,,,\n',
        {"canvas": "101"},
        "15.5",
    ),
    "moodle": (
        "ID;Vollständiger Name;Status;Bewertung;Bestwertung;Feedback als Kommentar\n"
        "Teilnehmer/in71;Zoë Example;Abgegeben;{};10,00;\n"
        "Teilnehmer/in72;Bo Sample;Keine Abgabe;;10,00;\n",
        {"moodle": "71"},
        "7,75",
    ),
    "blackboard": (
        '"Last Name","First Name","Username","05_lasso [Total Pts: 100 Score] |1344236"\n'
        '"Example","Zoë","zex","{}"\n"Sample","Bo","bsa",""\n',
        {"username": "zex"},
        "77.5",
    ),
    "brightspace": (
        "OrgDefinedId,Last Name,First Name,Lesson 5 Points Grade <Numeric MaxPoints:40>,"
        "End-of-Line Indicator\n#00123,Example,Zoë,{},#\n#00124,Sample,Bo,,#\n",
        {"brightspace": "10001"},
        "31",
    ),
    "plain": (
        "Autumn marks\t\t\n\t\t\nname\tstudent id\tThe lasso\n"
        "Zoë Example\t00123\t{}\n\t\t\nBo Sample\t00124\t\n",
        {"id": "00123"},
        "7.75",
    ),
}


def mark(total, name="Zoë Example", comment=None, **identifiers):
    return Mark(next(iter(identifiers.values())), name, identifiers, total, 10, comment)


@pytest.fixture
def saved(tmp_path):
    def save(text, encoding="utf-8"):
        (tmp_path / "in.csv").write_bytes(text.encode(encoding))
        return tmp_path / "in.csv"

    return save


def fill(path, marks, column=None, out="out.csv"):
    roster = read_roster(path)
    upload = Upload(roster, path)
    report = upload.fill(marks, find_column(roster, "05_lasso", "The lasso", column))
    upload.save(path.with_name(out))
    return report, path.with_name(out).read_bytes()


def uploaded(layout):
    """Where an importer takes any cell for a change, only the marks are sent."""
    text, _, score = GRADEBOOKS[layout]
    if layout == "canvas":
        return (
            "Student,ID,SIS User ID,SIS Login ID,Section,Lab 5: Lasso (8)\n"
            '    Points Possible,,,,,20.00\n"Example, Zoë",101,00123,zex,A,15.5\n'
        )
    lines = text.format(score).splitlines(keepends=True)
    return "".join(lines[:2] if layout in ("blackboard", "brightspace") else lines)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("layout", GRADEBOOKS)
def test_only_the_lessons_cell_changes(saved, layout, encoding):
    text, identifiers, _ = GRADEBOOKS[layout]
    report, written = fill(saved(text.format(""), encoding), [mark(7.75, **identifiers)])
    assert written == uploaded(layout).encode("utf-8" if layout == "canvas" else encoding)
    assert (report.filled, len(report.unmatched_rows), report.unmatched_marks) == (1, 1, [])
    assert ("scaled" in " ".join(report.notes)) == (layout not in ("moodle", "plain"))


@pytest.mark.parametrize(
    "text",
    [
        "Tunniste,Nimi,Tila,Arvosana,Enintään,Muokattu\nOsallistuja 71,Zoë,-,{},10,-\n",
        "المعرف,الاسم,الحالة,الدرجة,الأقصى,آخر\nالمشارك71,Zoë,-,{},10.00,-\n",
        "Identifier,Status,Grade,Maximum Grade,Modified\nParticipant 71,Submitted,{},10.00,-\n",
    ],
)
def test_a_worksheet_in_any_language_or_without_names(saved, text):
    assert fill(saved(text.format("")), [mark(5, "Zoë", moodle="71")])[1] == text.format(5).encode()


def test_canvas_maxima_in_another_language(saved):
    text = "Student,ID,Section,Lasso (8)\nPuntos posibles,,,20\nZoë Example,101,A,\n"
    assert fill(saved(text), [mark(5, canvas="101")])[1].endswith(b"101,A,10\n")


def test_numbered_ids_make_no_worksheet(saved):
    text = "id,name,lasso,max,notes\nstudent-1,Ada,,10,\nstudent-2,Bo,,10,\n"
    assert read_roster(saved(text)).layout == "plain"


def test_a_blackboard_gradebook_in_another_language(saved):
    text = "Apellidos,Nombre,Usuario,Lasso [Puntos totales: 20 Puntuación] |13\nExample,Z,zex,{}\n"
    assert fill(saved(text.format("")), [mark(5, username="zex")])[1] == text.format(10).encode()


def workbook(path, **tabs):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the term"])
    for name, rows in tabs.items():
        page = book.create_sheet(name)
        for row in rows:
            page.append(row)
    book.save(path)
    return path


def test_an_own_workbook_keeps_its_formulas_and_sheets(tmp_path):
    rows = [["Autumn"], [], ["ID", "Lasso", "Twice"], [123, None, "=2*B4"], ["00124", 3]]
    fill(workbook(tmp_path / "a.xlsx", Marks=rows), [mark(7.5, id="00123")], out="b.xlsx")
    book = openpyxl.load_workbook(tmp_path / "b.xlsx")
    assert list(book["Marks"].values)[3:] == [(123, 7.5, "=2*B4"), ("00124", 3, None)]
    assert len(book.worksheets) == 2
    with pytest.raises(UserError, match="'A' and 'B'"):
        read_roster(workbook(tmp_path / "c.xlsx", A=rows, B=rows))


def test_an_lms_gradebook_saved_as_a_workbook_goes_back_as_csv(tmp_path):
    rows = [["Student", "ID", "Section", "Lasso (8)"], ["Zoë Example", 101, "A"]]
    _, written = fill(workbook(tmp_path / "a.xlsx", Marks=rows), [mark(5, canvas="101")])
    assert written.decode() == "Student,ID,Section,Lasso (8)\r\nZoë Example,101,A,5\r\n"


@pytest.mark.parametrize("layout", GRADEBOOKS)
def test_any_gradebook_is_a_roster(saved, layout):
    text, identifiers, _ = GRADEBOOKS[layout]
    roster = read_roster(saved(text.format("")))
    attendance = take_attendance(roster, [mark(1, **identifiers)])
    assert roster.layout == layout
    assert ["Bo" in student.name for student in attendance.missing] == [True]
    assert ["Zoë" in student.name for student in attendance.listed.values()] == [True]


@pytest.mark.parametrize(
    "text",
    ["ada\n\n00123\n", "Student\nada\n00123", "ada@example.edu,Ada Example\n00123,Bo Sample"],
)
def test_plain_lists(saved, text):
    attendance = take_attendance(read_roster(saved(text)), [Student("ada", "ada", {"id": "ada"})])
    assert [student.id for student in attendance.missing] == ["00123"]


def test_namesakes_are_neither_matched_nor_missing_nor_merged(saved):
    roster = read_roster(saved("Ada Example\nAda Example\nBo Sample\nBo Sample\n"))
    attendance = take_attendance(roster, [mark(1, "Ada Example", moodle="1"), mark(1, moodle="2")])
    assert attendance.listed == {}
    assert [student.id for student in attendance.missing] == ["Bo Sample", "Bo Sample (2)"]
    assert "others also fit" in attendance.notes[0]
    assert "not on the roster" in attendance.notes[1]


def test_excused_unscored_zero_and_unmatched(saved):
    path = saved("id,lasso\na,EX\nb,\nc,4\nd,\ne,3\nf,\n")
    totals = {"a": 9, "b": None, "c": None, "d": 0, "e": 10, "z": 5}
    report, written = fill(path, [mark(total, id, id=id) for id, total in totals.items()])
    assert written == b"id,lasso\na,EX\nb,\nc,4\nd,0\ne,10\nf,\n"
    assert (report.unmatched_marks, report.unmatched_rows) == (["z: not in the gradebook"], ["f"])
    assert "e had 3, and now has 10." in report.notes


def test_a_canvas_gradebook_rearranged_in_a_data_frame(saved):
    text = "Lasso (8),Section,ID,Student\n20,,,Points Possible\n{},A,101.0,Zoë Example\n"
    _, written = fill(saved(text.format("")), [mark(5, canvas="101")])
    assert written.decode().splitlines() == [
        *("Student,ID,Section,Lasso (8)", "Points Possible,,,20", "Zoë Example,101.0,A,10")
    ]


def test_a_comment_stays_text(saved):
    path = saved(GRADEBOOKS["moodle"][0].format(""))
    _, written = fill(path, [mark(5, comment="=<b>", moodle="71")])
    assert b"""5;10,00;"'=&lt;b&gt;"\n""" in written


def test_the_column_is_asked_for_when_unclear(saved):
    path = saved("id,Homework 5,Lasso quiz\na,,\n")
    with pytest.raises(UserError, match="--column:\n  Homework 5\n  Lasso quiz"):
        fill(path, [mark(5, id="a")])
    assert fill(path, [mark(5, id="a")], column="homework 5")[1].endswith(b"a,5,\n")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,Lasso (1),Lasso (2)\na,,\n", "Several columns"),
        ("id,Lasso\nb,\n", "No student"),
        ("id,Lasso\na,7,5\n", "more cells"),
        ("Username,Lasso [Total Pts: 10 Letter] |1\na,\n", "does not take points"),
        ('id,Lasso\nPoints Possible,"1,000"\na,\n', "not a clear number"),
        ("id,Lasso\n", "no students"),
    ],
)
def test_nothing_is_written_on_a_doubt(saved, tmp_path, text, cause):
    with pytest.raises(UserError, match=cause):
        fill(saved(text), [mark(5, id="a")])
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]


def test_the_original_is_never_overwritten(saved):
    path = saved("id,lasso\na,\n")
    with pytest.raises(UserError, match="overwrite"):
        fill(path, [mark(5, id="a")], out=path.name)


def test_feedback_zip(saved, tmp_path):
    page, name = saved("<p>Well done"), "Zoë_71_assignsubmission_file/feedback.html"
    write_feedback_zip({name: page, "bo.html": page}, tmp_path / "feedback.zip")
    with zipfile.ZipFile(tmp_path / "feedback.zip") as archive:
        assert archive.namelist() == [name, "bo.html"]
        assert archive.read(name) == b"<p>Well done"
