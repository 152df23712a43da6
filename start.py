"""Set up a private environment on first use, then open the course or run its tests.

python start.py             open the course in JupyterLab
python start.py test        run the tests; further arguments go to pytest
python start.py COMMAND     run any `heldout` command
"""

import hashlib
import os
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(PROGRAMS / "python")
PINS = ROOT / "constraints.txt"


def install(project: str) -> None:
    recipe = (ROOT / "pyproject.toml").read_bytes() + PINS.read_bytes() + os.fsencode(ROOT)
    done = ENVIRONMENT / f"installed-{hashlib.sha256(recipe + project.encode()).hexdigest()[:12]}"
    if done.exists():
        return
    print(f"Installing into {ENVIRONMENT}. This happens once, and takes a few minutes.", flush=True)
    if not list(PROGRAMS.glob("pip*")):
        venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    # pip, unlike faster installers, follows the user's own proxy and mirror settings.
    options = ["--quiet", "--disable-pip-version-check", "--constraint", PINS.name]
    command = [PYTHON, "-m", "pip", "install", *options, "--editable", project]
    if subprocess.call(command, cwd=ROOT):
        sys.exit("The installation failed, for the reason above. Run this again to retry.")
    done.touch()


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Held Out needs Python 3.11 or newer. This is {sys.version.split()[0]}.")
    testing = arguments[:1] == ["test"]
    install(".[test]" if testing else ".")
    os.environ["PATH"] = f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}"
    if testing:
        command = [PYTHON, "-m", "pytest", "-n", "auto", "--dist", "loadscope", *arguments[1:]]
    else:
        command = [PYTHON, "-P", "-m", "heldout_grader", *(arguments or ["lab"])]
    with subprocess.Popen(command, cwd=ROOT if testing else None) as program:
        # The program hears Ctrl-C itself, and decides what it means.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, lambda number, frame: program.terminate())
    return program.returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
