"""The clean process that workers are forked from. It never sees a solution or a case.

Where nothing can be confined, the same program is started afresh as each worker.
"""

import contextlib
import gc
import os
import signal
import socket
import sys
import time
import warnings
from collections.abc import Mapping, Sequence
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path
from typing import Any, NoReturn

import msgspec

from grader.runner import wire, worker

if sys.platform != "win32":
    import resource

CHANNEL = 250  # a worker's one descriptor, away from the numbers that stray code writes to
_LIBRARIES_MB = 1024  # address space for the code of libraries that are yet to be imported
_EXIT_GRACE_SECONDS = 1.0
_NO_OBJECTION = "confined"


class _AllowedPackages:
    """Finds the course's packages once `sys.path` holds the standard library alone."""

    def __init__(self, names: Sequence[str]) -> None:
        # A course that does not list numpy may still pass arrays, and then it is imported ahead.
        self.allowed = set(names)
        found = {name: PathFinder.find_spec(name) for name in {*names, "numpy"}}
        self.specs = {name: spec for name, spec in found.items() if spec and spec.origin}
        files = {name: Path(str(spec.origin)) for name, spec in self.specs.items()}
        self.files = [file for name, file in files.items() if name in names]
        self.roots = [file.parent if file.stem == "__init__" else file for file in files.values()]

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return self.specs.get(name) if name in self.allowed else None

    def preload(self, names: Sequence[str]) -> bool:
        """Returns whether any was new."""
        self.allowed.update(names)
        new = [name for name in names if name not in sys.modules]
        for name in new:
            with contextlib.suppress(ImportError):
                __import__(name)
            gc.freeze()
        return bool(new)


