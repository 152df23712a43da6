"""Each guard is tried in a forked child, beside a control, on things that the test made."""

import ctypes
import errno
import importlib
import mmap
import os
import platform
import select
import shutil
import signal
import socket
import struct
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from heldout_grader.sandbox import confinement
from heldout_grader.sandbox.confinement import confine, readable_paths, why_unavailable

if cause := why_unavailable():
    pytest.skip(cause, allow_module_level=True)

import fcntl
import resource

MB = 2**20
NOBODY = 65534
LIBC = ctypes.CDLL(None, use_errno=True)
PR_SET_PDEATHSIG, PR_SET_DUMPABLE = 1, 4
KEYCTL = {"x86_64": 250, "aarch64": 219}[platform.machine()]


def c_call(name, *arguments):
    words = [ctypes.c_long(value) if isinstance(value, int) else value for value in arguments]
    result = getattr(LIBC, name)(*words)
    if result < 0:
        raise OSError(ctypes.get_errno(), name)
    return result


@pytest.fixture(scope="module")
def needed():
    return readable_paths([], [])


@pytest.fixture(params=["root", "unprivileged"])
def user(request):
    if os.getuid() == 0:
        return 0 if request.param == "root" else NOBODY
    if request.param == "root":
        pytest.skip("not running as root")
    return os.getuid()


@pytest.fixture(params=["this kernel's Landlock", "Landlock 1"])
def landlock(request, monkeypatch):
    if request.param == "Landlock 1":
        monkeypatch.setattr(confinement, "_landlock_version", lambda: 1)


def make_world(base):
    """Files, a listener and a bystander process, all of the calling user's."""
    world = SimpleNamespace(base=base, own=base / "own", key=base / "key", data=base / "data")
    world.own.mkdir()
    world.key.write_text("secret")
    world.data.write_text("public")
    os.chdir(world.own)
    world.listener = socket.create_server(("127.0.0.1", 0))
    world.address = world.listener.getsockname()
    world.channel, world.peer = socket.socketpair(type=socket.SOCK_DGRAM)
    world.mailbox = socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM)
    world.mailbox.bind(str(base / "mailbox"))
    reader, writer = os.pipe()
    world.bystander = os.fork()
    if world.bystander == 0:
        os.close(writer)
        os.read(reader, 1)
        os._exit(0)
    return world


@pytest.fixture
def attempt(user, needed):
    """Run `action(world)` in a child, and give the repr of its result or its exception's name."""

    def run(action, confined=True, memory=64 * MB):
        with tempfile.TemporaryDirectory() as base:
            os.chown(base, user, -1)
            reader, writer = os.pipe()
            if (child := os.fork()) == 0:
                try:
                    os.setuid(user)
                    c_call("prctl", PR_SET_DUMPABLE, 1)
                    world = make_world(Path(base))
                    if confined:
                        confine(world.own, [*needed, world.data], memory, MB)
                    try:
                        outcome = f"returned {action(world)!r}"
                    except Exception as error:
                        outcome = f"{type(error).__name__} {getattr(error, 'errno', '')}"
                    os.write(writer, outcome.strip().encode())
                finally:
                    os._exit(0)
            os.close(writer)
            with os.fdopen(reader) as pipe:
                outcome = pipe.read()
            os.waitpid(child, 0)
            return outcome

    return run


def share_memory(world):
    segment = c_call("shmget", 0, 4096, 0o600)
    c_call("shmctl", segment, 0, 0)


