import os
import re
import shutil
import signal
import socket
import subprocess
import threading
import time
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit

import pytest

QUIET_BROWSER = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("google-chrome")
    if not program:
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET_BROWSER)


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1200, "height": 900})
    context.set_default_timeout(90_000)
    yield context.new_page()
    context.close()


def wait_until_listening(port):
    """Jupyter prints its address a moment before it accepts connections."""
    for _ in range(600):
        with suppress(ConnectionRefusedError), socket.create_connection(("127.0.0.1", port)):
            return
        time.sleep(0.1)
    raise AssertionError("the server never listened")


@pytest.fixture(scope="session")
def jupyter_server(tmp_path_factory):
    """Start a command that serves Jupyter on loopback, and yield the address that it prints."""

    @contextmanager
    def serve(command, **options):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        settings = tmp_path_factory.mktemp("jupyter")
        names = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "IPYTHONDIR")
        private = {**os.environ, **dict.fromkeys(names, str(settings))}
        options = {"env": {k: v for k, v in private.items() if k != "MPLBACKEND"}, **options}
        with subprocess.Popen(
            [*command, "--no-browser", f"--port={port}"],
            stdin=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            **options,
        ) as server:
            try:
                log = ""
                for line in server.stderr:
                    log += line
                    if address := re.search(r"http://127\.0\.0\.1:\d+/\S*token=\w+", line):
                        break
                assert address, log
                threading.Thread(target=server.stderr.read, daemon=True).start()
                wait_until_listening(urlsplit(address[0]).port)
                yield address[0]
            finally:
                os.killpg(server.pid, signal.SIGTERM)

    return serve
