"""The process that runs one notebook: it reads a job, and writes a line of JSON for each step."""

import json
import marshal
import os
import pkgutil
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from heldout_grader.answers.capture import capture
from heldout_grader.answers.key import Plain
from heldout_grader.sandbox.confinement import confine
from heldout_grader.sandbox.protocol import Limits, Step
from heldout_grader.sandbox.replays import Replay
from heldout_grader.sandbox.shell import Shell


def capture_answer(namespace: dict[str, Any], name: str, kind: str, probe: Plain) -> Plain:
    return capture(namespace.get(name), kind, probe, namespace)


def _perform(step: Step, shell: Shell, limits: Limits, replays: dict[str, Replay]) -> Plain:
    # Its objects are then the student's to alter, so a replay serves only once.
    if step.replayable and step.code in replays and replays.pop(step.code).play(shell.user_ns):
        return {}
    if step.call:
        Shell.transcript.shown = False
        value = pkgutil.resolve_name(step.call)(shell.user_ns, *step.arguments)
        if not step.goes_on:
            Shell.transcript.flush_figures()
        return {"value": value}
    transcript = shell.run_and_collect(step.code, limits, step.shown, step.goes_on)
    return {"outputs": transcript.outputs, "cut": transcript.cut}


def serve(
    shell: Shell, incoming: int, outgoing: int, readable: Sequence[Path], replays: dict[str, Replay]
) -> None:
    with os.fdopen(incoming, "rb") as stream:
        job = marshal.loads(stream.read())
    limits, folder = Limits(**job["limits"]), job["folder"]
    os.chdir(folder)
    # As in a kernel, so that a lesson can import a module that lies beside it.
    sys.path.append(folder)
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = folder
    # Forked workers would otherwise all draw the same "random" numbers.
    np.random.seed()
    with os.fdopen(outgoing, "w", encoding="ascii") as replies:

        def reply(message: Plain) -> None:
            print(json.dumps(message), file=replies, flush=True)

        if job["confined"]:
            try:
                confine(Path(folder), readable, limits.memory_bytes, limits.disk_bytes)
            except (OSError, RuntimeError) as error:
                reply({"refused": str(error)})
                return
        reply({})
        for step in job["steps"]:
            reply(_perform(Step(**step), shell, limits, replays))


def silence_standard_streams() -> None:
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nothing, descriptor)
    os.close(nothing)


def main() -> None:
    """Run as a fresh process, talking over standard input and output. Needs no `fork`."""
    incoming, outgoing = os.dup(sys.stdin.fileno()), os.dup(sys.stdout.fileno())
    shell = Shell.create()
    silence_standard_streams()
    serve(shell, incoming, outgoing, readable=[], replays={})
    os._exit(0)
