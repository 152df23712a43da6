"""The commands and files in the docs work as printed."""

import re
import shlex
import zipfile

import pytest

from classroom.course_kit import Course, heldout, read_csv, write
from heldout_grader import course
from heldout_grader.lab.launching import copy_lessons

DOCS = course.ROOT / "docs"


def blocks(page, language):
    text = (DOCS / page).read_text(encoding="utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, flags=re.DOTALL | re.MULTILINE)


def commands(page):
    lines = (line for block in blocks(page, "sh") for line in block.splitlines())
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("heldout ")]


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("webbrowser.open", lambda address: True)


def test_links_lead_somewhere():
    for page in [course.ROOT / "README.md", course.ROOT / "data" / "README.md", *DOCS.glob("*.md")]:
        for target, anchor in re.findall(
            r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
        ):
            path = page.parent / target if target else page
            assert path.exists(), f"{page.name}: {target}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), flags=re.MULTILINE)
                assert anchor in [
                    re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings
                ]


@pytest.mark.slow
def test_following_the_authoring_guide(tmp_path):
    write(tmp_path / "cafe.csv", blocks("authoring.md", "csv")[0])
    write(tmp_path / "cafe.py", blocks("authoring.md", "python")[0])
    for command in commands("authoring.md"):
        heldout(*command)
    mine = Course(tmp_path / "my-course", "cafe")
    mine.hand_in("right")
    mine.hand_in("swapped", line='line = smf.ols("temperature ~ cups", days).fit()')
    mine.grade()
    assert [row["score"] for row in mine.rows().values()] == ["2.0", "0.0"]
    assert "predicts the weather from the coffee" in mine.feedback("swapped")


@pytest.mark.slow
def test_the_students_guide(tmp_path):
    copy_lessons(tmp_path / "heldout-work")
    (command,) = commands("students.md")
    assert "Score: 0 of" in heldout(*command)


def follow(page):
    """Nobody marks the written answers here."""
    for command in commands(page):
        if command[0] != "mark":
            heldout(*command, *["--anyway"] * (command[0] == "export"))


@pytest.mark.slow
def test_the_instructors_guide(tmp_path):
    stats = Course(tmp_path / "stats", "hw1")
    stats.run("release")
    stats.run("solution", "--student", "00123", "--out", "00123.ipynb")
    with zipfile.ZipFile("submissions.zip", "w") as download:
        download.write("00123.ipynb")
    write(tmp_path / "gradebook.csv", "Username,hw1\n00123,\n")
    follow("instructors.md")
    (row,) = read_csv(stats.root / "grades" / "hw1-upload.csv")
    assert float(row["hw1"]) == stats.assignment.key.max_score
    assert list(tmp_path.glob("heldout-demo/**/*.html"))


@pytest.mark.slow
def test_the_pages_on_an_lms_and_gradescope(tmp_path):
    stats = Course(tmp_path / "stats", "05_out_of_sample")
    stats.run("release")
    with zipfile.ZipFile("submissions.zip", "w") as download:
        download.writestr("00123.ipynb", stats.paper().text)
    write(tmp_path / "gradebook.csv", "Username,05_out_of_sample\n00123,\n")
    follow("lms.md")
    follow("gradescope.md")
    (row,) = read_csv(stats.root / "grades" / "05_out_of_sample-upload.csv")
    assert float(row["05_out_of_sample"]) == stats.assignment.key.max_score
    assert list(tmp_path.glob("gradescope/*.zip"))
