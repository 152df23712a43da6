"""Every mark reaches its owner: teams, Gradescope's export, sections and namesakes."""

import shutil
import zipfile

import pytest

from classroom.course_kit import page_text, read_csv, write
from classroom.test_routes import WRONG, download
from heldout_grader.classroom.desk import views
from heldout_grader.classroom.desk.marks import Desk
from heldout_grader.errors import UserError

ESSAY = "Because every one of these little sums will add up to a rather larger sum in the very end."
ESSAY += " Nobody else in the whole of this class would ever have thought of putting it this way."
# Each team's id is that of a participant in the other team.
WORKSHEET = """\
ID,Vollständiger Name,Status,Gruppe,Bewertung,Bestwertung,Zuletzt geändert,Kommentar
Teilnehmer/in1,A Example,Abgegeben,Red_1,,5,-,
Teilnehmer/in2,B Sample,Abgegeben,Blue,,5,-,
Teilnehmer/in3,C Sample,Abgegeben,Red_1,,5,-,
Teilnehmer/in4,D Sample,Abgegeben,Blue,,5,-,
Teilnehmer/in5,E Sample,Keine Abgabe,Green,,5,-,
"""


def totals(course):
    return {student: row["total"] for student, row in course.rows().items()}


def zipped_feedback(course):
    with zipfile.ZipFile(course.root / "grades" / "tiny-feedback.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


@pytest.mark.parametrize("roster_first", [True, False])
def test_moodle_teams(tiny, tmp_path, roster_first):
    worksheet = write(tmp_path / "worksheet.csv", WORKSHEET)
    files = {
        "Red 1_2_assignsubmission_file/tiny.ipynb": tiny.paper(why=ESSAY).text,
        "Blue_1_assignsubmission_file/tiny.ipynb": tiny.paper(double=WRONG).text,
    }
    tiny.run("grade", download(tiny, files), *["--roster", worksheet] * roster_first)
    if not roster_first:
        assert "will not deliver 2" in tiny.run("export", "--anyway")
        assert list(zipped_feedback(tiny)) == ["1.html", "2.html"]
    desk = Desk(tiny.assignment)
    answers = views.question(desk, "why")["answers"]
    assert len(answers) == views.overview(desk)["exercises"][-1]["open"] == 2
    for answer in answers:
        new = {"items": [], "points": 2 if "Red" in answer["label"] else 0.5, "comment": ""}
        assert desk.mark("why", answer["handle"], new, answer["mark"], answer["answer"])
    tiny.run("export", "--into", worksheet)
    filled = read_csv(tiny.root / "grades" / "tiny-upload.csv")
    assert [row["Bewertung"] for row in filled] == ["5", "1.5", "5", "1.5", ""]
    pages = zipped_feedback(tiny)
    assert {n.partition("_assign")[0]: "That is triple" in page for n, page in pages.items()} == {
        **{"A Example_1": False, "B Sample_2": True, "C Sample_3": False, "D Sample_4": True}
    }
    assert "very end" in tiny.feedback("1") and "very end" not in tiny.feedback("2")
    assert "runs of eight words" not in page_text(tiny.assignment.report)


def test_a_teams_number_is_never_taken_for_a_participants(tiny, tmp_path):
    without_teams = WORKSHEET.replace("Red_1", "").replace("Blue", "")
    tiny.run("grade", download(tiny, {"Blue_1_assignsubmission_file/x.ipynb": tiny.paper().text}))
    with pytest.raises(UserError, match=r"No student in .* matches a mark"):
        tiny.run("export", "--anyway", "--into", write(tmp_path / "w.csv", without_teams))


def test_canvas_groups(tiny, tmp_path):
    people = {"101": ("Example, A", "Team 1"), "102": ("Sample, B", "Team 1"), "103": ("C D", "")}
    gradebook, groups = (
        write(tmp_path / name, header + "".join(row.format(n, *people[n]) for n in people))
        for name, header, row in (
            ("book.csv", "Student,ID,Section,tiny (8)\n", '"{1}",{0},X,\n'),
            (
                "groups.csv",
                "name,canvas_user_id,user_id,login_id,group_name\n",
                '"{1}",{0},,,{2}\n',
            ),
        )
    )
    files = {"team1_101_7_x.ipynb": tiny.paper().text, "dc_103_8_x.ipynb": tiny.paper().text}
    printed = tiny.run("grade", download(tiny, files), "--roster", gradebook)
    assert "team1 (101)" in printed and "--groups" in printed
    tiny.mark_by_hand("101", "why", 2)
    with pytest.raises(UserError, match="Head a column Group or Team"):
        tiny.run("grade", download(tiny, files), "--groups", gradebook)
    # The next download names the team's file after its other member.
    files["team1_102_7_x.ipynb"] = files.pop("team1_101_7_x.ipynb")
    assert "--groups" not in tiny.run("grade", download(tiny, files), "--groups", groups)
    assert totals(tiny) == {"101": "5.0", "102": "5.0", "103": "3.0"}
    assert "team Team 1" in tiny.feedback("102")
    tiny.run("export", "--anyway")
    assert sorted(zipped_feedback(tiny)) == ["dc_103_8_feedback.html", "team1_102_7_feedback.html"]


def test_gradescopes_export(tiny, tmp_path):
    metadata = """\
---
submission_11:
  :submitters:
  - :name: Zoë Example
    :sid: 00123
    :email: zoe@example.edu
  :created_at: 2026-10-10 00:30:00.000000000 -07:00
submission_12:
  :submitters:
  - {':name': B Sample, ':sid': , ':email': b@example.edu}
  - {':name': C Sample, ':sid': '00125', ':email': c@example.edu}
  :created_at: 2026-10-11 06:00:00.000000000 Z
"""
    files = {
        "assignment_9_export/submission_metadata.yml": metadata,
        "assignment_9_export/submission_11/tiny.ipynb": tiny.paper().text,
        "assignment_9_export/submission_12/tiny.ipynb": tiny.paper(double=WRONG).text,
    }
    roster = write(tmp_path / "r.csv", "ID,Email\n00123,\n00124,b@example.edu\n00125,\n00126,\n")
    assert "gradescope layout" in tiny.run("grade", download(tiny, files), "--roster", roster)
    due = ["--due", "2026-10-09 23:59 America/Los_Angeles", "--per-day", "50"]
    tiny.run("late", *due, "--extend", "C Sample=2026-10-10")
    assert totals(tiny) == {"00123": "1.5", "00125": "1.0", "00126": "", "b@example.edu": "1.0"}
    assert "2 unchanged" in tiny.run("grade", download(tiny, files))


@pytest.mark.parametrize("together", [True, False])
def test_sections_keep_namesakes_apart(tiny, together):
    for section, names in {"Monday": "abcde", "Friday": "efg"}.items():
        for name in names:
            slip = {"double": WRONG} if section == "Friday" else {}
            tiny.hand_in(f"{section}/{name}", **slip)
    with pytest.raises(UserError, match="name both"):
        tiny.grade()
    sections = [tiny.inbox / "Monday", tiny.inbox / "Friday"]
    for sources in [sections] if together else [sections[:1], sections[1:]]:
        printed = tiny.run("grade", *sources)
    assert "is called e (Friday)" in printed
    expected = dict.fromkeys("abcde", "3.0") | dict.fromkeys(["e (Friday)", *"fg"], "1.0")
    assert totals(tiny) == expected
    # Each is found again, in another order and another place.
    sections[1] = sections[1].rename(tiny.inbox / "Friday again")
    assert "Graded 0; 8 unchanged" in tiny.run("grade", *reversed(sections))
    with pytest.raises(UserError, match="could be from e"):
        tiny.run("grade", sections[1] / "e.ipynb")


def test_a_late_folder_may_hold_the_same_students(tiny):
    for name in ("class/a", "class/b", "class/c", "late/d", "late/e"):
        tiny.hand_in(name)
    tiny.hand_in("late/a", double=WRONG)
    tiny.run("grade", tiny.inbox / "class", tiny.inbox / "late")
    tiny.run("grade", tiny.inbox / "late", "--same-students")
    assert totals(tiny) == {"a": "1.0"} | dict.fromkeys("bcde", "3.0")
    tiny.run("grade", tiny.inbox / "class" / "a.ipynb")
    assert totals(tiny) == dict.fromkeys("abcde", "3.0")


def test_another_section_in_the_same_place_overwrites_no_namesake(tiny):
    for name in "abcde":
        tiny.hand_in(name)
    tiny.grade()
    shutil.rmtree(tiny.inbox)
    for name in "efg":
        tiny.hand_in(name, double=WRONG)
    with pytest.raises(UserError, match="again one called e"):
        tiny.grade()
    assert totals(tiny) == dict.fromkeys("abcde", "3.0")
    tiny.grade("--same-students")
    assert totals(tiny) == dict.fromkeys("abcd", "3.0") | dict.fromkeys("efg", "1.0")


@pytest.mark.parametrize(
    ("first", "later", "order"),
    [
        ("ada.ipynb", "ada.ipynb", ["class", "late", "class"]),
        ("ada_11_70_x.ipynb", "ada_LATE_11_90_x.ipynb", ["late", "class"]),
        (
            "x_ada_attempt_2026-10-09-10-00-00_x.ipynb",
            "x_ada_attempt_2026-10-10-10-00-00_x.ipynb",
            ["late", "class"],
        ),
    ],
)
def test_an_old_download_does_not_replace_a_later_attempt(tiny, first, later, order):
    tiny.paper(double=WRONG).save(old := tiny.inbox / "class" / first)
    tiny.paper().save(tiny.inbox / "late" / later)
    for folder in order:
        printed = tiny.run("grade", tiny.inbox / folder)
    assert "A later attempt" in printed and list(totals(tiny).values()) == ["3.0"]
    tiny.run("grade", tiny.inbox / "class", "--again")
    assert list(totals(tiny).values()) == ["3.0"]
    tiny.run("grade", old)
    assert list(totals(tiny).values()) == ["1.0"]
