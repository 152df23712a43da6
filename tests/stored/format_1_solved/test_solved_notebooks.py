"""Each lesson of format 1, with its solutions typed in, keeps full marks.

The archive holds the student copies as they were released. Never regenerate it.
"""

import json
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from classroom.course_kit import heldout

ARCHIVE = Path(__file__).with_name("notebooks.tar.xz")
POINTS = [8, 15, 15, 17, 15, 15, 13, 20, 20, 20, 17, 17, 16]
USES_POLY = 4


def notebook(lesson):
    with tarfile.open(ARCHIVE) as archive:
        name = next(name for name in archive.getnames() if name.startswith(f"{lesson:02}"))
        return archive.extractfile(name).read()


@pytest.mark.parametrize(
    "lesson",
    [pytest.param(n, marks=[] if n == USES_POLY else pytest.mark.slow) for n in range(len(POINTS))],
)
def test_it_keeps_full_marks(lesson, tmp_path, monkeypatch):
    monkeypatch.delenv("HELDOUT_DATA", raising=False)
    (path := tmp_path / "solved.ipynb").write_bytes(notebook(lesson))
    assert f"Score: {POINTS[lesson]} of {POINTS[lesson]}" in heldout("check", path)


def test_its_first_cell_supplies_what_its_formulas_call(tmp_path):
    cells = json.loads(notebook(USES_POLY))["cells"]
    first = next("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    code = f"{first}\nassert poly([1, 2, 3], 2).shape == (3, 2) and log(1) == 0"
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, check=True)
