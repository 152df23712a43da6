"""Installed outside the checkout, the commands work from any folder."""

import os
import shutil
import subprocess
import sys
import urllib.parse
import urllib.request

import pytest

from heldout_grader import course

pytestmark = pytest.mark.slow


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def wheel(folder):
    run(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", folder, course.ROOT)
    return ["--constraint", "constraints.txt", next(folder.glob("*.whl"))]


def git_url(folder):
    """Without the pins, so this one also tries the newest version of every dependency."""
    if not (course.ROOT / ".git").exists():
        pytest.skip("this copy is not a git clone")
    return [f"git+{course.ROOT.as_uri()}"]


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_installed_copy(source, tmp_path, jupyter_server):
    environment, desk = tmp_path / "an environment", tmp_path / "my desk"
    desk.mkdir()
    run(sys.executable, "-m", "venv", environment)
    programs = environment / ("Scripts" if os.name == "nt" else "bin")
    run(programs / "python", "-m", "pip", "install", *source(tmp_path), cwd=course.ROOT)
    heldout = programs / "heldout"

    with jupyter_server([str(heldout), "lab"], cwd=desk) as address:
        listing = urllib.parse.urlsplit(address)._replace(path="/api/contents").geturl()
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        assert b"00_start_here" in direct.open(listing).read()
    assert "Score: 0 of" in run(heldout, "check", "heldout-work/00_start_here.ipynb", cwd=desk)
    assert "ok" in run(heldout, "validate", "00", cwd=desk)
    run(heldout, "demo", "--no-browser", cwd=desk)
    assert list(desk.rglob("*.html"))
    shutil.rmtree(environment)
