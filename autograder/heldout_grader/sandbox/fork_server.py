"""A parent that has imported the scientific stack once, and forks a worker on request.

It is handed only two pipes for each worker, so it never holds a key or any student's work.
"""

import gc
import json
import os
import signal
import socket
import sys
from pathlib import Path

from heldout_grader.sandbox import in_worker
from heldout_grader.sandbox.confinement import readable_paths
from heldout_grader.sandbox.shell import Shell


def _warm_shell(warm_up: str) -> Shell:
    shell = Shell.create(warm_up)
    # Collecting touches every object, and a fork must then copy the page that holds it.
    gc.freeze()
    gc.set_threshold(50_000)
    return shell


def main() -> None:
    settings = json.loads(sys.argv.pop())
    requests = socket.socket(fileno=settings["socket"])
    shell = _warm_shell(settings["warm_up"])
    readable = readable_paths(map(Path, settings["extra"]), map(Path, settings["hidden"]))
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    while pipes := socket.recv_fds(requests, 1, 2)[1]:
        if (child := os.fork()) == 0:
            try:
                requests.close()
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                in_worker.silence_standard_streams()
                in_worker.serve(shell, pipes[0], pipes[1], readable)
            finally:
                os._exit(0)
        for pipe in pipes:
            os.close(pipe)
        requests.sendall(child.to_bytes(8))
    os._exit(0)
