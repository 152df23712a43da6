"""A student's and an instructor's commands, piped, in a folder with accents. See .ci/windows."""

import csv
import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import threading
import time
import traceback
import urllib.request
import uuid
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlsplit

import websocket

from heldout_grader import course
from heldout_grader.answers.key import Key, find_key
from heldout_grader.authoring.notebooks import notebook_text, student_notebook
from heldout_grader.submission.reading import read_submission

HELDOUT = [sys.executable, "-m", "heldout_grader"]
WORK, COURSE = Path("mes leçons"), Path("données du cours")
# No code page of Western Windows holds both.
STUDENTS = ["Zoë", "李明"]


def heldout(*arguments: object, status: int = 0) -> str:
    command = [*HELDOUT, *map(str, arguments)]
    done = subprocess.run(command, input="", capture_output=True, encoding="utf-8", timeout=3600)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def solve(source: Path, target: Path) -> Key:
    """Type the solutions into a notebook that has its whole key."""
    if packed := re.search(r'packed=\\"([\w+/=]+)', source.read_text("utf-8")):
        key = Key.from_text(packed[1])
        notebook = json.loads(source.read_bytes())
    else:
        lesson, key_id = read_submission(source.read_bytes(), source.name).built_with
        key = find_key(lesson, key_id, course.KEY_FOLDERS)
        notebook = student_notebook(key)
    solutions = {f"{exercise.name}-answer": exercise.solution for exercise in key.checked}
    for cell in notebook["cells"]:
        cell["source"] = solutions.get(cell["id"], cell["source"])
    target.write_text(notebook_text(notebook), "utf-8")
    return key


def call(address: str, path: str, body: object) -> bytes:
    request = urllib.request.Request(address.format(path), json.dumps(body).encode())
    return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request).read()


@contextmanager
def lab_server() -> Iterator[str]:
    """Its address, with a place for the path."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [*HELDOUT, "lab", WORK, "--no-browser", f"--port={port}"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, **pipes, encoding="utf-8", errors="replace") as server:
        log = ""
        while not (token := re.search(r"token=(\w+)", log)):
            line = server.stdout.readline()
            assert line, log
            log += line
        threading.Thread(target=server.stdout.read, daemon=True).start()
        for _ in range(100):
            with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
                break
            time.sleep(0.2)
        address = f"http://127.0.0.1:{port}/{{}}?token={token[1]}"
        try:
            yield address
        finally:
            call(address, "api/shutdown", {})


def run_cell(kernel: websocket.WebSocket, source: str) -> Iterator[dict]:
    header = {"msg_id": uuid.uuid4().hex, "msg_type": "execute_request", "version": "5.3"}
    request = {"header": header, "content": {"code": source, "silent": False}, "channel": "shell"}
    kernel.send(json.dumps({**request, "parent_header": {}, "metadata": {}}))
    while True:
        message = json.loads(kernel.recv())
        if message["parent_header"].get("msg_id") == header["msg_id"]:
            if message["content"].get("execution_state") == "idle":
                return
            yield message["content"]


def lab(lesson: str) -> None:
    with lab_server() as address:
        key = solve(WORK / f"{lesson}.ipynb", solved := WORK / "résolu.ipynb")
        session = {"path": solved.name, "type": "notebook", "kernel": {"name": "python3"}}
        started = json.loads(call(address, "api/sessions", session))["kernel"]["id"]
        channels = address.format(f"api/kernels/{started}/channels").replace("http", "ws", 1)
        cells = [c for c in json.loads(solved.read_bytes())["cells"] if c["cell_type"] == "code"]
        # Wine refuses the options that websocket would set on a socket of its own.
        link = socket.create_connection(("127.0.0.1", urlsplit(address).port), timeout=600)
        with closing(websocket.create_connection(channels, socket=link)) as kernel:
            outputs = [each for cell in cells for each in run_cell(kernel, "".join(cell["source"]))]
    errors = [each["evalue"] for each in outputs if "ename" in each]
    assert not errors, errors
    shown = [each["data"] for each in outputs if "data" in each]
    assert sum(data.get("text/plain", "")[:1] == "✓" for data in shown) == len(key.checked)
    assert any("image/png" in data for data in shown)


def require_full_marks(notebook: Path) -> None:
    key = solve(notebook, solved := notebook.with_name("copie résolue.ipynb"))
    printed = heldout("check", solved)
    assert "✓" in printed and f"Score: {key.max_score:g} of {key.max_score:g}" in printed, printed


def check(lesson: str) -> None:
    require_full_marks(WORK / f"{lesson}.ipynb")


def practice(problem_set: str) -> None:
    heldout("practice", problem_set, WORK)
    require_full_marks(next(WORK.glob(f"{problem_set}*.ipynb")))


def release_grade_export(name: str) -> None:
    where = (name, "--course", COURSE)
    is_set = course.find_master(name) in course.problem_sets()
    heldout("release", *where, *(["--variants", 2] if is_set else []))
    with zipfile.ZipFile(download := f"devoirs reçus {name}.zip", "w") as archive:
        for student in STUDENTS:
            heldout("solution", *where, "--student", student, "--out", "élève.ipynb")
            archive.write("élève.ipynb", f"{student}.ipynb")
    assert "Dockerfile" in heldout("grade", *where, download, status=2)
    rows = "".join(f"{student},\r\n" for student in [*STUDENTS, "Đặng"])
    (gradebook := Path("relevé.csv")).write_bytes(f"Username,{name}\r\n{rows}".encode())
    assert "Đặng" in heldout("grade", *where, download, "--no-sandbox", "--roster", gradebook)
    heldout("export", *where, "--anyway", "--into", gradebook, "--out", "à envoyer.csv")
    with (COURSE / "grades" / f"{name}.csv").open(encoding="utf-8-sig") as table:
        full = float(next(csv.DictReader(table))["max_score"])
    with Path("à envoyer.csv").open(encoding="utf-8-sig") as table:
        marks = {row["Username"]: row[name] and float(row[name]) for row in csv.DictReader(table)}
    assert marks == {**dict.fromkeys(STUDENTS, full), "Đặng": ""}, marks


def main(*wanted: str) -> int:
    sys.stdout.reconfigure(encoding="utf-8")
    masters = [course.find_master(name) for name in wanted or course.shipped_names()]
    sets = [master.stem for master in masters if master in course.problem_sets()]
    notebooks = [course.LESSONS / f"{m.stem}.ipynb" for m in masters if m.stem not in sets]
    lessons = [path.stem for path in notebooks if b"heldout-setup" in path.read_bytes()]
    steps = [(lab, name) for name in lessons[:1]]
    steps += [(check, name) for name in lessons] + [(practice, name) for name in sets]
    steps += [(release_grade_export, name) for name in lessons[:1] + sets[:1]]
    failed = 0
    with tempfile.TemporaryDirectory(prefix="Cours d'été ", ignore_cleanup_errors=True) as desk:
        os.chdir(desk)
        for step, name in steps:
            try:
                step(name)
                print(f"ok     {step.__name__} {name}", flush=True)
            except Exception:
                failed += 1
                print(f"FAILED {step.__name__} {name}\n{traceback.format_exc()}", flush=True)
        os.chdir(os.pardir)
    print(f"{failed} of {len(steps)} failed")
    return bool(failed)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
