import shutil

import pytest

from classroom.course_kit import SAMPLE, SANDBOX, TINY, Course, write
from heldout_grader.authoring.build import build
from heldout_grader.authoring.master import read_master
from heldout_grader.classroom.release.releasing import release
from heldout_grader.marking.workers import Workers


@pytest.fixture(scope="session")
def class_workers():
    with Workers(sandbox=SANDBOX) as started:
        yield started


@pytest.fixture
def warm(class_workers, monkeypatch):
    """Commands share one warm parent, which would otherwise take seconds each time."""

    class Borrowed:
        def __enter__(self):
            return class_workers

        def __exit__(self, *exception):
            pass

    monkeypatch.setattr(
        "heldout_grader.commands.grade.start_workers", lambda *arguments, **options: Borrowed()
    )
    return class_workers


@pytest.fixture(scope="session")
def masters(tmp_path_factory, class_workers):
    """A folder with the built lessons `sample` and `tiny`, and a course with `tiny` released."""
    folder = tmp_path_factory.mktemp("masters")
    for name, text in {"sample": SAMPLE, "tiny": TINY}.items():
        build(read_master(write(folder / f"{name}.py", text)), folder / "lessons", class_workers)
    release(folder / "tiny.py", folder / "course")
    return folder


@pytest.fixture
def tiny(masters, tmp_path, warm):
    shutil.copytree(masters / "course", tmp_path / "course")
    return Course(tmp_path / "course", "tiny")
