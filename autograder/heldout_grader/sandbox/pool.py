"""Start and end worker processes."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Self

import psutil

from heldout_grader.errors import UserError
from heldout_grader.sandbox.confinement import why_unavailable

# All that a worker inherits of the user's environment.
INHERITED = ["HOME", "PYTHONPATH", "LD_LIBRARY_PATH", "MPLCONFIGDIR", "PYTHONUSERBASE"]
if sys.platform == "win32":
    INHERITED += ["USERPROFILE", "SYSTEMROOT", "PATH", "TEMP", "APPDATA", "LOCALAPPDATA"]
SETTINGS = {
    "MPLBACKEND": "module://heldout_grader.sandbox.figure_backend",
    "PYTHONUTF8": "1",
    "PYTHONHASHSEED": "0",
    # Notebooks run side by side, one core each.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "JOBLIB_MULTIPROCESSING": "0",
    "MALLOC_ARENA_MAX": "1",
    # Reusing freed arrays, in large pages, spares a fit many page faults.
    "GLIBC_TUNABLES": "glibc.malloc.mmap_threshold=33554432:glibc.malloc.trim_threshold=268435456"
    ":glibc.malloc.hugetlb=1",
}
FORKS = sys.platform == "linux"
NO_SANDBOX = (
    "Student code cannot be confined here: {cause}. Grade with the Dockerfile or the GitHub "
    "workflow that come with Held Out (docs/platforms.md), or pass --no-sandbox to run it with "
    "your own access to this computer's files and network."
)


@dataclass(frozen=True)
class Worker:
    process: psutil.Process
    jobs: IO[bytes]
    replies: IO[bytes]


def cores() -> int:
    usable = getattr(os, "sched_getaffinity", None)
    return len(usable(0)) if usable else os.cpu_count() or 1


def _kill(process: psutil.Process) -> None:
    with suppress(psutil.Error):
        # Only an unconfined worker can have children.
        for member in [*process.children(recursive=True), process]:
            with suppress(psutil.Error):
                member.kill()


class Pool:
    """A source of workers, for use from several threads.

    With `sandbox`, their code is confined: it can read the `readable` paths but not the `hidden`
    ones, wherever they lie. On Linux they are forked from a parent that has run `warm_up`.
    Otherwise each is a fresh interpreter, which runs it before its clock starts.
    """

    def __init__(
        self,
        sandbox: bool,
        readable: Sequence[Path],
        hidden: Sequence[Path],
        environment: Mapping[str, str],
        warm_up: str | None,
    ) -> None:
        if sandbox and (cause := why_unavailable()):
            raise UserError(NO_SANDBOX.format(cause=cause))
        self.sandbox = sandbox
        self._lock = threading.Lock()
        self._closed = False
        self._running: set[psutil.Process] = set()
        self._home = tempfile.TemporaryDirectory(prefix="heldout-", ignore_cleanup_errors=True)
        self.readable = [path.resolve() for path in readable]
        self.hidden = [path.resolve() for path in hidden]
        inherited = {name: os.environ[name] for name in INHERITED if name in os.environ}
        self._environment = {**inherited, **environment}
        self._warm_up = warm_up or ""
        self._parent = self._start_parent() if sandbox or (warm_up and FORKS) else None

    def _python(self, module: str, *arguments: str, **options: Any) -> "subprocess.Popen[bytes]":
        environment = {**self._environment, **SETTINGS, "IPYTHONDIR": self._home.name}
        code = f"from heldout_grader.sandbox.{module} import main; main()"
        command = [sys.executable, "-P", "-c", code, *arguments]
        # A session of its own keeps Ctrl-C and the user's terminal away from it.
        options["creationflags"] = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)
        return subprocess.Popen(
            command, env=environment, cwd=self._home.name, start_new_session=True, **options
        )

    def _start_parent(self) -> "subprocess.Popen[bytes]":
        self._requests, theirs = socket.socketpair()
        settings = {
            "socket": theirs.fileno(),
            "warm_up": self._warm_up,
            "extra": list(map(str, self.readable)),
            "hidden": list(map(str, self.hidden)),
        }
        with theirs:
            return self._python(
                "fork_server",
                json.dumps(settings),
                pass_fds=[theirs.fileno()],
                stdin=subprocess.DEVNULL,
            )

    def _fork(self) -> Worker:
        (job_reader, job_writer), (reply_reader, reply_writer) = os.pipe(), os.pipe()
        jobs, replies = os.fdopen(job_writer, "wb"), os.fdopen(reply_reader, "rb")
        try:
            socket.send_fds(self._requests, [b"."], [job_reader, reply_writer])
            pid = self._requests.recv(8, socket.MSG_WAITALL)
        except OSError:
            pid = b""
        finally:
            os.close(job_reader)
            os.close(reply_writer)
        if not pid:
            raise UserError("The process that starts notebooks has ended. Run the command again.")
        return Worker(psutil.Process(int.from_bytes(pid)), jobs, replies)

    @contextmanager
    def start(self) -> Iterator[Worker]:
        fresh = None
        with self._lock:
            self.require_open()
            if self._parent:
                worker = self._fork()
            else:
                fresh = self._python(
                    "in_worker",
                    json.dumps(self._warm_up),
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                )
                assert fresh.stdin and fresh.stdout
                worker = Worker(psutil.Process(fresh.pid), fresh.stdin, fresh.stdout)
            self._running.add(worker.process)
        try:
            yield worker
        finally:
            _kill(worker.process)
            self._running.discard(worker.process)
            if fresh:
                fresh.wait()

    def require_open(self) -> None:
        """Keep a worker that we ended ourselves from being taken for a student's crash."""
        if self._closed or (self._parent and self._parent.poll() is not None):
            raise UserError("The run was interrupted.")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._closed = True
        if self._parent:
            self._parent.kill()
            self._parent.wait()
        with self._lock:
            for process in list(self._running):
                _kill(process)
            if self._parent:
                self._requests.close()
        self._home.cleanup()
