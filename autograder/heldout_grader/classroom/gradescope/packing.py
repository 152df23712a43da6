"""Packs a lesson, and Held Out itself, as a Gradescope autograder."""

import re
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

import heldout
import heldout_grader
from heldout.datasets import DATA_FOLDER
from heldout_grader import course
from heldout_grader.answers.key import key_path
from heldout_grader.classroom.release.finding import find_or_release
from heldout_grader.classroom.release.releasing import release
from heldout_grader.classroom.store.folder import Assignment, sole_use
from heldout_grader.errors import UserError
from heldout_grader.files import replacing

SETUP = """\
#!/usr/bin/env bash
set -euo pipefail
cd "$(dirname "$0")"

# Ubuntu 22.04 has Python 3.10, so uv finds or fetches a newer one.
if ! command -v uv > /dev/null; then
    python3 -m pip --version || {{ apt-get update && apt-get install -y python3-pip; }}
    python3 -m pip install --target ../uv uv
    PATH="$PWD/../uv/bin:$PATH"
fi
uv venv --python {python} ../venv
uv pip install --python ../venv --link-mode copy --compile-bytecode -r requirements.txt
# Fill the font cache now, and not for every submission.
MPLCONFIGDIR="$PWD/../matplotlib" ../venv/bin/python -c "import matplotlib.pyplot"
"""
RUN = """\
#!/usr/bin/env bash
set -euo pipefail
# Gradescope runs a copy of this script from the folder above source/.
root="$(cd "$(dirname "$0")" && pwd)"
[ -d "$root/submission" ] || root="$(dirname "$root")"
export PYTHONPATH="$root/source/packages" MPLCONFIGDIR="$root/matplotlib"
exec "$root/venv/bin/python" -P -m heldout_grader.classroom.gradescope.run "$root" {lesson} {mode}
"""
# Grading one notebook needs neither a notebook server nor a gradebook.
NOT_NEEDED = {
    "alembic",
    "ipywidgets",
    "jupyter-server",
    "jupyterlab",
    "nbgrader",
    "sqlalchemy",
    "tornado",
}
# An installed package holds every lesson's solutions, and the data, which is added separately.
LEFT_OUT = {"course", "data", "__pycache__"}


def requirements() -> str:
    """The versions that built the key, so that the same code gives the same numbers."""
    needed = (line for line in metadata.requires("heldout") or [] if "extra ==" not in line)
    names = {re.split(r"[^\w.-]", line)[0] for line in needed} - NOT_NEEDED
    return "".join(f"{name}=={metadata.version(name)}\n" for name in sorted(names))


def _files(assignment: Assignment) -> Iterator[tuple[Path, str]]:
    for package in (heldout, heldout_grader):
        home = Path(package.__path__[0])
        for path in sorted(home.rglob("*")):
            if path.is_file() and LEFT_OUT.isdisjoint(path.relative_to(home).parts):
                yield path, f"packages/{path.relative_to(home.parent).as_posix()}"
    for path in sorted([*DATA_FOLDER.glob("*.csv"), *DATA_FOLDER.glob("*.md")]):
        yield path, f"packages/heldout/data/{path.name}"
    key = key_path(assignment.root, assignment.name, assignment.key.id)
    own = [
        assignment.home / "release.json",
        assignment.master_path,
        *(assignment.master.files() | assignment.files).values(),
    ]
    for path in [key, *own]:
        yield path, f"course/{path.relative_to(assignment.root).as_posix()}"


def write_autograder(assignment: Assignment, out: Path, sandbox: bool) -> None:
    if any(assignment.key.originals.values()):
        raise UserError(
            f"{assignment.name} was built on the files in HELDOUT_DATA, which the zip does not "
            "carry. Unset HELDOUT_DATA and release it again."
        )
    scripts = {
        "setup.sh": SETUP.format(python=f"{sys.version_info.major}.{sys.version_info.minor}"),
        "run_autograder": RUN.format(lesson=assignment.name, mode="sandbox" if sandbox else "open"),
    }
    with (
        replacing(out) as stream,
        zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        for name, text in scripts.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o100755 << 16  # Unix, executable.
            archive.writestr(entry, text)
        archive.writestr("requirements.txt", requirements())
        for path, name in _files(assignment):
            archive.write(path, name)


def package(
    lesson: str,
    root: Path | None,
    out: Path,
    practice: bool | None,
    personal: bool | None,
    sandbox: bool,
    follow_through: float | None = None,
) -> tuple[Path, Path]:
    """The zip and the students' notebook, both written into `out`."""
    with tempfile.TemporaryDirectory() as scratch, sole_use(root or Path(scratch)):
        if root:
            assignment, _ = find_or_release(lesson, root)
        else:
            assignment, _ = release(
                course.find_master(lesson),
                Path(scratch),
                practice,
                personal,
                follow_through=follow_through,
            )
        archive = out / f"{assignment.name}-autograder.zip"
        write_autograder(assignment, archive, sandbox)
        shutil.copytree(assignment.notebook.parent, out / assignment.name, dirs_exist_ok=True)
    return archive, out / assignment.name / assignment.notebook.name