DENIED = {
    "read": lambda w: w.key.read_text(),
    "read through /proc": lambda w: Path(f"/proc/self/root{w.key}").read_text(),
    "list": lambda w: list(w.base.iterdir()),
    "create": lambda w: (w.base / "new").write_text("x"),
    "overwrite": lambda w: w.data.write_text("x"),
    "truncate": lambda w: os.truncate(w.data, 0),
    "truncate on reading": lambda w: os.open(w.data, os.O_RDONLY | os.O_TRUNC),
    "truncate with no access": lambda w: os.open(w.key, os.O_ACCMODE | os.O_TRUNC),
    "delete": lambda w: w.data.unlink(),
    "move in": lambda w: w.key.rename("mine"),
    "hard link": lambda w: os.link(w.key, "mine"),
    "symbolic link": lambda w: Path("mine").symlink_to(w.key),
    "named pipe": lambda w: os.mkfifo("mine"),
    "mode": lambda w: w.data.chmod(0o777),
    "mode by descriptor": lambda w: os.fchmod(os.open(w.data, os.O_RDONLY), 0o777),
    "owner": lambda w: os.chown(w.data, os.getuid(), -1),
    "times": lambda w: os.utime(w.data, (0, 0)),
    "connect": lambda w: socket.socket().connect(w.address),
    "udp socket": lambda w: socket.socket(type=socket.SOCK_DGRAM),
    "unix socket": lambda w: socket.socket(socket.AF_UNIX),
    "socket pair": lambda w: socket.socketpair(),
    "reconnect": lambda w: w.channel.connect(str(w.base / "mailbox")),
    "send elsewhere": lambda w: w.channel.sendto(b"x", str(w.base / "mailbox")),
    "message elsewhere": lambda w: w.channel.sendmsg([b"x"], [], 0, str(w.base / "mailbox")),
    "fork": lambda w: os.fork() or os._exit(0),
    "subprocess": lambda w: subprocess.run(["/bin/true"]),
    "leave the group": lambda w: os.setsid(),
    "signal": lambda w: os.kill(w.bystander, signal.SIGKILL),
    "signal by descriptor": lambda w: fcntl.fcntl(w.channel, fcntl.F_SETOWN, w.bystander),
    "signal by ioctl": lambda w: fcntl.ioctl(w.channel, 0x8901, struct.pack("i", w.bystander)),
    "process details": lambda w: Path(f"/proc/{w.bystander}/cmdline").read_bytes(),
    "limits": lambda w: resource.prlimit(w.bystander, resource.RLIMIT_CORE, (0, 0)),
    "priority": lambda w: os.setpriority(os.PRIO_PROCESS, w.bystander, 19),
    "affinity": lambda w: os.sched_setaffinity(w.bystander, range(os.cpu_count())),
    "outlive the parent": lambda w: c_call("prctl", PR_SET_PDEATHSIG, 0),
    "enable core dumps": lambda w: c_call("prctl", PR_SET_DUMPABLE, 1),
    "memory file": lambda w: c_call("memfd_create", b"x", 0),
    "shared pages": lambda w: mmap.mmap(-1, 4096),
    "reserve disk": lambda w: os.posix_fallocate(os.open("x", os.O_CREAT | os.O_RDWR), 0, 4096),
}
# Containers and hardened kernels refuse some of these to everyone.
DENIED_WHERE_OFFERED = {
    "attributes": lambda w: os.setxattr(w.data, "user.note", b"x"),
    "trace": lambda w: c_call("ptrace", 0x4206, w.bystander, 0, 0),
    "process descriptor": lambda w: os.pidfd_open(w.bystander),
    "io_uring": lambda w: c_call("syscall", 425, 1, ctypes.create_string_buffer(120)),
    "own keyring": lambda w: c_call("syscall", KEYCTL, 0, -2, 1),
    "System V memory": share_memory,
    "namespace": lambda w: c_call("unshare", 0x10000000),
}


@pytest.mark.parametrize("name", DENIED | DENIED_WHERE_OFFERED)
def test_denied_only_when_confined(name, attempt, landlock):
    action = (DENIED | DENIED_WHERE_OFFERED)[name]
    control = attempt(action, confined=False)
    if name in DENIED_WHERE_OFFERED and not control.startswith("returned"):
        pytest.skip(f"refused without confinement too: {control}")
    assert control.startswith("returned")
    assert attempt(action).startswith("PermissionError")


def test_no_other_program_replaces_the_process(attempt):
    def replace(world):
        os.execv("/bin/true", ["true"])

    assert attempt(replace, confined=False) == ""
    assert attempt(replace).startswith("PermissionError")


@pytest.mark.parametrize(
    ("action", "failure"),
    [
        (lambda w: len(bytes(256 * MB)), "MemoryError"),
        (lambda w: Path("big").write_bytes(bytes(2 * MB)), f"OSError {errno.EFBIG}"),
        (lambda w: [os.dup(0) for _ in range(300)], f"OSError {errno.EMFILE}"),
        (lambda w: resource.setrlimit(resource.RLIMIT_AS, (-1, -1)), "ValueError"),
    ],
)
def test_limits(action, failure, attempt):
    assert attempt(action, confined=False).startswith("returned")
    assert attempt(action) == failure


