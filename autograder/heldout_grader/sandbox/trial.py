"""Before anyone is marked, a trial worker shows that the sandbox lets in and keeps out."""

import os
import socket
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from heldout_grader.errors import UserError
from heldout_grader.sandbox.pool import Pool
from heldout_grader.sandbox.protocol import Limits, Step
from heldout_grader.sandbox.supervisor import run_steps


def _works(action: Callable[[], Any]) -> bool:
    try:
        action().close()
    except OSError:
        return False
    return True


def _faults(readable: list[str], hidden: list[str], outside: str) -> Iterator[str]:
    if not _works(lambda: Path("trial").open("w")):  # noqa: SIM115
        yield f"cannot write in its own folder, {Path.cwd()}"
    yield from (f"cannot read {name}" for name in readable if not _works(Path(name).open))
    yield from (f"can read {name}" for name in hidden if _works(Path(name).open))
    if _works(lambda: Path(outside, "trial").open("w")):  # noqa: SIM115
        yield f"can write in {outside}"
    if _works(socket.socket):
        yield "can open a socket"


def first_fault(namespace: dict[str, Any], *places: Any) -> str:
    return next(_faults(*places), "")


def _files_in(path: Path) -> Iterator[str]:
    if path.is_file():
        yield str(path)
    for folder, _, names in os.walk(path):
        yield from (str(Path(folder, name)) for name in names)


def prove_sandbox(workers: Pool) -> None:
    if not workers.sandbox:
        return
    readable = [name for path in workers.readable for name in _files_in(path)]
    open_to_all = (*map(str, workers.readable), sys.prefix, sys.base_prefix)
    samples = (
        next((name for name in _files_in(path) if not name.startswith(open_to_all)), None)
        for path in workers.hidden
    )
    with tempfile.TemporaryDirectory() as outside:
        places = (readable, list(filter(None, samples)), outside)
        trial = Step(call=f"{__name__}:first_fault", arguments=places)
        (result,) = run_steps([trial], workers, Limits(), {})
    if fault := result.value or result.stopped:
        raise UserError(
            f"Nobody was marked, because the sandbox does not work here. A trial worker: {fault}. "
            "Keep Held Out, its data and the course on a Linux disk, and not in a shared folder "
            "such as WSL's /mnt/c."
        )
