"""Set up a private environment on first use, then open the course or run its tests.

python start.py             open the course in JupyterLab
python start.py test        run the tests; further arguments go to pytest
python start.py COMMAND     run any `heldout` command
"""

import ast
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
PYTHON = str(PROGRAMS / ("python.exe" if os.name == "nt" else "python"))
PINS = ROOT / "constraints.txt"

# What a command needs beyond what a student does.
EXTRAS = {"test": "[book,test]", "book": "[book]"}
# Others compile a module when they first import it. Confined notebooks could not keep the result.
PRECOMPILED = {"grade"}
# uv reads none of pip's settings, so it is given them in its own variables.
UV_VARIABLES = {
    "index-url": ["UV_DEFAULT_INDEX"],
    "extra-index-url": ["UV_INDEX"],
    "find-links": ["UV_FIND_LINKS"],
    "trusted-host": ["UV_INSECURE_HOST"],
    "proxy": ["HTTPS_PROXY", "HTTP_PROXY"],
    "cert": ["SSL_CERT_FILE"],
    "client-cert": ["SSL_CLIENT_CERT"],
    "timeout": ["UV_HTTP_TIMEOUT"],
    "default-timeout": ["UV_HTTP_TIMEOUT"],
}
# What uv wants between the values of a setting that may have several.
SEPARATORS = {"extra-index-url": " ", "find-links": ",", "trusted-host": " "}


def pip_settings(listing: str) -> "dict[str, str]":
    """What `pip install` would use, from the output of `pip config list`."""
    lines = [line.partition("=") for line in listing.splitlines()]
    return {
        name.removeprefix(section): ast.literal_eval(value)
        for section in ("global.", "install.", ":env:.")
        for name, _, value in lines
        if name.startswith(section)
    }


def uv_environment(settings: "dict[str, str]") -> "dict[str, str]":
    """The variables that send uv to the mirrors and through the proxy that pip would use."""
    # Like pip, trust the system's certificates and look in every index.
    variables = {"UV_SYSTEM_CERTS": "1", "UV_INDEX_STRATEGY": "unsafe-best-match"}
    for setting, names in UV_VARIABLES.items():
        if value := settings.get(setting):
            value = SEPARATORS[setting].join(value.split()) if setting in SEPARATORS else value
            variables.update(dict.fromkeys(names, value))
    return variables


def make_environment() -> "tuple[list[str], dict[str, str]]":
    """Create the environment if need be. Return a pip command for it, and that pip's settings."""
    symlinks = os.name != "nt"
    if not Path(PYTHON).exists():
        venv.create(ENVIRONMENT, clear=True, symlinks=symlinks)
    # Borrowing this Python's pip, if it has a recent one, saves the seconds to install another.
    pip = [sys.executable, "-m", "pip", "--python", PYTHON]
    listing = subprocess.run([*pip, "config", "list"], capture_output=True, text=True)
    if listing.returncode:
        venv.create(ENVIRONMENT, with_pip=True, symlinks=symlinks)
        pip = [PYTHON, "-m", "pip"]
        listing = subprocess.run([*pip, "config", "list"], stdout=subprocess.PIPE, text=True)
    return [*pip, "--disable-pip-version-check"], pip_settings(listing.stdout)


def install_with_uv(pip: "list[str]", settings: "dict[str, str]", wanted: "list[str]") -> bool:
    """Several times faster than pip, where it works."""
    if "no-index" in settings:
        return False
    if subprocess.call([*pip, "install", "--constraint", PINS.name, "uv"], cwd=ROOT):
        return False
    command = [PYTHON, "-m", "uv", "pip", "install", "--python", PYTHON, *wanted]
    return not subprocess.call(command, cwd=ROOT, env={**os.environ, **uv_environment(settings)})


def marker(step: str) -> Path:
    """Exists once a step is done, until the packages change or the folder is moved."""
    recipe = (ROOT / "pyproject.toml").read_bytes() + PINS.read_bytes() + os.fsencode(ROOT)
    return ENVIRONMENT / f"installed-{hashlib.sha256(recipe + step.encode()).hexdigest()[:12]}"


def prepare(command: str) -> None:
    project = "." + EXTRAS.get(command, "")
    if not (marker(project).exists() and Path(PYTHON).exists()):
        print("Installing into .venv. This happens once, and needs the network.", flush=True)
        pip, settings = make_environment()
        # pip is among them for `%pip install` in a notebook.
        wanted = ["--constraint", PINS.name, "--editable", project, "pip"]
        if not install_with_uv(pip, settings, wanted):
            print("Installing with pip instead of uv, which takes a minute or two.", flush=True)
            if subprocess.call([*pip, "install", *wanted], cwd=ROOT):
                sys.exit("The installation failed, for the reason above. Run this again to retry.")
        for done in (project, "."):
            marker(done).touch()
    if command in PRECOMPILED and not marker("bytecode").exists():
        print("Compiling the packages. This happens once.", flush=True)
        options = ["-qq", "-j0", "-x", r"site-packages.*[/\\]tests[/\\]"]
        subprocess.call([PYTHON, "-W", "ignore", "-m", "compileall", *options, ENVIRONMENT])
        marker("bytecode").touch()


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit(f"Held Out needs Python 3.11 or newer. This is {sys.version.split()[0]}.")
    arguments = arguments or ["lab"]
    prepare(arguments[0])
    os.environ["PATH"] = f"{PROGRAMS}{os.pathsep}{os.environ.get('PATH', '')}"
    testing = arguments[0] == "test"
    if testing:
        command = [PYTHON, "-m", "pytest", "-n", "auto", "--dist", "loadscope", *arguments[1:]]
    else:
        command = [PYTHON, "-P", "-m", "heldout_grader", *arguments]
    with subprocess.Popen(command, cwd=ROOT if testing else None) as program:
        # The program hears Ctrl-C itself, and decides what it means.
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, lambda number, frame: program.terminate())
    return program.returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
