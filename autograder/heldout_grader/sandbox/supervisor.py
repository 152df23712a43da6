"""Run steps in a worker within limits. A step that ends its worker is left out of a new run."""

import json
import marshal
import queue
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import IO, Any

import psutil

from heldout_grader.errors import UserError
from heldout_grader.files import MEGABYTE, scratch_folder, writable
from heldout_grader.sandbox.pool import Worker, Workers
from heldout_grader.sandbox.protocol import Limits, Output, Step, StepResult

POLL_SECONDS = 0.2
LONGEST_TICK_SECONDS = 0.5
START_SECONDS = 120
# Once a notebook has used its time, its remaining cells still run, but only if they are quick.
OVERTIME_CELL_SECONDS = 2
DEEPEST_FOLDER = 20
OUTPUT_KINDS = {"stdout", "stderr", "text", "html", "png", "error"}
CRASH = "it crashed the Python interpreter"


class _Stopped(Exception):
    """The worker has to be ended. The message completes "the cell was stopped because"."""


def _read_lines(replies: IO[bytes], longest: int, count: int, lines: queue.Queue[bytes]) -> None:
    with replies:
        for _ in range(count):
            lines.put(line := replies.readline(longest))
            if not line.endswith(b"\n"):
                return


def _check_folder(folder: Path, limits: Limits) -> None:
    size = 0
    with suppress(FileNotFoundError):
        for count, path in enumerate(folder.rglob("*")):
            size += path.lstat().st_size
            if count > limits.files or len(path.parts) > len(folder.parts) + DEEPEST_FOLDER:
                raise _Stopped(f"it made over {limits.files} files, or folders nested too deeply")
            if size > limits.disk_bytes:
                raise _Stopped(f"it wrote more than {limits.disk_bytes // MEGABYTE} MB of files")


class _Clock:
    """Read at every poll, so a long gap is the grader's own stall and is not charged to anyone."""

    def __init__(self) -> None:
        self._seconds, self._last = 0.0, time.monotonic()

    def read(self) -> float:
        before, self._last = self._last, time.monotonic()
        self._seconds += min(self._last - before, LONGEST_TICK_SECONDS)
        return self._seconds


class _Conversation:
    def __init__(self, worker: Worker, job: dict[str, Any], limits: Limits) -> None:
        self._process, self._limits, self._folder = worker.process, limits, Path(job["folder"])
        self._inherited_bytes = self._resident_bytes()
        self._lines: queue.Queue[bytes] = queue.Queue()
        reading = (worker.replies, limits.message_bytes, len(job["steps"]) + 1, self._lines)
        threading.Thread(target=_read_lines, args=reading, daemon=True).start()
        with suppress(OSError), worker.jobs:
            # Quicker than JSON on probe tables. Only ever in this direction: replies are untrusted.
            worker.jobs.write(marshal.dumps(job))

    def _resident_bytes(self) -> int:
        with suppress(psutil.Error):
            return self._process.memory_info().rss
        return 0

    def _check_resources(self) -> None:
        # Twice the limit: a confined worker gets a MemoryError first, and can carry on.
        if self._resident_bytes() - self._inherited_bytes > 2 * self._limits.memory_bytes:
            raise _Stopped(f"it used over {self._limits.memory_bytes // MEGABYTE} MB of memory")
        try:
            _check_folder(self._folder, self._limits)
        except OSError:
            raise _Stopped("it made a folder that cannot be read") from None

    def receive(self, seconds: float, clock: _Clock) -> Any:
        deadline = clock.read() + seconds
        while clock.read() < deadline:
            with suppress(queue.Empty):
                line = self._lines.get(timeout=POLL_SECONDS)
                break
            self._check_resources()
        else:
            raise _Stopped(f"it ran for more than {seconds:g} seconds")
        if len(line) >= self._limits.message_bytes:
            raise _Stopped(f"its result is over {self._limits.message_bytes // MEGABYTE} MB")
        try:
            return json.loads(line)
        except (ValueError, RecursionError):
            raise _Stopped(CRASH) from None


def _result(message: Any) -> StepResult:
    """A worker's reply, which is the student's to forge, in a shape that is safe to use."""
    try:
        outputs = [Output(kind, writable(content)) for kind, content in message.get("outputs", [])]
        if {output.kind for output in outputs} <= OUTPUT_KINDS:
            return StepResult(outputs, message.get("value"), bool(message.get("cut")))
    except (AttributeError, TypeError, ValueError):
        pass
    raise _Stopped(CRASH)


def run_steps(
    steps: Sequence[Step],
    workers: Workers,
    limits: Limits,
    files: Mapping[str, Path],
    trusted: bool = False,
) -> list[StepResult]:
    """One result for each step. `files` are copied to the worker's own folder by those names.

    `trusted` code, an author's own, is never confined.
    """
    clock = _Clock()
    remaining = dict(enumerate(steps))
    results: dict[int, StepResult] = {}
    stopped: dict[int, StepResult] = {}
    out_of_time = StepResult(
        stopped=f"the notebook had used its {limits.notebook_seconds:g} seconds"
    )

    def seconds_allowed() -> float:
        used = clock.read() / limits.notebook_seconds
        if used > 2:
            return 0
        return limits.cell_seconds if used < 1 else min(limits.cell_seconds, OVERTIME_CELL_SECONDS)

    while seconds_allowed():
        with scratch_folder(files) as folder, workers.start() as worker:
            job = {
                "folder": str(folder),
                "confined": workers.sandbox and not trusted,
                "limits": asdict(limits),
                "steps": [vars(step) for step in remaining.values()],
            }
            conversation = _Conversation(worker, job, limits)
            try:
                refusal = conversation.receive(START_SECONDS, _Clock()).get("refused")
            except _Stopped as stop:
                refusal = str(stop)
            if refusal:
                workers.require_open()
                raise UserError(f"A worker could not start: {refusal}.")
            room = limits.notebook_output_bytes
            try:
                for index in remaining:
                    result = _result(conversation.receive(seconds_allowed(), clock))
                    room -= sum(len(output.content) for output in result.outputs)
                    if room < 0 and result.outputs:
                        errors = [Output("error", result.error[:500])] if result.error else []
                        result = replace(result, outputs=errors, cut=True)
                    results[index] = result
                break
            except _Stopped as stop:
                workers.require_open()
                if seconds_allowed():
                    stopped[index] = StepResult(stopped=str(stop))
                    if code := remaining[index].fallback:
                        remaining[index] = replace(steps[index], code=code, fallback="")
                    else:
                        del remaining[index]
    return [stopped.get(index) or results.get(index, out_of_time) for index in range(len(steps))]
