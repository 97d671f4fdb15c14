"""The grader's handle on one running worker: its channel, its clock and its end."""

import contextlib
import os
import signal
import sys
from abc import ABC, abstractmethod
from pathlib import Path

TICK_SECONDS = 0.05
CHUNK_BYTES = 1 << 16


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
