"""What a worker may do on Linux: compute, and read the standard library and allowed packages.

Everything slow is prepared once in the helper; each forked worker only calls `enter`.
"""

import contextlib
import ctypes
import errno
import os
import resource
import signal
import socket
import struct
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

NOBODY = 65534

_ALLOWED_CALLS = """
    read readv pread64 write writev lseek getdents64 fstat newfstatat stat lstat statx access
    faccessat faccessat2 readlink readlinkat getcwd dup brk mmap munmap mremap mprotect madvise
    mbind futex rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall getrandom
    clock_gettime clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep
    pselect6 select pause sched_yield sched_getaffinity getpid getppid gettid getuid geteuid getgid
    getegid uname sysinfo exit exit_group
"""
_PR_SET_PDEATHSIG, _PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS = 1, 22, 38
_SECCOMP_MODE_FILTER = 2
_CAPABILITY_VERSION_3 = 0x20080522
_BPF_INSTRUCTION_BYTES = 8
_LANDLOCK_RESTRICT_SELF = 446  # on every architecture

_libc = ctypes.CDLL(None, use_errno=True)
_prctl, _capset, _syscall = _libc.prctl, _libc.capset, _libc.syscall
_prctl.argtypes = [ctypes.c_int, ctypes.c_ulong, ctypes.c_void_p, ctypes.c_ulong, ctypes.c_ulong]


class UnavailableError(Exception):
    """This machine cannot confine a worker; the message says why."""


class Confinement:
    def __init__(
        self, library: Sequence[str], packages: Sequence[Path], channel: int, use_landlock: bool
    ) -> None:
        # Each in a fork, because the libraries' imports would slow down every later one.
        program = output_of_fork(lambda: _system_call_filter(channel))
        self._filter = ctypes.create_string_buffer(program, len(program)) if program else None
        self._ruleset = None
        if use_landlock and self._filter:
            self._ruleset = _ruleset_from_fork(_readable(library, packages))
        if not self._ruleset and os.geteuid() != 0:
            missing = "Landlock (Linux 5.13 or later)" if self._filter else "libseccomp"
            raise UnavailableError(f"this machine has no {missing}")
        files = "landlock" if self._ruleset else "uid"
        self.name = f"{files}+seccomp" if self._filter else files

    def enter(self) -> None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
        _succeed(_prctl(_PR_SET_NO_NEW_PRIVS, 1, None, 0, 0))
        if self._ruleset:
            _succeed(_syscall(_LANDLOCK_RESTRICT_SELF, self._ruleset, 0))
            os.close(self._ruleset)
            _succeed(_capset(struct.pack("Ii", _CAPABILITY_VERSION_3, 0), bytes(24)))
        else:
            os.setgroups([])
            os.setgid(NOBODY)
            os.setuid(NOBODY)
            resource.setrlimit(resource.RLIMIT_NPROC, (1, 1))
        die_with_parent()  # only now: a change of user clears it
        if self._filter:
            length = len(self._filter) // _BPF_INSTRUCTION_BYTES
            program = struct.pack("HP", length, ctypes.addressof(self._filter))
            _succeed(_prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, program, 0, 0))


def die_with_parent() -> None:
    _succeed(_prctl(_PR_SET_PDEATHSIG, signal.SIGKILL, None, 0, 0))


def _succeed(returned: int) -> None:
    if returned != 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))


def output_of_fork(task: Callable[[], bytes]) -> bytes:
    """Run a task in a throwaway copy of this process. If it raises, the output is empty."""
    reading, writing = os.pipe()
    if (child := os.fork()) == 0:
        try:
            os.write(writing, task())
        finally:
            os._exit(0)
    os.close(writing)
    with os.fdopen(reading, "rb") as stream:
        output = stream.read()
    os.waitpid(child, 0)
    return output


def _system_call_filter(channel: int) -> bytes:
    """Compiled once, since libseccomp's own load() would compile it again in every worker."""
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    with contextlib.suppress(OSError):  # a tree is quicker to attach; old libraries lack it
        rules.set_attr(seccomp.Attr.CTL_OPTIMIZE, 2)
    for name in _ALLOWED_CALLS.split():
        rules.add_rule(seccomp.ALLOW, name)
    changes_a_file = os.O_ACCMODE | os.O_CREAT | os.O_TRUNC
    for name, flags in (("open", 1), ("openat", 2)):
        rules.add_rule(
            seccomp.ALLOW, name, seccomp.Arg(flags, seccomp.MASKED_EQ, changes_a_file, 0)
        )
    # Code that closes every descriptor is still marked.
    rules.add_rule(seccomp.ALLOW, "close", seccomp.Arg(0, seccomp.NE, channel))
    # Reported as done, since libc aborts if it fails. Old libraries lack it.
    with contextlib.suppress(OSError):
        rules.add_rule(seccomp.ERRNO(0), "close_range")
    rules.add_rule(seccomp.ALLOW, "dup2", seccomp.Arg(1, seccomp.NE, channel))
    # The flag commands only: F_SETOWN would let a worker signal another process.
    rules.add_rule(seccomp.ALLOW, "fcntl", seccomp.Arg(1, seccomp.LE, 3))
    with os.fdopen(os.memfd_create("filter"), "w+b") as compiled:
        rules.export_bpf(compiled)
        compiled.seek(0)
        return compiled.read()


def _ruleset_from_fork(paths: Iterator[Path]) -> int | None:
    """The descriptor of a Landlock ruleset that lets these be read; None without Landlock."""
    ours, theirs = socket.socketpair()
    with ours:
        with theirs:
            output_of_fork(lambda: _send_ruleset(paths, theirs))
        return next(iter(socket.recv_fds(ours, 1, 1)[1]), None)


def _send_ruleset(paths: Iterator[Path], channel: socket.socket) -> bytes:
    import landlockpy

    ruleset = landlockpy.Ruleset(scoped=landlockpy.Scope.SIGNAL)
    read_file = landlockpy.AccessFS.READ_FILE
    read_folder = read_file | landlockpy.AccessFS.READ_DIR
    for path in paths:
        with contextlib.suppress(FileNotFoundError):
            ruleset.allow_path(path, read_folder if path.is_dir() else read_file)
    socket.send_fds(channel, [b"."], [ruleset.fileno()])
    return b""


def _readable(library: Sequence[str], packages: Sequence[Path]) -> Iterator[Path]:
    # Entry by entry, because site-packages, and the solutions in it, can lie inside the library.
    for folder in map(Path, library):
        if folder.is_dir():
            yield from (entry for entry in folder.iterdir() if not entry.name.endswith("-packages"))
    for package in packages:
        yield from (package, package.with_name(f"{package.name}.libs"))
    yield Path("/etc/ld.so.cache")
    maps = Path("/proc/self/maps").read_text().splitlines()
    system = {Path(line.split(maxsplit=5)[-1]).parent for line in maps if "/libc." in line}
    for folder in {*system, Path(sys.base_prefix, "lib")}:
        holds_python = any(folder.glob("python3*"))
        yield from folder.glob("*.so*") if holds_python else [folder]
