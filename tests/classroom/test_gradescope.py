"""The zip's scripts, run in the layout that Gradescope documents."""

import json
import shutil
import subprocess
import sys
import time
import zipfile
from contextlib import suppress

import psutil
import pytest

from classroom.course_kit import SANDBOX, Course, heldout, write
from heldout_grader.classroom.gradescope.run import run

pytestmark = pytest.mark.skipif(not SANDBOX, reason="Gradescope runs Linux")
MEMORY_LIMIT = 768 * 10**6


def unpack(course, root):
    heldout("gradescope", course.lesson, "--course", course.root, "--out", root.parent)
    with zipfile.ZipFile(root.parent / f"{course.lesson}-autograder.zip") as archive:
        for entry in archive.infolist():
            archive.extract(entry, root / "source")
            (root / "source" / entry.filename).chmod(entry.external_attr >> 16)
    shutil.copy(root / "source" / "run_autograder", root)
    (root / "results").mkdir()
    (root / "submission").mkdir()


def run_autograder(root):
    """The results, and the most memory that all its processes held together."""
    peak = 0
    with psutil.Popen([root / "run_autograder"], cwd=root) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.05)
    return json.loads((root / "results" / "results.json").read_bytes()), peak


def test_the_zip_marks_a_submission_within_the_default_memory(masters, tmp_path):
    course, root = Course(tmp_path / "course", "sample"), tmp_path / "autograder"
    course.run("release", lesson=masters / "sample.py")
    unpack(course, root)
    (root / "venv").symlink_to(sys.prefix)
    key = next(root.glob("source/course/keys/*"))
    peeking = f"quiz = open({str(key)!r}) and 'b'"
    course.paper(quiz=peeking).save(root / "submission" / "sample (1).ipynb")
    results, peak = run_autograder(root)
    assert [test["score"] for test in results["tests"]] == [2, 1, 1, 1, 1, 2, 0, 0]
    assert "PermissionError" in results["tests"][-2]["output"]
    assert {test["visibility"] for test in results["tests"]} == {"after_published"}
    assert 0 < peak < MEMORY_LIMIT
    assert not list(root.glob("source/packages/**/solutions"))


def test_an_unreadable_file_is_explained_at_once(tiny, tmp_path):
    unpack(tiny, tmp_path / "autograder")
    write(tmp_path / "autograder" / "submission" / "tiny.pdf", "%PDF")
    results = run(tmp_path / "autograder", "tiny", sandbox=True)
    assert "is a PDF" in results["output"]
    assert results["visibility"] == "visible"


@pytest.mark.slow
def test_setup_builds_an_environment_that_grades(tiny, tmp_path):
    root = tmp_path / "autograder"
    unpack(tiny, root)
    subprocess.run(["bash", root / "source" / "setup.sh"], check=True)
    tiny.paper().save(root / "submission" / "tiny.ipynb")
    assert [test["score"] for test in run_autograder(root)[0]["tests"]] == [2, 1]
