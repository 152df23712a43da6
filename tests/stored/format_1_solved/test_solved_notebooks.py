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


FORMULAS = """
import numpy as np, pandas as pd, statsmodels.formula.api as smf
rows = pd.DataFrame({"y": [1, 3, 4, 9, 8], "lot": [1, 2, 3, 4, 6], "new": np.arange(5) < 2})
names = lambda formula: list(smf.ols(formula, rows).fit().params.index)
assert names("y ~ lot + new") == ["Intercept", "lot", "new"]
assert len(names("log(y) ~ poly(lot, 2) + {np.sqrt(lot)}")) == 4
"""


def test_its_first_cell_brings_back_the_formulas_that_it_was_written_for(tmp_path):
    cells = json.loads(notebook(USES_POLY))["cells"]
    first = next("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    subprocess.run([sys.executable, "-c", first + FORMULAS], cwd=tmp_path, check=True)
