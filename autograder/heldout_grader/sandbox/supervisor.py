"""Run steps in a worker within limits. A step that ends its worker is left out of a new run."""

import json
import marshal
import queue
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import psutil

from heldout_grader.errors import UserError
from heldout_grader.files import MEGABYTE, scratch_folder, writable
from heldout_grader.sandbox.pool import Pool, Worker
from heldout_grader.sandbox.protocol import Limits, Output, Step, StepResult

POLL_SECONDS = 0.2
LONGEST_TICK_SECONDS = 0.5
START_SECONDS = 600
# Once a student's time is used, their remaining cells still run, but only if they are quick.
OVERTIME_CELL_SECONDS = 2
DEEPEST_FOLDER = 20
OUTPUT_KINDS = {"stdout", "stderr", "text", "html", "png", "error"}
CRASH = "it crashed the Python interpreter"


class _Stopped(Exception):
    """The worker has to be ended. The message completes "the cell was stopped because"."""


class Clock:
    """One student's time, over every run of every file. `rang` says that it stopped a step."""

    def __init__(self, limits: Limits) -> None:
        self.limits, self.rang = limits, False
        self._seconds, self._last = 0.0, time.monotonic()

    def read(self) -> float:
        # It is read at every poll, so a long gap is the grader's own stall.
        before, self._last = self._last, time.monotonic()
        self._seconds += min(self._last - before, LONGEST_TICK_SECONDS)
        return self._seconds

    def allowance(self) -> float:
        """The seconds that the next step may take."""
        used, usual = self.read() / self.limits.notebook_seconds, self.limits.cell_seconds
        return usual if used < 1 else min(usual, OVERTIME_CELL_SECONDS) if used <= 2 else 0


def _check_folder(folder: Path, limits: Limits) -> None:
    size = 0
    with suppress(FileNotFoundError):
        for count, path in enumerate(folder.rglob("*")):
            size += path.lstat().st_size
            if count > limits.files or len(path.parts) > len(folder.parts) + DEEPEST_FOLDER:
                raise _Stopped(f"it made over {limits.files} files, or folders nested too deeply")
            if size > limits.disk_bytes:
                raise _Stopped(f"it wrote more than {limits.disk_bytes // MEGABYTE} MB of files")


class _Conversation:
    def __init__(self, worker: Worker, folder: Path, limits: Limits) -> None:
        self._process, self._limits, self._folder = worker.process, limits, folder
        self._inherited_bytes = self._resident_bytes()
        self._outbox: queue.SimpleQueue[tuple[bytes, int] | None] = queue.SimpleQueue()
        self._lines: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        # A worker may refuse to read or to write, so a thread waits for it.
        threading.Thread(target=self._exchange, args=[worker], daemon=True).start()

    def _exchange(self, worker: Worker) -> None:
        with suppress(OSError), worker.jobs, worker.replies:
            for message, replies in iter(self._outbox.get, None):
                marshal.dump(message, worker.jobs)
                worker.jobs.flush()
                for _ in range(replies):
                    self._lines.put(worker.replies.readline(self._limits.message_bytes))
        self._lines.put(b"")

    def send(self, message: Any, replies: int) -> None:
        # Quicker than JSON on probe tables. Only ever in this direction: replies are untrusted.
        self._outbox.put((marshal.dumps(message), replies))

    def close(self) -> None:
        self._outbox.put(None)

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

    def receive(self, seconds: float, clock: Clock) -> Any:
        deadline = clock.read() + seconds
        while clock.read() < deadline:
            with suppress(queue.Empty):
                line = self._lines.get(timeout=POLL_SECONDS)
                break
            self._check_resources()
        else:
            clock.rang = True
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
            passed_over = writable(message.get("passed_over", ""))
            return StepResult(outputs, message.get("value"), bool(message.get("cut")), passed_over)
    except (AttributeError, TypeError, ValueError):
        pass
    raise _Stopped(CRASH)


class Session(ExitStack):
    """One namespace, in which each batch of steps follows on from the last.

    `files` are copied to the worker's own folder by those names. `trusted` code, an author's own,
    is never confined.
    """

    def __init__(
        self, workers: Pool, clock: Clock, files: Mapping[str, Path], trusted: bool = False
    ) -> None:
        super().__init__()
        self._workers, self._clock, self._files = workers, clock, files
        self._confined = workers.sandbox and not trusted
        self._conversation: _Conversation | None = None
        self._steps: list[Step] = []

    def _start(self) -> _Conversation:
        limits = self._clock.limits
        folder = self.enter_context(scratch_folder(self._files))
        conversation = _Conversation(self.enter_context(self._workers.start()), folder, limits)
        self.callback(conversation.close)
        job = {"folder": str(folder), "confined": self._confined, "limits": asdict(limits)}
        conversation.send(job, replies=1)
        try:
            # Loading the libraries, which is slow on some computers, is not the student's time.
            refusal = conversation.receive(START_SECONDS, Clock(limits)).get("refused")
        except _Stopped as stop:
            refusal = str(stop)
        if refusal:
            self._workers.require_open()
            raise UserError(f"A worker could not start: {refusal}.")
        return conversation

    def run(self, steps: Sequence[Step]) -> list[StepResult]:
        """One result for each step."""
        first, clock = len(self._steps), self._clock
        self._steps += steps
        results: dict[int, StepResult] = {}
        stopped: dict[int, StepResult] = {}
        while steps and clock.allowance():
            waiting = range(first if self._conversation else 0, len(self._steps))
            self._conversation = conversation = self._conversation or self._start()
            conversation.send([vars(self._steps[index]) for index in waiting], len(waiting))
            room = clock.limits.notebook_output_bytes
            try:
                for index in waiting:
                    result = _result(conversation.receive(clock.allowance(), clock))
                    room -= sum(len(output.content) for output in result.outputs)
                    if room < 0 and result.outputs:
                        errors = [Output("error", result.error[:500])] if result.error else []
                        result = replace(result, outputs=errors, cut=True)
                    results[index] = result
                break
            except _Stopped as stop:
                self.close()
                self._conversation = None
                self._workers.require_open()
                if clock.allowance():
                    stopped[index] = StepResult(stopped=str(stop))
                    self._steps[index] = Step(self._steps[index].fallback)
        out_of_time = f"the submission had used its {clock.limits.notebook_seconds:g} seconds"
        asked = range(first, len(self._steps))
        clock.rang |= any(index not in results and index not in stopped for index in asked)
        return [stopped.get(n) or results.get(n) or StepResult(stopped=out_of_time) for n in asked]


def run_steps(
    steps: Sequence[Step],
    workers: Pool,
    limits: Limits,
    files: Mapping[str, Path],
    trusted: bool = False,
) -> list[StepResult]:
    """A session of one batch."""
    with Session(workers, Clock(limits), files, trusted) as session:
        return session.run(steps)
