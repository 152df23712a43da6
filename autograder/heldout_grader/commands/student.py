"""Commands for students."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from heldout_grader import course
from heldout_grader.errors import UserError

if TYPE_CHECKING:
    from heldout_grader.running.workers import Workers

LAB_OPTIONS = [
    f"--LabApp.default_url=/lab/tree/{course.WELCOME}",
    "--allow-root",
    # These would otherwise use the network.
    "--LabApp.extension_manager=readonly",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]


def copy_lessons(folder: Path) -> int:
    """Copy what is not there yet, and say how many lessons that was."""
    copied = 0
    for source in sorted(course.LESSONS.rglob("*")):
        target = folder / source.relative_to(course.LESSONS)
        if source.is_file() and not (target.exists() or source.is_relative_to(course.RETIRED)):
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(source, target)
            copied += source.suffix == ".ipynb" and source.name != course.WELCOME
    return copied


def lab(
    folder: Annotated[Path, typer.Argument(help="Where your work is kept.")] = Path("heldout-work"),
    browser: Annotated[bool, typer.Option(help="Open a browser window.")] = True,
    port: Annotated[int, typer.Option(help="The first port to try.")] = 8888,
) -> None:
    """Copy the lessons to a folder, never over existing work, and open JupyterLab there."""
    folder = folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    print(f"Your work is in {folder} ({copy_lessons(folder)} new lessons).", flush=True)
    command = [sys.executable, "-P", "-m", "jupyterlab", f"--port={port}", *LAB_OPTIONS]
    command += [] if browser else ["--no-browser"]
    # The lessons need this environment's kernel, even if the user has another called python3.
    environment = {**os.environ, "JUPYTER_PREFER_ENV_PATH": "1"}
    with subprocess.Popen(command, cwd=folder, env=environment) as server:
        # JupyterLab hears Ctrl-C too, and asks before it shuts down.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, lambda number, frame: server.terminate())
    raise typer.Exit(server.returncode)


def _check_one(path: Path, workers: "Workers") -> None:
    from heldout_grader.notices import LOOKS
    from heldout_grader.running.rehearsal import rehearse

    key, marked = rehearse(path, workers)
    print(f"{path}: {key.title}")
    for exercise in key.checked:
        verdict = marked.verdicts[exercise.name]
        marks = "" if exercise.reference is None else f"{verdict.score:g}/{exercise.points:g}"
        print(f"  {LOOKS[verdict.status][0]} {marks:7} {exercise.name}: {verdict.message}")
    for name, text in marked.written.items():
        print(f"  ✎ {'':7} {name}: {'written, for your instructor' if text else 'not written yet'}")
    for note in [*marked.repairs, *marked.troubles]:
        print(f"  Note: {note}")
    if all(exercise.reference is None for exercise in key.checked):
        print("This is a graded copy: only the form of your answers was checked.")
    else:
        print(f"Score: {marked.score:g} of {key.max_score:g}")


def check(notebooks: Annotated[list[Path], typer.Argument(help="Your saved notebooks.")]) -> None:
    """Run notebooks from the top and print the marks that grading will give."""
    from heldout_grader.running.confinement import why_unavailable
    from heldout_grader.running.workers import Workers

    unreadable = False
    with Workers(sandbox=why_unavailable() is None) as workers:
        for path in notebooks:
            try:
                _check_one(path, workers)
            except (UserError, OSError) as error:
                print(f"Error: {error}", file=sys.stderr)
                unreadable = True
    if unreadable:
        raise typer.Exit(2)
