import os
from pathlib import Path

import pytest
from hypothesis import settings

from heldout_grader.authoring.build import build
from heldout_grader.authoring.master import read_master
from heldout_grader.marking.workers import Workers
from heldout_grader.sandbox.confinement import why_unavailable

os.environ.setdefault("MPLBACKEND", "Agg")
# Tests run side by side, so more threads would only fight over the cores.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.browser)


@pytest.fixture(scope="session")
def outside_data():
    """The folder of data that may not be shipped with the project."""
    if not os.environ.get("HELDOUT_TEST_DATA"):
        pytest.skip("HELDOUT_TEST_DATA is not set")
    return Path(os.environ["HELDOUT_TEST_DATA"])


@pytest.fixture(scope="session")
def sample_text():
    return Path(__file__).with_name("sample_lesson.txt").read_text(encoding="utf-8")


@pytest.fixture(scope="session")
def sample_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("sample")


@pytest.fixture(scope="session")
def workers(sample_folder):
    with Workers(sandbox=why_unavailable() is None, hidden=[sample_folder]) as started:
        yield started


@pytest.fixture(scope="session")
def sample_master(sample_folder, sample_text):
    (sample_folder / "sample.py").write_text(sample_text, encoding="utf-8")
    return read_master(sample_folder / "sample.py")


@pytest.fixture(scope="session")
def sample_key(sample_master, sample_folder, workers):
    return build(sample_master, sample_folder / "lessons", workers)
