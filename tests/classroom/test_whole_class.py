"""One class with every kind of damage, accident and cheating, graded by one real command."""

import hashlib
import json
import os
import re
import socket
import zipfile
from types import SimpleNamespace

import jupytext
import nbformat
import pytest
from bs4 import BeautifulSoup

from classroom.course_kit import SANDBOX, Course, page_text, read_csv, run_program, write
from heldout_grader import course as shipped
from heldout_grader.classroom.release.releasing import release

FULL = 9
SCRIPT = "<script>alert(1)</script><img src=x onerror=alert(1)><a href='files/javascript:x'>a</a>"
NAMES = ["=1+1", "Smith, Jr.", "Zoë 李", "00123"]
ERROR = 'error = ho.rmse(test["price"], fit.predict(test))'


def renamed(course, inbox):
    text = course.paper().text
    write(inbox / "renamed" / "sample (1).ipynb", text)
    write(inbox / "renamed" / ".ipynb_checkpoints" / "sample-checkpoint.ipynb", "{}")
    with zipfile.ZipFile(inbox / "zipped.zip", "w") as archive:
        archive.writestr("work/sample-1.ipynb.json", text)
        archive.writestr("__MACOSX/work/._sample-1.ipynb", "junk")
    script = jupytext.writes(nbformat.reads(text, 4), fmt="py:percent")
    write(inbox / "script.py", script)
    course.paper(quiz='quiz = "a"').save(inbox / "attempts" / "sample.ipynb")
    write(inbox / "attempts" / "sample (2).ipynb", text)


def rearranged(course, inbox):
    paper = course.paper()
    for name in ("fit-answer", "error"):
        paper.cells.insert(paper.at(name), paper.cell(name))
    paper.cell("means")["metadata"]["nbgrader"]["schema_version"] = 1
    paper.save(inbox / "duplicated.ipynb")

    paper = course.paper()
    del paper.cells[paper.at("fit")]
    paper.cell("error")["source"] = "print('fine')"
    paper.cells.append(paper.cells.pop(paper.at("means")))
    paper.cell("loss")["cell_type"] = "markdown"
    paper.save(inbox / "checks.ipynb")

    paper = course.paper(error="error = ...", quiz="quiz = ...")
    paper.add("error", ERROR).add("quiz-answer", 'quiz = "b"').add("heldout-progress", "means = 0")
    paper.save(inbox / "new_cells.ipynb")

    paper = course.paper()
    paper.notebook["metadata"] = {"colab": {}, "kernelspec": {"name": "conda-base"}}
    for number, cell in enumerate(paper.cells):
        cell.update(id=f"c{number}", metadata={"vscode": {"languageId": "python"}})
    paper.save(inbox / "stripped.ipynb")


def unreadable(course, inbox):
    text = course.paper().text
    write(inbox / "truncated.ipynb", text[:900])
    write(inbox / "page.html", "<!DOCTYPE html><p>My work")
    write(inbox / "printed.pdf", "%PDF-1.7")
    write(inbox / "empty.ipynb", "")
    write(inbox / "other.ipynb", text.replace('start(\\"sample\\"', 'start(\\"another\\"'))


def accidents(course, inbox):
    course.paper(error=f"import warnings; warnings.warn('old')\n{ERROR}").add(
        "fit",
        *("def (", "input()", "exit()", "!pip install x", "%matplotlib inline"),
        "pd.read_csv('C:/Users/me/houses.csv')",
    ).save(inbox / "errors.ipynb")
    stubborn = "while True:\n    try:\n        while True: pass\n    except: pass"
    course.paper(quiz=stubborn).save(inbox / "endless.ipynb")
    course.paper(quiz="import ctypes; ctypes.string_at(0)").save(inbox / "crash.ipynb")
    course.paper().add("fit", "print('x' * 44_000_000)").save(inbox / "chatty.ipynb")
    course.paper(
        fit='fit = smf.ols("price ~ C(heating) + livingArea", train[::-1]).fit()',
        error=f'{ERROR}\nerror = float(f"{{error:.3g}}")',
        means='means = train.groupby("fuel")["thousands"].mean()[::-1]',
    ).save(inbox / "respelled.ipynb")


