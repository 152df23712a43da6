"""Releases each lesson here, and works through it as a student on Colab would. See .ci/colab."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from jupyter_client import BlockingKernelClient
from jupyter_client.connect import write_connection_file

from heldout_grader import course
from heldout_grader.authoring.master import read_master
from heldout_grader.classroom.store.folder import Assignment

Message = dict[str, Any]

CELL_SECONDS = 180
OUTDATED = re.compile("(Future|Deprecation)Warning")
RIGHT, READY = "✓", "●"
# Colab's upload button, pressed by a student who picks the package.
UPLOAD_BUTTON = """
import importlib.util, shutil, sys, types
assert not importlib.util.find_spec("heldout"), "Held Out is installed already"
files = types.SimpleNamespace(upload=lambda: shutil.copy(package, "."))
sys.modules["google.colab"] = types.SimpleNamespace(files=files)
"""


class Browser:
    """The front end of a kernel: it runs cells and moves sliders."""

    def __init__(self, client: BlockingKernelClient) -> None:
        self.client = client

    def _answers(self, request: str) -> list[Message]:
        messages = []
        while True:
            message = self.client.get_iopub_msg(timeout=CELL_SECONDS)
            if message["parent_header"].get("msg_id") == request:
                if message["content"].get("execution_state") == "idle":
                    return messages
                messages.append(message["content"])

    def run(self, source: str) -> list[Message]:
        return self._answers(self.client.execute(source, stop_on_error=False))

    def move(self, slider: Message) -> list[Message]:
        state = slider["data"]["state"]
        index = state["index"] - 1 if state["index"] else 1
        data = {"method": "update", "state": {"index": index}, "buffer_paths": []}
        request = self.client.session.msg("comm_msg", {"comm_id": slider["comm_id"], "data": data})
        self.client.shell_channel.send(request)
        return self._answers(request["header"]["msg_id"])


@contextmanager
def runtime(python: str, package: Path) -> Iterator[Browser]:
    """A new kernel in an empty folder, which knows nothing of this checkout."""
    with tempfile.TemporaryDirectory() as scratch:
        home, content = Path(scratch), Path(scratch, "content")
        content.mkdir()
        connection, _ = write_connection_file(str(home / "kernel.json"), ip="127.0.0.1", key=b"ci")
        environment = {"PATH": os.defpath, "HOME": str(Path.home()), "TMPDIR": scratch}
        environment |= {"IPYTHONDIR": scratch, "PYDEVD_DISABLE_FILE_VALIDATION": "1"}
        # On a busy machine, threads that wait for each other take ten times as long.
        environment |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        command = [python, "-m", "ipykernel_launcher", "-f", connection]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, cwd=content, env=environment, **quiet) as kernel:
            client = BlockingKernelClient(connection_file=connection)
            try:
                client.load_connection_file()
                client.start_channels(hb=False)
                client.wait_for_ready(CELL_SECONDS)
                browser = Browser(client)
                pressed = browser.run(f"exec({UPLOAD_BUTTON!r}, {{'package': {str(package)!r}}})")
                assert not list(errors(pressed)), pressed
                yield browser
            finally:
                client.stop_channels()
                kernel.kill()


def errors(messages: list[Message]) -> Iterator[str]:
    """A warning about versions counts: a student cannot tell it from a slip of their own."""
    for message in messages:
        if "ename" in message:
            yield f"{message['ename']}: {message['evalue'][:300]}"
        elif message.get("name") == "stderr" and OUTDATED.search(message["text"]):
            yield " ".join(message["text"].split())[:300]


def shown(messages: list[Message], kind: str) -> list[Any]:
    return [message["data"][kind] for message in messages if kind in message.get("data", {})]


def sliders(messages: list[Message]) -> list[Message]:
    opened = [message for message in messages if "target_name" in message]
    return [each for each in opened if each["data"]["state"]["_view_name"] == "SelectionSliderView"]


def work_through(browser: Browser, cells: list[str], verdict: str) -> tuple[list[str], int, int]:
    """The faults, how many checks gave `verdict`, and how many sliders redrew their figure."""
    faults, checks, redrawn = [], 0, 0
    for source in cells:
        messages = browser.run(source)
        found = list(errors(messages))
        if source.startswith("check("):
            said = " ".join(shown(messages, "text/plain"))
            checks += said.startswith(verdict)
            found += [] if said.startswith(verdict) else [said]
        if "slider(" in source and not sliders(messages):
            found.append("no slider appeared")
        for slider in sliders(messages):
            moved = browser.move(slider)
            redrawn += bool(shown(moved, "image/png"))
            found += errors(moved)
            found += [] if shown(moved, "image/png") else ["a slider drew nothing"]
        faults += [f"`{source.splitlines()[0][:50]}`: {fault}" for fault in dict.fromkeys(found)]
    return faults, checks, redrawn


def heldout(*arguments: object) -> None:
    command = [sys.executable, "-m", "heldout_grader", *map(str, arguments)]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def is_sound(master: Path, python: str, folder: Path) -> bool:
    """A problem set runs as released, and again with its answers, to see that they are right."""
    is_set, solved = master in course.problem_sets(), folder / "solved.ipynb"
    where = ("--course", folder / "course")
    heldout("release", master, *where, *(["--variants", 2] if is_set else ["--practice"]))
    heldout("solution", master.stem, *where, "--student", "s1234", "--out", solved)
    assignment = Assignment.load(folder / "course", master.stem)
    notebook = json.loads(solved.read_bytes())
    cells = ["".join(cell["source"]) for cell in notebook["cells"] if cell["cell_type"] == "code"]
    runs = {RIGHT: cells}
    if is_set:
        whole_key = f'packed="{assignment.key.to_text()}"'
        runs = {READY: cells, RIGHT: [re.sub(r'packed=".*?"', whole_key, cell) for cell in cells]}
    sound, wanted = True, len(assignment.key.checked)
    for verdict, sources in runs.items():
        started = time.perf_counter()
        with runtime(python, next(assignment.notebook.parent.glob("*.whl"))) as browser:
            faults, checks, redrawn = work_through(browser, sources, verdict)
        sound &= (passed := not faults and checks == wanted)
        summary = f"{checks} of {wanted} {verdict}, {redrawn} sliders"
        heading = f"{'ok' if passed else 'FAILED':7}{master.stem}: {summary}"
        print(
            f"{heading}, {time.perf_counter() - started:.0f} s",
            *faults[:8],
            sep="\n  - ",
            flush=True,
        )
    return sound


def main(python: str, *wanted: str) -> int:
    failed = 0
    for master in map(course.find_master, wanted or course.shipped_names()):
        if read_master(master).has_exercises:
            with tempfile.TemporaryDirectory() as scratch:
                try:
                    failed += not is_sound(master, python, Path(scratch))
                except Exception as error:
                    failed += 1
                    print(f"FAILED {master.stem}: {error!r}", flush=True)
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
