"""What users stored with a released version still opens whole. Never regenerate these archives."""

import shutil
from pathlib import Path

import pytest

from classroom.course_kit import SANDBOX, Course, heldout
from heldout_grader.answers.key import find_key
from heldout_grader.course import KEY_FOLDERS


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.zip")), ids=lambda path: path.stem)
def stored(request, tmp_path):
    shutil.unpack_archive(request.param, tmp_path)
    return tmp_path


def test_a_notebook_in_progress_and_its_key(stored):
    printed = heldout("check", stored / "lessons" / "sample.ipynb")
    assert "Score: 8 of 9" in printed and "It flatters the model" in printed


def test_a_course_folder_and_its_gradebook(stored):
    course = Course(stored / "course", "sample")
    for command in (
        ["export"],
        ["grade", course.inbox, "--again", *["--no-sandbox"] * (not SANDBOX)],
    ):
        course.run(*command)
        assert course.rows()["00123"]["total"] == "9.5"
        assert "Good." in course.feedback("00123")


@pytest.mark.parametrize("name", Path(__file__).with_name("released_keys.txt").read_text().split())
def test_a_notebook_that_travelled_alone_still_finds_its_key(name):
    """If this fails after a rebuild, put the released key into lessons/retired/keys."""
    lesson, key_id = name.split("-")
    assert find_key(lesson, key_id, KEY_FOLDERS).checked
