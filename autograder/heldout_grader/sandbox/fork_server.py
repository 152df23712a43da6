"""A parent that has imported the scientific stack once, and forks a worker on request.

It is handed two pipes per worker, and worked cells that every student has been given, so it never
holds a key or any student's work.
"""

import gc
import importlib
import json
import os
import signal
import socket
import sys
from contextlib import chdir, suppress
from pathlib import Path

from heldout_grader.files import scratch_folder
from heldout_grader.sandbox import in_worker
from heldout_grader.sandbox.confinement import readable_paths
from heldout_grader.sandbox.protocol import Limits
from heldout_grader.sandbox.replay_recorder import record
from heldout_grader.sandbox.replays import Replay
from heldout_grader.sandbox.shell import Shell

RECORDING_SECONDS = 60
# Much of a first fit or figure is spent on lazy imports and on filling caches.
WARM_UP = """
import heldout as ho, matplotlib.pyplot as plt, numpy as np, pandas as pd, seaborn as sns
import statsmodels.formula.api as smf
[getattr(ho, name) for name in ho.__all__]
rows = pd.DataFrame({"x": np.arange(1.0, 9), "y": np.arange(8) % 3, "g": list("abababab")})
fit = smf.ols("y ~ np.log(x) + g", rows).fit()
fit.get_prediction(rows).summary_frame()
sns.scatterplot(rows, x="x", y="y", hue="g").set(xscale="log")
rows.groupby("g").mean()
"""


def _warm_shell() -> Shell:
    shell = Shell.create()
    shell.run_and_collect(WARM_UP, Limits(), shown=True)
    shell.reset()
    importlib.import_module("heldout_grader.student")
    # Collecting touches every object, and a fork must then copy the page that holds it.
    gc.freeze()
    gc.set_threshold(50_000)
    return shell


def _give_up(*signal_and_frame: object) -> None:
    signal.alarm(1)
    raise TimeoutError


def _record_lesson(incoming: int, shell: Shell, replays: dict[str, Replay]) -> None:
    with os.fdopen(incoming, "rb") as stream:
        lesson = json.load(stream)
    files = {name: Path(source) for name, source in lesson["files"].items()}
    signal.signal(signal.SIGALRM, _give_up)
    signal.alarm(RECORDING_SECONDS)
    # Whatever goes wrong here, each worker can still run the cells itself.
    with suppress(Exception), scratch_folder(files, Path.cwd()) as folder, chdir(folder):
        record(lesson["cells"], shell, replays)
    signal.alarm(0)
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    gc.collect()
    gc.freeze()


def main() -> None:
    settings = json.loads(sys.argv.pop())
    requests = socket.socket(fileno=settings["socket"])
    shell = _warm_shell()
    readable = readable_paths(map(Path, settings["extra"]), map(Path, settings["hidden"]))
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    replays: dict[str, Replay] = {}
    while pipes := socket.recv_fds(requests, 1, 2)[1]:
        if len(pipes) == 1:
            _record_lesson(pipes[0], shell, replays)
            continue
        if (child := os.fork()) == 0:
            try:
                requests.close()
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                in_worker.silence_standard_streams()
                in_worker.serve(shell, pipes[0], pipes[1], readable, replays)
            finally:
                os._exit(0)
        for pipe in pipes:
            os.close(pipe)
        requests.sendall(child.to_bytes(8))
    os._exit(0)
