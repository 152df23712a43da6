import re
import shutil

import pytest

from classroom.course_kit import Course, write
from heldout_grader import course
from heldout_grader.classroom.release.dealing import Dealing
from heldout_grader.classroom.release.releasing import release


@pytest.fixture(scope="session")
def small_text():
    """The problem set that the docs show."""
    page = (course.ROOT / "docs" / "problem-sets.md").read_text(encoding="utf-8")
    return re.search(r"^```python\n(.*?)^```", page, flags=re.DOTALL | re.MULTILINE)[1]


@pytest.fixture(scope="session")
def released(tmp_path_factory, small_text, workers):
    folder = tmp_path_factory.mktemp("set")
    # A fixed secret, so that the tests know who is asked what.
    write(folder / "course" / "heldout" / "secret", "for the tests")
    master = write(folder / "slopes.py", small_text)
    release(master, folder / "course", workers=workers, dealing=Dealing(variants=6))
    return folder


@pytest.fixture
def shared_workers(workers, monkeypatch):
    """Commands share one warm parent, which would otherwise take seconds each time."""

    class Borrowed:
        def __init__(self, *arguments, **options):
            pass

        def __enter__(self):
            return workers

        def __exit__(self, *exception):
            pass

    monkeypatch.setattr("heldout_grader.commands.grade.start_workers", Borrowed)
    monkeypatch.setattr("heldout_grader.classroom.release.releasing.Workers", Borrowed)
    return workers


@pytest.fixture
def slopes(released, tmp_path, shared_workers):
    shutil.copytree(released / "course", tmp_path / "course")
    return Course(tmp_path / "course", "slopes")
