"""Confine a process that is about to run student code. See docs/sandbox.md."""

import contextlib
import ctypes
import errno
import functools
import os
import platform
import signal
import struct
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from heldout_grader.sandbox.system_calls import ARCHITECTURES, build_filter

if sys.platform == "linux":
    import pwd
    import resource

# As the last part of a readable path: its parent may be listed, but this opens no file in it.
NAMES_ONLY = "<names only>"
MAX_OPEN_FILES = 256
SPARE_THREADS = 256

# fmt: off
_INSTALLATION_PARTS = ("lib", "lib64", "share/fonts", "share/locale", "share/zoneinfo", "fonts")
_SYSTEM_PREFIXES = ("/", "/usr", "/usr/local")
_SYSTEM_PATHS = (
    "/dev/null", "/dev/zero", "/dev/random", "/dev/urandom",
    "/etc/fonts", "/etc/ld.so.cache", "/etc/localtime", "/etc/timezone", "/etc/mime.types",
    "/etc/os-release", "/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu",
    "/sys/fs/cgroup/cpu.max", "/sys/fs/cgroup/cpu/cpu.cfs_quota_us",
    "/sys/fs/cgroup/cpu/cpu.cfs_period_us",
)
# fmt: on
_OWN_PROC_FILES = ("maps", "stat", "statm", "status")

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _RULE_PATH_BENEATH = 1
_WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE_DIR, _REMOVE_FILE = (1 << n for n in range(1, 6))
_MAKE_DIR, _MAKE_FILE, _MOVE, _TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14
_FILE_RIGHTS = _READ_FILE | _WRITE_FILE | _TRUNCATE
_FOLDER_RIGHTS = _READ_DIR | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_FILE | _MOVE

_PR_SET_PDEATHSIG, _PR_SET_DUMPABLE, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 4, 22, 38
_SECCOMP_MODE_FILTER = 2
_CAPABILITY_VERSION_3 = 0x20080522


def why_unavailable() -> str | None:
    """Why this machine cannot confine a process, or None if it can."""
    if platform.system() != "Linux":
        return f"confinement needs Linux, and this system is {platform.system()}"
    if platform.machine() not in ARCHITECTURES or sys.maxsize < 2**32:
        return f"confinement needs a 64-bit Python on {' or '.join(ARCHITECTURES)}"
    if not Path("/proc/self/status").exists():
        return "confinement needs /proc, which is not mounted"
    try:
        _landlock_version()
    except OSError as error:
        return (
            f"Landlock is unavailable ({error.strerror}): it needs Linux 5.13 or newer, "
            "enabled in the kernel and permitted by any container"
        )
    try:
        _call("prctl", _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, 0)
    except OSError as error:
        # A kernel that has filters gets as far as objecting to the null pointer.
        if error.errno != errno.EFAULT:
            return f"seccomp filters are unavailable ({error.strerror})"
    return None


def readable_paths(extra: Iterable[Path], hidden: Iterable[Path]) -> list[Path]:
    """What this interpreter needs, plus `extra`, minus `hidden`, as `confine` takes it.

    The interpreter's own folders and `extra` stay readable inside a hidden one, such as a course
    folder that holds the virtual environment or the data.
    """
    secret = _resolved(hidden)
    personal = _resolved([Path.home(), Path.cwd()])
    # A scrubbed environment no longer names the real home. Container users may have none.
    with contextlib.suppress(KeyError):
        personal |= _resolved([pwd.getpwuid(os.getuid()).pw_dir])
    # Python puts the script's folder or the working directory on sys.path unasked.
    imports = {
        folder
        for folder in _resolved(sys.path) - _resolved([Path(sys.argv[0]).resolve().parent])
        if not any(path.is_relative_to(folder) for path in personal)
    }
    prefixes = (sys.prefix, sys.base_prefix, *_SYSTEM_PREFIXES)
    installed = _resolved(Path(prefix, part) for prefix in prefixes for part in _INSTALLATION_PARTS)

    closed = secret | personal
    readable: set[Path] = set()
    for root in imports | installed | _resolved(_SYSTEM_PATHS) | _resolved(extra):
        readable.update(_around(root, closed))
    # An import lists the folder before it opens a file.
    listed = {folder / NAMES_ONLY for folder in imports - readable - closed}
    return sorted(path for path in readable | listed if readable.isdisjoint(path.parents))


def _resolved(paths: Iterable[Path | str]) -> set[Path]:
    return {Path(path).resolve() for path in paths}


def _around(root: Path, closed: set[Path]) -> Iterator[Path]:
    """Cover `root` without the closed paths in it. Landlock can grant, but not take away."""
    # A link is judged by where it leads, so it needs no rule and must not get one.
    if root in closed or not os.access(root, os.R_OK) or root.is_symlink():
        return
    if root.is_dir() and any(path.is_relative_to(root) for path in closed):
        for child in root.iterdir():
            yield from _around(child, closed)
    else:
        yield root


