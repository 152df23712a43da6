"""Times the way from a fresh clone to a lesson's imports, against installing the same with pip.

python benchmarks/first_start.py [REPEATS]

Run it with the Python that a student would use. Both sides start with empty caches.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PEER = ["jupyterlab", "statsmodels", "seaborn", "scikit-learn", "ipywidgets"]
IMPORTS = "import seaborn, statsmodels.formula.api"
COURSE_IMPORTS = f"{IMPORTS}, heldout, heldout_grader.student; heldout.setup()"
PYTHON = Path(".venv", "Scripts" if os.name == "nt" else "bin", "python")


def seconds(folder: Path, *command: object) -> float:
    environment = {name: value for name, value in os.environ.items() if "PYTHON" not in name}
    for cache in ("PIP_CACHE_DIR", "UV_CACHE_DIR", "MPLCONFIGDIR"):
        environment[cache] = str(folder.parent / cache)
    started = time.perf_counter()
    subprocess.run(
        list(map(str, command)), cwd=folder, env=environment, check=True, capture_output=True
    )
    return time.perf_counter() - started


def with_start(folder: Path) -> tuple[float, float]:
    subprocess.run(["git", "clone", "--quiet", ROOT, folder], check=True)
    installing = seconds(folder, sys.executable, "start.py", "--help")
    return installing, seconds(folder, folder / PYTHON, "-c", COURSE_IMPORTS)


def with_pip(folder: Path) -> tuple[float, float]:
    folder.mkdir()
    installing = seconds(folder, sys.executable, "-m", "venv", ".venv")
    installing += seconds(folder, folder / PYTHON, "-m", "pip", "install", *PEER)
    return installing, seconds(folder, folder / PYTHON, "-c", IMPORTS)


def main(repeats: int) -> None:
    routes = {"`start.py`": with_start, "pip": with_pip}
    trials: dict[str, list[tuple[float, ...]]] = {name: [] for name in routes}
    for _ in range(repeats):
        for name, route in routes.items():
            with tempfile.TemporaryDirectory() as scratch:
                installing, importing = route(folder := Path(scratch, "work"))
                size = sum(path.lstat().st_size for path in (folder / ".venv").rglob("*")) / 1e6
                trials[name].append((installing, importing, installing + importing, size))
    print("| Route | Install | First imports | Both | Size |\n|---|--:|--:|--:|--:|")
    totals = []
    for name, rows in trials.items():
        installing, importing, both, size = map(statistics.median, zip(*rows, strict=True))
        print(f"| {name} | {installing:.1f} s | {importing:.1f} s | {both:.1f} s | {size:.0f} MB |")
        totals.append(both)
    print(f"\npip takes {totals[1] / totals[0]:.1f} times as long.")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 3)