class _Helper:
    def __init__(self, settings: Mapping[str, Any], standard_path: list[str]) -> None:
        self.settings = settings
        self.packages = _AllowedPackages(settings["modules"])
        self.workers: set[int] = set()
        self.limits: dict[int, int] = {}
        if sys.platform == "linux":
            from grader.runner import confinement

            self.linux = confinement
        self.standard_path = standard_path

    def forget_the_kit(self) -> None:
        """Leave importable only what a student may import, whatever else is installed."""
        sys.path[:] = self.standard_path
        sys.meta_path.append(self.packages)
        kept = {*sys.stdlib_module_names, "__main__"}
        for name in list(sys.modules):
            if name.partition(".")[0] not in kept:
                del sys.modules[name]
        # A confined worker cannot list these folders, so it must inherit the listings.
        PathFinder.find_spec("no such module")
        warnings.simplefilter("ignore")

    def resource_limits(self) -> dict[int, int]:
        if sys.platform == "win32":
            return {}
        limits = {resource.RLIMIT_CPU: self.settings["seconds"], resource.RLIMIT_CORE: 0}
        if sys.platform == "linux":  # on top of what Python and the packages already take
            pages = Path("/proc/self/statm").read_bytes().split()
            mapped, data = (int(pages[at]) * resource.getpagesize() for at in (0, 5))
            allowed = self.settings["memory_mb"] << 20
            limits[resource.RLIMIT_DATA] = data + allowed
            limits[resource.RLIMIT_AS] = mapped + allowed + (_LIBRARIES_MB << 20)
        return limits

    def preload(self, names: Sequence[str]) -> None:
        if self.packages.preload(names) or not self.limits:  # a helper grows only by importing
            self.limits = self.resource_limits()

    def be_unconfined_worker(self) -> NoReturn:
        self.forget_the_kit()
        if sys.platform == "linux":
            self.linux.die_with_parent()
        requests, replies = os.dup(0), os.dup(1)
        nowhere = os.open(os.devnull, os.O_RDWR)
        for standard in range(3):
            os.dup2(nowhere, standard)
        self.preload(self.settings["preload"])
        _set_limits(self.limits)
        os.write(replies, b"\n")  # ready
        worker.serve(requests, replies, self.settings["packages"])

    def be_helper(self, control: socket.socket) -> None:
        try:
            self.confinement = self.linux.Confinement(
                self.standard_path,
                [*self.packages.roots, *map(Path, self.settings["readable"])],
                CHANNEL,
                self.settings["landlock"],
            )
            self.forget_the_kit()
            self.prove_confinement()
        except (self.linux.UnavailableError, OSError) as error:
            control.send(msgspec.json.encode(("", str(error))))
            # To leave with requests unread would lose the reply.
            while control.recv(wire.CONTROL_BYTES):
                pass
            return
        control.send(msgspec.json.encode((self.confinement.name, "")))
        self.serve(control)

    def prove_confinement(self) -> None:
        """Try it once, so that a worker that can read too much, or too little, marks nobody."""
        verdict = self.linux.output_of_fork(lambda: os.fsencode(self.objection() or _NO_OBJECTION))
        if (objection := os.fsdecode(verdict)) != _NO_OBJECTION:
            raise self.linux.UnavailableError(
                objection or "the system refused to confine a process"
            )

    def objection(self) -> str:
        self.confinement.enter()
        for needed in (Path(warnings.__file__), *self.packages.files):
            if not _can_open(needed):
                return f"a confined worker cannot read {needed}; install Python where any user can"
        by_uid = self.confinement.name.startswith("uid")
        for private in self.settings["private"]:
            # File modes can let a user into a folder that it may not list.
            if _can_open(private) or (by_uid and _can_open(f"{private}/.", os.O_PATH)):
                return f"a confined worker could read {private}; run: chmod o-rwx '{private}'"
        return ""

    def serve(self, control: socket.socket) -> None:
        gc.freeze()  # a worker's collector then leaves the shared pages alone
        gc.set_threshold(20_000)
        with contextlib.suppress(ConnectionError):
            while (received := socket.recv_fds(control, wire.CONTROL_BYTES, 1))[0]:
                match msgspec.json.decode(received[0]), received[1]:
                    case ("preload", names), _:
                        self.preload(names)
                    case ("fork", names), [channel]:
                        self.preload(names)
                        control.send(msgspec.json.encode(self.fork_worker(control, channel)))
                    case ("branch", cores), [channel]:
                        control = self.branch(control, channel, cores)
                    case ("status", pid), _:
                        control.send(msgspec.json.encode(self.exit_code(pid)))
                    case ("end", pid), _:
                        self.end(pid)
        for pid in list(self.workers):
            self.end(pid)
        with contextlib.suppress(ChildProcessError):
            while True:
                os.wait()

    def fork_worker(self, control: socket.socket, channel: int) -> int:
        if (pid := os.fork()) == 0:
            self.be_worker(control, channel)
        os.close(channel)
        self.workers.add(pid)
        return pid

    def be_worker(self, control: socket.socket, channel: int) -> NoReturn:
        try:
            control.close()
            os.dup2(channel, CHANNEL)
            os.close(channel)
            _set_limits(self.limits)
            self.confinement.enter()
        except BaseException:
            os.kill(os.getpid(), signal.SIGKILL)  # the one death that is never a student's doing
        worker.serve(CHANNEL, CHANNEL, self.settings["packages"])

    def branch(self, control: socket.socket, channel: int, cores: list[int]) -> socket.socket:
        """Fork a second helper for another marking process. Each returns its own socket."""
        if os.fork():
            os.close(channel)
            return control
        control.close()
        self.workers.clear()
        os.sched_setaffinity(0, cores)
        return socket.socket(fileno=channel)

    def exit_code(self, pid: int) -> int | None:
        deadline = time.monotonic() + _EXIT_GRACE_SECONDS
        while time.monotonic() < deadline:
            ended, status = os.waitpid(pid, os.WNOHANG)
            if ended:
                self.workers.remove(pid)
                return os.waitstatus_to_exitcode(status)
            time.sleep(0.001)
        return None

    def end(self, pid: int) -> None:
        if pid in self.workers:
            self.workers.remove(pid)
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)


def _set_limits(limits: Mapping[int, int]) -> None:
    for kind, limit in limits.items():
        with contextlib.suppress(ValueError):  # a lower limit is already in force
            resource.setrlimit(kind, (limit, limit))


def _can_open(path: str | Path, flags: int = os.O_RDONLY) -> bool:
    try:
        os.close(os.open(path, flags))
    except OSError:
        return False
    return True


def main(settings: Mapping[str, Any], standard_path: list[str]) -> NoReturn:
    helper = _Helper(settings, standard_path)
    if settings["control"] is None:
        helper.be_unconfined_worker()
    helper.be_helper(socket.socket(fileno=settings["control"]))
    os._exit(0)
