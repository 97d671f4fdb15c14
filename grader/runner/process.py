"""The grader's handle on one running worker: its channel, its clock and its end."""

import contextlib
import os
import queue
import signal
import socket
import subprocess
import sys
import threading
from abc import ABC, abstractmethod
from pathlib import Path

from grader.runner.control import Control, SandboxError

TICK_SECONDS = 0.05
_CHUNK = 1 << 16


class Process(ABC):
    def __init__(self, pid: int) -> None:
        self.pid = pid
        self.resident_mb = 0.0
        self._cpu_seconds = 0.0

    @abstractmethod
    def send(self, data: bytes) -> None:
        """Queue a request. A dead worker shows at `receive`."""

    @abstractmethod
    def receive(self) -> bytes | None:
        """Wait one tick at most. None is silence, and empty bytes are the worker's end."""

    @abstractmethod
    def exit_code(self) -> int | None: ...

    @abstractmethod
    def end(self) -> None: ...

    def charge(self, elapsed: float) -> float:
        """Seconds used since the last charge: computing or sleeping, never waiting for a core."""
        if sys.platform != "linux":
            return elapsed
        try:
            stat = Path(f"/proc/{self.pid}/stat").read_bytes().rpartition(b")")[2].split()
        except OSError:
            return elapsed
        before = self._cpu_seconds
        self._cpu_seconds = (int(stat[11]) + int(stat[12])) / os.sysconf("SC_CLK_TCK")
        self.resident_mb = int(stat[21]) * os.sysconf("SC_PAGE_SIZE") / 2**20
        # One tick at most, or a grader that was itself suspended would bill the student for it.
        asleep = min(elapsed, TICK_SECONDS) if stat[0] in b"ST" else 0
        return max(self._cpu_seconds - before, asleep)

    def ask_where(self) -> None:
        if sys.platform != "win32":
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGUSR1)


class ForkedProcess(Process):
    def __init__(self, pid: int, channel: socket.socket, helper: Control) -> None:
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
            return self._channel.recv(_CHUNK)
        except TimeoutError:
            return None
        except ConnectionError:
            return b""

    def exit_code(self) -> int | None:
        code: int | None = self._helper.ask("status", self.pid)
        if code in (-signal.SIGKILL, -signal.SIGTERM):  # a confined worker can send no signal
            raise SandboxError("a worker was killed from outside")
        return code

    def end(self) -> None:
        with contextlib.suppress(SandboxError):  # a helper's workers die with it
            self._helper.tell("end", self.pid)
        self._channel.close()


class SpawnedProcess(Process):
    """Uses a thread, because Windows cannot wait on a pipe with a time limit."""

    def __init__(self, child: subprocess.Popen[bytes]) -> None:
        super().__init__(child.pid)
        self._child = child
        self._received: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self) -> None:
        assert self._child.stdout
        with self._child.stdout as stream:
            while data := os.read(stream.fileno(), _CHUNK):
                self._received.put(data)
        self._received.put(b"")

    def send(self, data: bytes) -> None:
        assert self._child.stdin
        with contextlib.suppress(OSError):
            self._child.stdin.write(data)
            self._child.stdin.flush()

    def receive(self) -> bytes | None:
        try:
            return self._received.get(timeout=TICK_SECONDS)
        except queue.Empty:
            return None

    def exit_code(self) -> int | None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._child.wait(1)
        return self._child.returncode

    def end(self) -> None:
        assert self._child.stdin
        self._child.kill()
        self._child.wait()
        with contextlib.suppress(OSError):
            self._child.stdin.close()