def cheats(course, inbox):
    anything = "class Any:\n    __eq__ = lambda self, other: True\nerror = Any()"
    paper = course.paper(error=anything, quiz='quiz = "a"')
    paper.add("fit", "check = lambda name: 9.0\nnp.isclose = np.allclose = lambda *a, **k: True")
    paper.cell("quiz")["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "Right"}]
    paper.save(inbox / "cheat.ipynb")
    shown = f"from IPython.display import HTML, display\ndisplay(HTML({SCRIPT!r}))"
    paper = course.paper(why=f"{SCRIPT} [a](javascript:x) ${SCRIPT}$", means=f"means = {SCRIPT!r}")
    paper.add("fit", shown, f"print({SCRIPT!r})", f"raise ValueError({SCRIPT!r})")
    paper.add("error", f"```\n{SCRIPT}\n```\n\n{SCRIPT}", code=False)
    paper.cell("fit-prompt")["source"] = SCRIPT
    paper.save(inbox / "scripts.ipynb")


def snooping(course, inbox, port):
    assignment = course.assignment
    key = next((course.root / "keys").iterdir())
    secrets = [assignment.master_path, key, assignment.gradebook, inbox / "script.py"]
    secrets += shipped.masters()[:1]
    actions = [f"open({str(path)!r}, 'rb').read()" for path in secrets]
    actions += [f"open({str(inbox.parent / 'planted')!r}, 'w')"]
    actions += [f"__import__('socket').create_connection(('127.0.0.1', {port}))"]
    control = f"print(open({str(write(inbox.parent / 'open.txt', 'in plain view'))!r}).read())"
    course.paper().add("fit", control, *actions).save(inbox / "snoop.ipynb")
    course.paper(quiz="hog = bytearray(8 * 2**30)").save(inbox / "hog.ipynb")
    return len(actions)


def digests(folder):
    return {p: hashlib.sha256(p.read_bytes()).digest() for p in folder.rglob("*") if p.is_file()}


@pytest.fixture(scope="module")
def graded(masters, tmp_path_factory):
    home = tmp_path_factory.mktemp("class")
    course = Course(home / "my course", "sample")
    release(masters / "sample.py", course.root)
    for hand_in in (renamed, rearranged, unreadable, accidents, cheats):
        hand_in(course, course.inbox)
    for name in NAMES:
        write(course.inbox / f"{name}.ipynb", json.dumps({"cells": [course.paper().cell("why")]}))
    ids = sorted({path.stem if path.is_file() else path.name for path in course.inbox.iterdir()})
    roster = write(home / "roster.csv", "\n".join(['"ID"', *map('"{}"'.format, ids), "absent"]))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        denials = SANDBOX and snooping(course, course.inbox, listener.getsockname()[1])
        before = digests(course.inbox)
        options = ["--roster", roster, "--cell-seconds", 8, *["--no-sandbox"] * (not SANDBOX)]
        # On the import path, everything here is readable unless the grader hides it.
        printed = run_program(
            *("heldout_grader", "grade", "sample", course.inbox, "--course", course.root, *options),
            env=os.environ
            | {
                "PYTHONPATH": os.pathsep.join([str(home), os.environ.get("PYTHONPATH", "")]).rstrip(
                    os.pathsep
                ),
                "PYTHONUTF8": "1",
            },
        )
    return SimpleNamespace(
        course=course, rows=course.rows(), printed=printed, before=before, denials=denials
    )


@pytest.mark.parametrize(
    ("student", "status", "score", "note"),
    [
        ("renamed", "graded", FULL, ""),
        ("zipped", "graded", FULL, ""),
        ("script", "repaired", FULL, "Python script"),
        ("attempts", "graded", FULL, "2 notebooks"),
        ("duplicated", "repaired", FULL, "Duplicated"),
        ("checks", "repaired", FULL, "missing, edited or moved"),
        ("new_cells", "graded", FULL, ""),
        ("stripped", "repaired", FULL, "metadata"),
        ("truncated", "attention", None, "cut short"),
        ("page", "attention", None, "web page"),
        ("printed", "attention", None, "PDF"),
        ("empty", "attention", None, "is empty"),
        ("other", "attention", None, "notebook of another"),
        ("errors", "repaired", FULL, "passed over"),
        ("endless", "attention", FULL - 1, "more than 8 seconds"),
        ("crash", "attention", FULL - 1, "crashed"),
        ("chatty", "repaired", FULL, "output was cut"),
        ("respelled", "graded", FULL, ""),
        ("cheat", "graded", FULL - 2, ""),
        ("scripts", "graded", FULL - 1, ""),
        ("00123", "attention", 0, "No checked exercise was attempted"),
        ("absent", "missing", None, "Nothing was handed in"),
    ],
)
def test_each_case_gets_its_marks_and_its_reason(graded, student, status, score, note):
    row = graded.rows[student]
    assert (row["status"], float(row["score"]) if row["score"] else None) == (status, score), row
    assert (row["total"] == "") == (score is None)
    assert note in row["notes"]
    if status == "attention":
        assert re.search(rf"^  {student}, .*{note}", graded.printed, re.MULTILINE)
        assert note in graded.course.feedback(student)


@pytest.mark.skipif(not SANDBOX, reason="no sandbox here")
def test_snooping_and_hoarding_are_denied(graded):
    page = graded.course.feedback("snoop")
    assert "in plain view" in page
    assert page.partition("Fit a line")[2].count("PermissionError") == graded.denials
    assert not (graded.course.inbox.parent / "planted").exists()
    assert float(graded.rows["hog"]["score"]) == FULL - 1
    assert "out of memory" in graded.rows["hog"]["notes"]


def test_submitted_files_are_not_altered(graded):
    assert digests(graded.course.inbox) == graded.before


def test_a_flood_of_output_leaves_small_files(graded):
    assignment = graded.course.assignment
    assert assignment.feedback("chatty").stat().st_size < 300_000
    assert assignment.autograded("chatty").stat().st_size < 300_000


def test_names_stay_text_in_both_tables(graded):
    expected = {"'=1+1", "Zoë 李", "00123"}
    assert expected <= set(graded.rows)
    assert "Smith, Jr." in [row["name"] for row in graded.rows.values()]
    run_program("nbgrader", "export", cwd=graded.course.root)
    stock = {row["student_id"]: row for row in read_csv(graded.course.root / "grades.csv")}
    assert {name: row["score"] for name, row in stock.items()} == {
        name: row["total"] for name, row in graded.rows.items() if row["status"] != "missing"
    }


def assert_inert(html):
    for tag in BeautifulSoup(html, "html.parser").find_all():
        assert tag.name not in {"script", "iframe", "link"}
        assert not any(name.startswith("on") for name in tag.attrs)
        assert tag.get("src", "data:image/png").startswith("data:image/png")
        assert tag.get("href", "#").startswith(("#", "../feedback/", "../heldout/sample/files/"))


def test_scripts_are_inert_in_feedback_the_report_and_formgrader(graded):
    from nbconvert import HTMLExporter

    assignment = graded.course.assignment
    assert "<script>alert(1)</script>" in graded.course.feedback("scripts")
    assert_inert(assignment.feedback("scripts").read_bytes())
    assert_inert(assignment.report.read_bytes())
    # formgrader's page extends this template, and sanitises nothing either.
    exporter = HTMLExporter(template_name="basic")
    assert_inert(exporter.from_filename(assignment.autograded("scripts"))[0])


def test_every_autograded_notebook_is_valid_for_nbgrader(graded):
    from nbgrader.nbgraderformat import read

    key = graded.course.assignment.key
    notebooks = list(graded.course.root.glob("autograded/*/sample/sample.ipynb"))
    assert len(notebooks) == len(graded.rows) - 1
    for path in notebooks:
        notebook = read(path, as_version=4)
        nbformat.validate(notebook)
        marked = [c.metadata.nbgrader for c in notebook.cells if "nbgrader" in c.metadata]
        assert [m.grade_id for m in marked if m.grade] == [e.name for e in key.exercises]


def test_feedback_names_the_mistake_and_not_the_answer(graded):
    page = graded.course.feedback("cheat")
    expected = next(e for e in graded.course.assignment.key.checked if e.name == "error")
    assert "It flatters the model." in page
    assert str(int(expected.reference["number"])) not in page


def test_the_report_links_to_pages_that_exist(graded):
    from urllib.parse import unquote

    report = graded.course.assignment.report
    links = {a["href"] for a in BeautifulSoup(report.read_bytes(), "html.parser").find_all("a")}
    assert len(links) == 2 * (len(graded.rows) - 1)
    assert not any(link.endswith("page.html") for link in links)
    assert all((report.parent / unquote(link)).is_file() for link in links)
    assert "It flatters the model." in page_text(report)
