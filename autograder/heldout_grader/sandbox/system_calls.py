"""The seccomp filter: the system calls that student code may make. All others fail."""

import errno
import struct
from collections.abc import Iterable

# The kernel's AUDIT_ARCH value for each processor, in the order of the numbers below.
ARCHITECTURES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}

# fmt: off
_HARMLESS: dict[str, tuple[int, int | None]] = {
    # Descriptors that are already open
    "read": (0, 63), "write": (1, 64), "readv": (19, 65), "writev": (20, 66), "pread64": (17, 67),
    "pwrite64": (18, 68), "preadv": (295, 69), "pwritev": (296, 70), "lseek": (8, 62),
    "close": (3, 57), "close_range": (436, 436), "dup": (32, 23), "dup2": (33, None),
    "dup3": (292, 24), "pipe": (22, None), "pipe2": (293, 59), "sendfile": (40, 71),
    "fsync": (74, 82), "fdatasync": (75, 83), "ftruncate": (77, 46), "flock": (73, 32),
    "fadvise64": (221, 223),
    # Paths: Landlock decides which may change
    "stat": (4, None), "fstat": (5, 80), "lstat": (6, None), "newfstatat": (262, 79),
    "statx": (332, 291), "statfs": (137, 43), "fstatfs": (138, 44), "access": (21, None),
    "faccessat": (269, 48), "faccessat2": (439, 439), "readlink": (89, None),
    "readlinkat": (267, 78), "getdents64": (217, 61), "getcwd": (79, 17), "chdir": (80, 49),
    "fchdir": (81, 50), "umask": (95, 166), "mkdir": (83, None), "mkdirat": (258, 34),
    "rmdir": (84, None), "unlink": (87, None), "unlinkat": (263, 35), "rename": (82, None),
    "renameat": (264, 38), "renameat2": (316, 276),
    # Memory
    "brk": (12, 214), "munmap": (11, 215), "mremap": (25, 216), "mprotect": (10, 226),
    "madvise": (28, 233), "msync": (26, 227), "membarrier": (324, 283),
    # Threads
    "futex": (202, 98), "set_robust_list": (273, 99), "set_tid_address": (218, 96),
    "rseq": (334, 293), "sched_yield": (24, 124), "sched_getaffinity": (204, 123),
    "exit": (60, 93), "exit_group": (231, 94), "wait4": (61, 260),
    # The process's own signals
    "rt_sigaction": (13, 134), "rt_sigprocmask": (14, 135), "rt_sigreturn": (15, 139),
    "rt_sigpending": (127, 136), "rt_sigsuspend": (130, 133), "rt_sigtimedwait": (128, 137),
    "sigaltstack": (131, 132), "restart_syscall": (219, 128), "pause": (34, None),
    "alarm": (37, None), "getitimer": (36, 102), "setitimer": (38, 103),
    # Waiting
    "poll": (7, None), "ppoll": (271, 73), "select": (23, None), "pselect6": (270, 72),
    "epoll_create1": (291, 20), "epoll_ctl": (233, 21), "epoll_wait": (232, None),
    "epoll_pwait": (281, 22), "nanosleep": (35, 101), "clock_nanosleep": (230, 115),
    # Clocks and facts about itself
    "clock_gettime": (228, 113), "clock_getres": (229, 114), "gettimeofday": (96, 169),
    "time": (201, None), "times": (100, 153), "getrusage": (98, 165), "getrlimit": (97, 163),
    "getrandom": (318, 278), "getcpu": (309, 168), "uname": (63, 160), "sysinfo": (99, 179),
    "getpid": (39, 172), "getppid": (110, 173), "gettid": (186, 178), "getpgrp": (111, None),
    "getuid": (102, 174), "geteuid": (107, 175), "getgid": (104, 176), "getegid": (108, 177),
    "getgroups": (115, 158), "capget": (125, 90),
    # The socket that it inherited
    "recvfrom": (45, 207), "shutdown": (48, 210), "getsockname": (51, 204),
    "getpeername": (52, 205), "getsockopt": (55, 209),
}
_SPECIAL: dict[str, tuple[int, int | None]] = {
    "open": (2, None), "openat": (257, 56), "truncate": (76, 45), "mmap": (9, 222),
    "clone": (56, 220), "clone3": (435, 435), "kill": (62, 129), "tgkill": (234, 131),
    "prlimit64": (302, 261), "prctl": (157, 167), "fcntl": (72, 25), "ioctl": (16, 29),
    "sendto": (44, 206), "listxattr": (194, 11), "llistxattr": (195, 12), "flistxattr": (196, 13),
}
# fmt: on
_NEWEST_KNOWN_CALL = 450

