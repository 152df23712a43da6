"""The process that runs one notebook: it reads steps, and writes a line of JSON for each."""

import json
import marshal
import os
import pkgutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from heldout_grader.sandbox.confinement import confine
from heldout_grader.sandbox.protocol import Limits, Step
from heldout_grader.sandbox.shell import Shell


def _perform(step: Step, shell: Shell, limits: Limits) -> dict[str, Any]:
    if step.call:
        Shell.transcript.shown = False
        value = pkgutil.resolve_name(step.call)(shell.user_ns, *step.arguments)
        if not step.goes_on:
            Shell.transcript.flush_figures()
        return {"value": value}
    transcript = shell.run_and_collect(step.code, limits, step.shown, step.goes_on)
    return {part: getattr(transcript, part) for part in ("outputs", "cut", "passed_over")}


def _messages(incoming: int) -> Iterator[Any]:
    with os.fdopen(incoming, "rb") as stream:
        while stream.peek(1):
            yield marshal.loads(marshal.load(stream))


def serve(shell: Shell, incoming: int, outgoing: int, readable: Sequence[Path]) -> None:
    messages = _messages(incoming)
    job = next(messages)
    limits, folder = Limits(**job["limits"]), job["folder"]
    os.chdir(folder)
    # As in a kernel, so that a lesson can import a module that lies beside it.
    sys.path.append(folder)
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = folder
    # Forked workers would otherwise all draw the same "random" numbers.
    np.random.seed()
    with os.fdopen(outgoing, "w", encoding="ascii") as replies:

        def reply(message: dict[str, Any]) -> None:
            print(json.dumps(message), file=replies, flush=True)

        if job["confined"]:
            try:
                confine(Path(folder), readable, limits.memory_bytes, limits.disk_bytes)
            except (OSError, RuntimeError) as error:
                reply({"refused": str(error)})
                return
        reply({})
        for batch in messages:
            for step in batch:
                reply(_perform(Step(**step), shell, limits))


def silence_standard_streams() -> None:
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nothing, descriptor)
    os.close(nothing)


def main() -> None:
    """Run as a fresh process, talking over standard input and output. Needs no `fork`."""
    incoming, outgoing = os.dup(sys.stdin.fileno()), os.dup(sys.stdout.fileno())
    silence_standard_streams()
    shell = Shell.create(json.loads(sys.argv.pop()))
    serve(shell, incoming, outgoing, readable=[])
    os._exit(0)
