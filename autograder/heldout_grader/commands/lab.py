"""`heldout lab`."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from heldout_grader import course

if TYPE_CHECKING:
    pass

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