# Both processors share these values. The os module has others, or none, on other systems.
_O_ACCMODE, _O_WRONLY, _O_RDWR, _O_TRUNC = 0o3, 0o1, 0o2, 0o1000
_MAP_SHARED_ANONYMOUS = 0x21
_CLONE_THREAD, _CLONE_NEW_NAMESPACES = 0x10000, 0x7E020000
_PR_SET_NAME, _PR_GET_NAME = 15, 16
# F_DUPFD to F_SETLKW, and F_DUPFD_CLOEXEC. F_SETOWN would aim signals at another process.
_FCNTL_COMMANDS = (*range(8), 1030)
# TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIONCLEX and FIOCLEX.
_IOCTL_REQUESTS = (0x5401, 0x5413, 0x541B, 0x5421, 0x5450, 0x5451)

_LOAD, _AND, _JUMP_IF_EQUAL, _JUMP_IF_ABOVE, _RETURN = 0x20, 0x54, 0x15, 0x25, 0x06
_NUMBER_OFFSET, _ARCHITECTURE_OFFSET, _ARGUMENTS_OFFSET = 0, 4, 16

Program = list[bytes]


def _instruction(code: int, value: int, skip_if_true: int = 0, skip_if_false: int = 0) -> Program:
    return [struct.pack("HBBI", code, skip_if_true, skip_if_false, value)]


def _fail(error: int) -> Program:
    return _instruction(_RETURN, 0x00050000 | error)


_ALLOW = _instruction(_RETURN, 0x7FFF0000)
_DENY = _fail(errno.EPERM)


def _if_equal(value: int, then: Program) -> Program:
    return _instruction(_JUMP_IF_EQUAL, value, skip_if_false=len(then)) + then


def _if_argument(
    index: int,
    values: Iterable[int],
    then: Program = _ALLOW,
    otherwise: Program = _DENY,
    mask: int = 0xFFFFFFFF,
) -> Program:
    """Branch on an argument's low 32 bits, which hold all that matters of those tested here."""
    program = _instruction(_LOAD, _ARGUMENTS_OFFSET + 8 * index) + _instruction(_AND, mask)
    for value in values:
        program += _if_equal(value, then)
    return program + otherwise


def _special_rules(pid: int, landlock_guards_truncation: bool) -> dict[str, Program]:
    # Before its third version, Landlock lets a file be emptied that is not opened for writing.
    open_modes = (0, _O_WRONLY, _O_RDWR, _O_WRONLY | _O_TRUNC, _O_RDWR | _O_TRUNC)
    # shutil copies a file without its attributes on this error alone.
    no_attributes = _fail(errno.EOPNOTSUPP)
    return {
        "open": _if_argument(1, open_modes, mask=_O_ACCMODE | _O_TRUNC),
        "openat": _if_argument(2, open_modes, mask=_O_ACCMODE | _O_TRUNC),
        "truncate": _ALLOW if landlock_guards_truncation else _DENY,
        # Shared pages outlive their mapping, so they would escape the memory limit.
        "mmap": _if_argument(
            3, [_MAP_SHARED_ANONYMOUS], then=_DENY, otherwise=_ALLOW, mask=_MAP_SHARED_ANONYMOUS
        ),
        "clone": _if_argument(0, [_CLONE_THREAD], mask=_CLONE_THREAD | _CLONE_NEW_NAMESPACES),
        # A filter cannot see this call's flags. On this error the C library uses clone.
        "clone3": _fail(errno.ENOSYS),
        "kill": _if_argument(0, [pid]),
        "tgkill": _if_argument(0, [pid]),
        "prlimit64": _if_argument(0, [0, pid]),
        "prctl": _if_argument(0, [_PR_SET_NAME, _PR_GET_NAME]),
        "fcntl": _if_argument(1, _FCNTL_COMMANDS),
        "ioctl": _if_argument(1, _IOCTL_REQUESTS),
        # An address of length 0: only to the peer that the socket already has.
        "sendto": _if_argument(5, [0]),
        "listxattr": no_attributes,
        "llistxattr": no_attributes,
        "flistxattr": no_attributes,
    }


def build_filter(machine: str, pid: int, landlock_guards_truncation: bool) -> Program:
    """The filter for process `pid`, as classic BPF instructions."""
    column = list(ARCHITECTURES).index(machine)
    rules = _special_rules(pid, landlock_guards_truncation) | dict.fromkeys(_HARMLESS, _ALLOW)
    # The same numbers mean other calls in a processor's 32-bit mode.
    program = _instruction(_LOAD, _ARCHITECTURE_OFFSET)
    program += _instruction(_JUMP_IF_EQUAL, ARCHITECTURES[machine], skip_if_true=1) + _DENY
    program += _instruction(_LOAD, _NUMBER_OFFSET)
    for name, numbers in (_SPECIAL | _HARMLESS).items():
        if (number := numbers[column]) is not None:
            program += _if_equal(number, rules[name])
    # Newer calls look absent, so that libraries fall back on older ones.
    program += _instruction(_JUMP_IF_ABOVE, _NEWEST_KNOWN_CALL, skip_if_false=1)
    return program + _fail(errno.ENOSYS) + _DENY
