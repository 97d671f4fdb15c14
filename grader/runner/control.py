"""The grader's connection to a helper. The helper ends, with its workers, when this is closed."""

import contextlib
import os
import socket
from typing import Any

from grader.runner import wire

_STOPPED = "the sandbox's helper process was stopped"


class SandboxError(ChildProcessError):
    """The sandbox failed through no act of the student's, so nothing may be marked from it."""


class Control:
    def __init__(self, connection: socket.socket) -> None:
        self._connection = connection

    def tell(self, *request: object, handing: socket.socket | None = None) -> None:
        try:
            socket.send_fds(
                self._connection, [wire.pack(request)], [handing.fileno()] if handing else []
            )
        except OSError:
            raise SandboxError(_STOPPED) from None

    def receive(self) -> Any:
        try:
            return wire.unpack(self._connection.recv(wire.CONTROL_BYTES))
        except (OSError, EOFError):
            raise SandboxError(_STOPPED) from None

    def ask(self, *request: object, handing: socket.socket | None = None) -> Any:
        self.tell(*request, handing=handing)
        return self.receive()

    def branch(self) -> "Control":
        """A copy of the helper, on the caller's cores. If the helper is dead, so is the copy."""
        ours, theirs = control_pair()
        with theirs, contextlib.suppress(SandboxError):
            self.tell("branch", os.sched_getaffinity(0), handing=theirs)
        return ours

    def close(self) -> None:
        self._connection.close()


def control_pair() -> tuple[Control, socket.socket]:
    ours, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
    return Control(ours), theirs