def test_threads_are_bounded(attempt):
    def start_many(world):
        threading.stack_size(MB)
        for _ in range(300):
            threading.Thread(target=threading.Event().wait).start()

    assert attempt(start_many, confined=False) == "returned None"
    assert attempt(start_many) == "RuntimeError"


def test_small_threads_are_counted_too(attempt, user):
    if user == 0:
        pytest.skip("the kernel does not count root's threads")

    def thread_limit(world):
        return resource.getrlimit(resource.RLIMIT_NPROC)[1]

    def start_past(world):
        threading.stack_size(MB // 8)
        for _ in range(bound + 100):
            threading.Thread(target=threading.Event().wait).start()

    bound = int(attempt(thread_limit).split()[1])
    assert bound > 0
    assert attempt(start_past, confined=False) == "returned None"
    assert attempt(start_past, memory=2**40) == "RuntimeError"


def test_capabilities_are_dropped(attempt, user):
    def has_none(world):
        return f"CapPrm:\t{0:016}" in Path("/proc/self/status").read_text()

    assert attempt(has_none, confined=False) == f"returned {user != 0}"
    assert attempt(has_none) == "returned True"


def test_core_dumps_are_off(attempt):
    def dumpable(world):
        # The kernel hands the /proc files of a process that may not be dumped to root.
        status = Path("/proc/self/status").stat()
        return status.st_uid != 0 or resource.getrlimit(resource.RLIMIT_CORE)[1] != 0

    if resource.getrlimit(resource.RLIMIT_CORE)[1] == 0:
        pytest.skip("core dumps are off already")
    assert attempt(dumpable, confined=False) == "returned True"
    assert attempt(dumpable) == "returned False"


def test_own_folder_threads_and_channel_work(attempt, landlock):
    def work(world):
        Path("a").mkdir()
        Path("a/empty").touch()
        shutil.copy(world.data, "a/one")
        shutil.copytree("a", "b")
        shutil.move("b/one", "two")
        shutil.rmtree("a")
        with tempfile.TemporaryDirectory(dir=".") as scratch:
            Path(scratch, "x").write_text("x")
        Path(os.devnull).write_text("x")
        thread = threading.Thread(target=world.channel.sendall, args=[Path("two").read_bytes()])
        thread.start()
        thread.join()
        os.kill(os.getpid(), 0)
        return world.peer.recv(9, socket.MSG_DONTWAIT), sorted(map(str, Path().rglob("*")))

    assert attempt(work, memory=256 * MB) == "returned (b'public', ['b', 'b/empty', 'two'])"


@pytest.mark.parametrize("confined", [False, True])
def test_dies_with_its_parent(confined, attempt):
    def orphan_survives(world):
        alive, ready = socket.socketpair()
        if (parent := os.fork()) == 0:
            go, started = os.pipe()
            if os.fork() == 0:
                alive.close()
                if confined:
                    confine(world.own, [], MB, MB)
                os.write(started, b"x")
                ready.sendall(ready.recv(1))
            else:
                os.close(started)
                os.read(go, 1)
            os._exit(0)
        ready.close()
        os.waitpid(parent, 0)
        try:
            alive.send(b"x")
            return bool(select.select([alive], [], [], 30)[0] and alive.recv(1))
        except ConnectionError:
            return False

    assert attempt(orphan_survives, confined=False) == f"returned {not confined}"


def test_refuses_beside_another_thread(attempt):
    def confine_late(world):
        threading.Thread(target=threading.Event().wait).start()
        confine(world.own, [], MB, MB)

    assert attempt(confine_late, confined=False) == "RuntimeError"


def test_imports_work_beside_a_hidden_folder(attempt):
    def install_then_import(world):
        package = world.base / "env/lib/site-packages/late_package"
        (package / "course").mkdir(parents=True)
        (package / "course/key").write_text("secret")
        (package / "__init__.py").touch()
        (package / "late.py").write_text("value = 7")
        (package / "shortcut").symlink_to("course")
        (world.base / "env/lib64").symlink_to("lib")
        alias = world.base / "env/lib64/site-packages"
        sys.prefix = str(world.base / "env")
        sys.path.insert(0, str(alias))
        # The whole environment lies in a hidden folder too, as in a course folder.
        hidden = [alias / "late_package/course", world.base]
        confine(world.own, readable_paths([], hidden), 64 * MB, MB)
        for path in (package / "course/key", package / "shortcut/key", world.key):
            with pytest.raises(PermissionError):
                path.read_text()
        return importlib.import_module("late_package.late").value

    assert attempt(install_then_import, confined=False) == "returned 7"


def covers(readable, path):
    return any(path.is_relative_to(root) for root in readable)


def test_home_script_folder_and_working_directory_stay_closed(tmp_path, monkeypatch):
    home, work, scripts, packages = (tmp_path / p for p in ("home", "work", "bin", "home/env/lib"))
    for folder in (home, work, scripts, packages):
        folder.mkdir(parents=True)
        (folder / "file").touch()
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.chdir(work)
    monkeypatch.setattr(sys, "argv", [str(scripts / "file")])
    monkeypatch.setattr(sys, "path", ["", *map(str, (tmp_path, home, work, scripts, packages))])
    assert [path for path in readable_paths([], []) if tmp_path in path.parents] == [packages]


TREE = ["a/a/a", "a/a/b", "a/b", "b/a", "c"]
PARTS = st.sets(st.sampled_from([*TREE, ".", "a", "a/a", "b", "absent"]), max_size=3)


@given(extra=PARTS, hidden=PARTS)
def test_readable_is_extra_without_what_is_hidden_in_it(tmp_path_factory, extra, hidden):
    base = tmp_path_factory.mktemp("tree")
    for name in TREE:
        (base / name).parent.mkdir(parents=True, exist_ok=True)
        (base / name).touch()
    extra, hidden = [base / name for name in extra], [base / name for name in hidden]
    readable = readable_paths(extra, hidden)
    for file in (base / name for name in TREE):
        nearest = next((path for path in [file, *file.parents] if path in [*extra, *hidden]), None)
        assert covers(readable, file) == (nearest in extra and nearest not in hidden)


def test_names_the_cause_where_unavailable(monkeypatch, tmp_path):
    def absent():
        raise OSError(errno.ENOSYS, "Function not implemented")

    monkeypatch.setattr(confinement, "_landlock_version", absent)
    assert "Landlock is unavailable (Function not implemented)" in why_unavailable()
    monkeypatch.setattr(platform, "system", lambda: "Windows")
    with pytest.raises(RuntimeError, match="needs Linux, and this system is Windows"):
        confine(tmp_path, [], MB, MB)


COURSEWORK = """
import numpy as np, pandas as pd, seaborn as sns, matplotlib.pyplot as plt
import statsmodels.formula.api as smf, tempfile, threadpoolctl
from sklearn.ensemble import RandomForestRegressor
from sklearn.linear_model import LassoCV
from sklearn.model_selection import cross_val_score
simulated = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 2)), columns=["x", "y"])
simulated.to_csv("rows.csv")
smf.ols("y ~ x", pd.read_csv("rows.csv")).fit().summary()
cross_val_score(LassoCV(), simulated[["x"]], simulated.y, cv=2, n_jobs=-1)
RandomForestRegressor(3, n_jobs=2).fit(simulated[["x"]], simulated.y)
assert threadpoolctl.threadpool_info()
pd.Timestamp("2020-01-01", tz="Europe/Paris")
tempfile.TemporaryFile().close()
sns.scatterplot(simulated, x="x", y="y").set_title("$R^2$")
plt.savefig("plot.png")
"""
WORKER = """
import os, sys, warnings
from pathlib import Path
import matplotlib.pyplot
from IPython.core.interactiveshell import InteractiveShell
from heldout_grader.sandbox.confinement import confine, readable_paths
confine(Path.cwd(), readable_paths([], []), 2**31, 2**24)
InteractiveShell.instance().run_cell(sys.argv[1]).raise_error()
"""


def test_coursework_runs_without_warnings(tmp_path):
    environment = {
        "PATH": os.defpath,
        "HOME": str(tmp_path),
        "MPLBACKEND": "Agg",
        "OMP_NUM_THREADS": "1",
        "JOBLIB_MULTIPROCESSING": "0",
    }
    command = [sys.executable, "-c", WORKER, COURSEWORK]
    run = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert (run.returncode, run.stdout, run.stderr) == (0, "", "")
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")
