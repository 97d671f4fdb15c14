"""The Linux back end: confined workers, forked from a helper that never sees the course."""

import contextlib
import functools
import os
import socket
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from grader.core.errors import SandboxError
from grader.runner import wire
from grader.runner.interpreter import Interpreter
from grader.runner.process import CHUNK_BYTES, TICK_SECONDS, Process, unless_killed
from grader.runner.protocol import Program, Sources
from grader.runner.supervisor import SupervisedProgram

_STOPPED = "the sandbox's helper process was stopped"


class LinuxRunner:
    """A large process is slow to fork, so the course's packages are loaded in a second helper.

    That heavy one serves only the code that mentions them.
    """

    def __init__(self, interpreter: Interpreter, private: Sequence[Path], landlock: bool) -> None:
        self._interpreter = interpreter
        self._role = {"private": [str(path.resolve()) for path in private], "landlock": landlock}
        self.isolation = ""
        self._start_helper()

    def _start_helper(self) -> None:
        ours, theirs = _control_pair()
        self._helpers = {"light": ours}
        with theirs:
            self._process: subprocess.Popen[bytes] | None = self._interpreter.start(
                self._role | {"control": theirs.fileno()},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
            )

    def wait_until_tried(self) -> str:
        """Returns why this machine cannot confine a worker; empty if it can."""
        self.isolation, objection = self._helpers["light"].receive()
        return str(objection)

    def preload(self, imports: Sequence[str]) -> None:
        with contextlib.suppress(SandboxError):
            self._helper_for(imports).tell("preload", imports)

    def open(self, sources: Sources) -> Program:
        launch = functools.partial(self._fork, sources)
        return SupervisedProgram(launch, self._interpreter.limits, sources)

    def _fork(self, sources: Sources) -> Process:
        imports = self._interpreter.slow_imports(sources)
        helper = self._helper_for(imports)
        ours, theirs = socket.socketpair()
        with theirs:
            return _ForkedProcess(helper.ask("fork", imports, handing=theirs), ours, helper)

    def _helper_for(self, imports: Sequence[str]) -> "_Control":
        kind = "light" if sys.stdlib_module_names.issuperset(imports) else "heavy"
        if kind not in self._helpers:
            self._helpers[kind] = self._helpers["light"].branch()
        return self._helpers[kind]

    def after_fork(self) -> None:
        """Give a forked copy of the grader helpers of its own."""
        own = {kind: helper.branch() for kind, helper in self._helpers.items()}
        self._process = None
        self.close()
        self._helpers = own

    def restart(self) -> None:
        """Replace helpers that may have been killed. Isolation never weakens on the way."""
        self.close()
        self._start_helper()
        if self._helpers["light"].receive()[0] != self.isolation:
            raise SandboxError("the sandbox could not be started again")

    def close(self) -> None:
        for helper in self._helpers.values():
            helper.close()
        if self._process:
            self._process.wait()


class _Control:
    """The connection to a helper, which ends with its workers when this is closed."""

    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection

    def tell(self, *request: object, handing: socket.socket | None = None) -> None:
        try:
            descriptors = [handing.fileno()] if handing else []
            socket.send_fds(self._connection, [msgspec.json.encode(request)], descriptors)
        except OSError:
            raise SandboxError(_STOPPED) from None

    def receive(self) -> Any:
        try:
            return msgspec.json.decode(self._connection.recv(wire.CONTROL_BYTES))
        except (OSError, msgspec.DecodeError):
            raise SandboxError(_STOPPED) from None

    def ask(self, *request: object, handing: socket.socket | None = None) -> Any:
        self.tell(*request, handing=handing)
        return self.receive()

    def branch(self) -> "_Control":
        """A copy of the helper, on the caller's cores. If the helper is dead, so is the copy."""
        ours, theirs = _control_pair()
        with theirs, contextlib.suppress(SandboxError):
            self.tell("branch", os.sched_getaffinity(0), handing=theirs)
        return ours

    def close(self) -> None:
        self._connection.close()


def _control_pair() -> tuple[_Control, socket.socket]:
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    return _Control(ours), theirs


class _ForkedProcess(Process):
    def __init__(self, pid: int, channel: socket.socket, helper: _Control) -> None:
        super().__init__(pid)
        self._channel, self._helper = channel, helper
        self._unsent = memoryview(b"")
        channel.settimeout(TICK_SECONDS)

    def send(self, data: bytes) -> None:
        self._unsent = memoryview(data)

    def receive(self) -> bytes | None:
        try:
            while self._unsent:  # here, so that a worker that stops reading is on the clock too
                self._unsent = self._unsent[self._channel.send(self._unsent) :]
            return self._channel.recv(CHUNK_BYTES)
        except TimeoutError:
            return None
        except ConnectionError:
            return b""

    def exit_code(self) -> int | None:
        return unless_killed(self._helper.ask("status", self.pid))

    def end(self) -> None:
        with contextlib.suppress(SandboxError):  # a helper's workers die with it
            self._helper.tell("end", self.pid)
        self._channel.close()