def confine(folder: Path, readable: Sequence[Path], memory_bytes: int, file_bytes: int) -> None:
    """Confine this process for good. If this raises, it must exit without running any work.

    Open descriptors stay usable, so close them first. The process is killed when the thread
    that forked it ends.
    """
    if cause := why_unavailable():
        raise RuntimeError(cause)
    if len(list(Path("/proc/self/task").iterdir())) > 1:
        raise RuntimeError("cannot confine a process that has other threads: they would stay free")
    parent = os.getppid()
    folder = folder.resolve(strict=True)
    version = _landlock_version()

    _call("prctl", _PR_SET_NO_NEW_PRIVS, 1)
    _limit_resources(memory_bytes, file_bytes)
    _restrict_files(folder, readable, version)
    _call("capset", struct.pack("Ii", _CAPABILITY_VERSION_3, 0), bytes(24))
    # Unlike the limit on core files, this also holds where a crash reporter collects them.
    _call("prctl", _PR_SET_DUMPABLE, 0)
    _call("prctl", _PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:
        raise RuntimeError("the parent process has ended")
    _restrict_system_calls(version)
    os.chmod = _ignored_inside(folder, os.chmod)
    os.utime = _ignored_inside(folder, os.utime)


def _call(function: str, *arguments: int | bytes) -> int:
    """Call the C library. prctl requires that its unused arguments be zero."""
    words = [ctypes.c_long(value) if isinstance(value, int) else value for value in arguments]
    result: int = getattr(_libc(), function)(*words, *[None] * (5 - len(words)))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


@functools.cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def _landlock_version() -> int:
    return _call("syscall", _CREATE_RULESET, 0, 0, _ASK_VERSION)


def _limit_resources(memory_bytes: int, file_bytes: int) -> None:
    mapped_pages = int(Path("/proc/self/statm").read_text().split()[0])
    # The kernel counts all of a user's threads together. The machine's total is quick to read.
    threads = int(Path("/proc/loadavg").read_text().split()[3].partition("/")[2])
    for kind, limit in {
        resource.RLIMIT_AS: mapped_pages * resource.getpagesize() + memory_bytes,
        resource.RLIMIT_FSIZE: file_bytes,
        resource.RLIMIT_NOFILE: MAX_OPEN_FILES,
        resource.RLIMIT_NPROC: threads + SPARE_THREADS,
        resource.RLIMIT_CORE: 0,
    }.items():
        ceiling = resource.getrlimit(kind)[1]
        lowest = limit if ceiling == resource.RLIM_INFINITY else min(limit, ceiling)
        resource.setrlimit(kind, (lowest, lowest))
    # A write past the limit then raises instead of ending the process.
    signal.signal(signal.SIGXFSZ, signal.SIG_IGN)


def _restrict_files(folder: Path, readable: Sequence[Path], version: int) -> None:
    # Version 1 has 13 rights, 2 adds moving and 3 truncation. Seccomp covers the later ones.
    known_rights = (1 << (12 + min(version, 3))) - 1
    ruleset = _call("syscall", _CREATE_RULESET, struct.pack("Q", known_rights), 8, 0)

    def grant(path: Path, rights: int) -> int:
        descriptor = os.open(path, os.O_PATH | os.O_NOFOLLOW)
        rights &= known_rights if path.is_dir() else known_rights & _FILE_RIGHTS
        rule = struct.pack("=Qi", rights, descriptor)
        _call("syscall", _ADD_RULE, ruleset, _RULE_PATH_BENEATH, rule, 0)
        return descriptor

    os.close(grant(folder, _FILE_RIGHTS | _FOLDER_RIGHTS))
    os.close(grant(Path(os.devnull), _FILE_RIGHTS))
    for path in readable:
        try:
            if path.name == NAMES_ONLY:
                os.close(grant(path.parent, _READ_DIR))
            else:
                os.close(grant(path, _READ_FILE | _READ_DIR))
        except (FileNotFoundError, PermissionError):
            continue  # Gone or closed since it was listed, so there is nothing to grant.
    for name in _OWN_PROC_FILES:
        # Left open: /proc forgets a file that nothing holds, and its rule with it.
        grant(Path("/proc/self", name), _READ_FILE)
    _call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _restrict_system_calls(landlock_version: int) -> None:
    program = build_filter(platform.machine(), os.getpid(), landlock_version >= 3)
    instructions = ctypes.create_string_buffer(b"".join(program))
    header = struct.pack("HP", len(program), ctypes.addressof(instructions))
    _call("prctl", _PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, header)


def _ignored_inside(folder: Path, change: Callable[..., None]) -> Callable[..., None]:
    """Make `change` do nothing to files in `folder`, so that shutil can copy them.

    Landlock does not cover modes and times and seccomp cannot see paths, so the kernel refuses
    every such change. This is a convenience: no guard depends on it.
    """

    @functools.wraps(change)
    def change_unless_inside(path: Any, *arguments: Any, **options: Any) -> None:
        if isinstance(path, int) or not Path(os.fsdecode(path)).resolve(True).is_relative_to(
            folder
        ):
            change(path, *arguments, **options)

    return change_unless_inside
