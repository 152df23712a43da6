"""`heldout lab` and `heldout repair`."""

from pathlib import Path
from typing import Annotated

import typer


def lab(
    folder: Annotated[Path, typer.Argument(help="Where your work is kept.")] = Path("heldout-work"),
    browser: Annotated[bool, typer.Option(help="Open a browser window.")] = True,
    port: Annotated[int, typer.Option(help="The first port to try.")] = 8888,
) -> None:
    """Copy the lessons to a folder, never over existing work, and open JupyterLab there."""
    from heldout_grader.lab.launching import copy_lessons, serve

    folder = folder.resolve()
    folder.mkdir(parents=True, exist_ok=True)
    print(f"Your work is in {folder} ({copy_lessons(folder)} new lessons).", flush=True)
    raise typer.Exit(serve(folder, port, browser))


def repair(notebook: Annotated[Path, typer.Argument(help="Save and close it first.")]) -> None:
    """Put a lesson's own cells back and bring them up to date, keeping your answers."""
    from heldout_grader.lab.repairing import repair_file

    print(repair_file(notebook))
