"""Start JupyterLab with the course's settings, which are the files in `jupyter/`."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from heldout_grader import course
from heldout_grader.files import write_text

HERE = Path(__file__).resolve().parent
OPTIONS = [
    f"--LabApp.default_url=/lab/tree/{course.WELCOME}",
    "--allow-root",
    # page.js works through JupyterLab's public commands.
    "--expose-app-in-browser",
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


def _write_templates(folder: Path) -> None:
    """JupyterLab's own pages, with our script at the end."""
    from jupyterlab.commands import get_app_dir

    script = (HERE / "page.js").read_text(encoding="utf-8")
    tag = f'<script type="module">{{% raw %}}{script}{{% endraw %}}</script>'
    for page in Path(get_app_dir(), "static").glob("*.html"):
        html = page.read_text(encoding="utf-8")
        write_text(folder / page.name, html.replace("</body>", f"{tag}</body>"))


def _environment() -> dict[str, str]:
    """Our kernel comes first, so that a user's own `python3` does not take its place."""
    environment = dict(os.environ)
    for name in ("JUPYTER_PATH", "JUPYTER_CONFIG_PATH"):
        folders = [str(HERE / "jupyter"), os.environ.get(name)]
        environment[name] = os.pathsep.join(filter(None, folders))
    return environment


def serve(folder: Path, port: int, browser: bool) -> int:
    """Run JupyterLab in `folder` until it is stopped, and return its exit status."""
    with tempfile.TemporaryDirectory(prefix="heldout-") as templates:
        _write_templates(Path(templates))
        command = [sys.executable, "-P", "-m", "jupyterlab", f"--port={port}", *OPTIONS]
        command += [f"--LabApp.templates_dir={templates}", *([] if browser else ["--no-browser"])]
        with subprocess.Popen(command, cwd=folder, env=_environment()) as server:
            # JupyterLab hears Ctrl-C too, and asks before it shuts down.
            signal.signal(signal.SIGINT, signal.SIG_IGN)
            signal.signal(signal.SIGTERM, lambda number, frame: server.terminate())
    return server.returncode
