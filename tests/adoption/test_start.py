"""start.py installs from wherever the user's pip would."""

import os
import runpy
import shutil
import socket
import subprocess
import sys
import threading
import venv
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest

from heldout_grader import course

start = SimpleNamespace(**runpy.run_path(str(course.ROOT / "start.py")))
TOY_PROJECT = """
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"
[project]
name = "toy"
version = "1"
dependencies = ["six"]
"""


def test_pips_settings_reach_uv_in_pips_order_of_precedence():
    listing = r""":env:.index-url='https://me:a=b@mirror.example/simple'
download.proxy='http://elsewhere.example'
global.cert='C:\\Users\\Zoë  Li\\root.pem'
global.find-links='\n/srv/wheels\n/srv/more'
global.index-url='https://old.example/simple'
global.proxy='http://old.example'
install.proxy='http://proxy.example:3128'
"""
    variables = start.uv_environment(start.pip_settings(listing))
    assert variables["UV_DEFAULT_INDEX"] == "https://me:a=b@mirror.example/simple"
    assert variables["HTTPS_PROXY"] == variables["HTTP_PROXY"] == "http://proxy.example:3128"
    assert variables["SSL_CERT_FILE"] == "C:\\Users\\Zoë  Li\\root.pem"
    assert variables["UV_FIND_LINKS"] == "/srv/wheels,/srv/more"
    assert "UV_INDEX" not in variables


@pytest.fixture(scope="module")
def wheels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheels")
    wanted = ["uv", "pip", "six", "hatchling", "editables"]
    subprocess.run(
        [sys.executable, "-m", "pip", "download", "-q", "-d", folder, *wanted], check=True
    )
    return list(folder.iterdir())


def proxy_for_a_mirror_of(wheels, fetched_by):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            name = Path(self.path).name
            if wheel := next((each for each in wheels if each.name == name), None):
                fetched_by[name.partition("-")[0]] = self.headers["User-Agent"].partition("/")[0]
                body = wheel.read_bytes()
            else:
                own = [w.name for w in wheels if w.name.startswith(f"{name.replace('-', '_')}-")]
                body = "".join(f'<a href="/{each}">{each}</a>' for each in own).encode()
            self.send_response(200)
            self.send_header("Content-Type", "application/zip" if wheel else "text/html")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            if self.command == "GET":
                self.wfile.write(body)

        do_HEAD = do_GET

    return ThreadingHTTPServer(("127.0.0.1", 0), Handler)


@pytest.mark.slow
@pytest.mark.parametrize("installer", ["uv", "pip"])
def test_a_mirror_behind_a_proxy_with_or_without_uv(installer, wheels, tmp_path):
    """Where the mirror lacks uv, the user's Python also has no pip to lend."""
    venv.create(tmp_path / "bare")
    python = sys.executable if installer == "uv" else tmp_path / "bare" / "bin" / "python"
    clone = tmp_path / "Zoë's clone"
    (clone / "toy").mkdir(parents=True)
    (clone / "toy" / "__init__.py").write_text("import six")
    (clone / "pyproject.toml").write_text(TOY_PROJECT)
    (clone / "constraints.txt").touch()
    shutil.copy(course.ROOT / "start.py", clone)
    mirrored = [each for each in wheels if installer == "uv" or not each.name.startswith("uv-")]
    fetched_by = {}
    # Nothing listens at the mirror's own address, so only the proxy can answer for it.
    with proxy_for_a_mirror_of(mirrored, fetched_by) as proxy, socket.socket() as mirror:
        threading.Thread(target=proxy.serve_forever, daemon=True).start()
        mirror.bind(("127.0.0.1", 0))
        (tmp_path / "pip.conf").write_text(
            f"[global]\nindex-url = http://127.0.0.1:{mirror.getsockname()[1]}/simple\n"
            f"proxy = http://127.0.0.1:{proxy.server_port}\nextra-index-url =\nfind-links =\n"
        )
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(tmp_path),
            "PIP_CONFIG_FILE": str(tmp_path / "pip.conf"),
        }
        prepare = [python, "-c", "import start; start.prepare('lab')"]
        subprocess.run(prepare, cwd=clone, env=environment, check=True)
        proxy.shutdown()
    assert fetched_by["six"] == installer
    subprocess.run([clone / ".venv" / "bin" / "python", "-c", "import toy, pip"], check=True)
    again = subprocess.run(prepare, cwd=clone, env=environment, capture_output=True, check=True)
    assert again.stdout == b""
