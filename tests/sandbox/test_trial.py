"""The sandbox proves itself, and opens only the lessons' files in HELDOUT_DATA."""

import zipfile

import pytest

from heldout_grader.errors import UserError
from heldout_grader.marking.original_data import link_originals
from heldout_grader.marking.workers import Workers
from heldout_grader.sandbox.confinement import why_unavailable
from heldout_grader.sandbox.protocol import Limits, Step
from heldout_grader.sandbox.supervisor import run_steps
from heldout_grader.sandbox.trial import prove_sandbox

pytestmark = pytest.mark.skipif(why_unavailable() is not None, reason="no sandbox here")


def test_data_that_a_worker_cannot_read_stops_the_grading(workers, tmp_path, monkeypatch):
    prove_sandbox(workers)
    (tmp_path / "houses.csv").touch()
    monkeypatch.setattr(workers, "readable", [tmp_path])
    with pytest.raises(UserError, match=r"Nobody was marked.*cannot read .*houses\.csv"):
        prove_sandbox(workers)


def test_so_does_a_secret_that_it_can_read(workers, monkeypatch):
    monkeypatch.setattr(workers, "hidden", workers.readable)
    monkeypatch.setattr(workers, "readable", [])
    with pytest.raises(UserError, match="can read"):
        prove_sandbox(workers)


def test_only_the_lessons_files_in_the_data_folder_are_readable(tmp_path, monkeypatch):
    for name in ("rossmann/train.csv", "rossmann/store.csv", "rossmann/marks.csv", "gradebook.db"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("Store,Sales\n1,2\n")
    monkeypatch.setenv("HELDOUT_DATA", str(tmp_path))
    steps = [
        Step("import heldout as ho; assert ho.datasets.has_originals('rossmann')"),
        *(Step(f"open({str(path)!r})") for path in sorted(tmp_path.rglob("*.*"))),
    ]
    with Workers(sandbox=True, hidden=[tmp_path]) as workers:
        prove_sandbox(workers)
        errors = [result.error[:10] for result in run_steps(steps, workers, Limits(), {})]
    assert errors == ["", "Permission", "Permission", "", ""]


def test_a_zipped_download_is_told_from_other_zips(tmp_path):
    for name, entry in {"class.zip": "ada.ipynb", "kaggle.zip": "train.csv"}.items():
        with zipfile.ZipFile(tmp_path / name, "w") as archive:
            archive.writestr(entry, "Store,Sales\n")
    assert link_originals(tmp_path, tmp_path / "links") == {tmp_path / "kaggle.zip"}
