"""The grader's handle on one running worker: its channel, its clock and its end."""

import contextlib
import os
import signal
import sys
from abc import ABC, abstractmethod

from grader.core.errors import SandboxError

TICK_SECONDS = 0.05
CHUNK_BYTES = 1 << 16
_KILLED = (-9, -15)  # Windows has no name for the first
# Only Linux tells a sleeping process from one that waits for a core. Elsewhere this share of any
# wait is billed, so that endless sleep still ends.
_SHARE_OF_WAITING = 0.05


class Process(ABC):
    def __init__(self, pid: int) -> None:
        self.pid = pid
        self.grown_mb = 0.0
        self.patience = 0.0  # seconds of silence after which the grader gives up on it
        self._cpu_seconds = 0.0
        self._first_resident = 0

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
        import psutil  # most workers finish within one tick

        try:
            process = psutil.Process(self.pid)
            with process.oneshot():
                times, status = process.cpu_times(), process.status()
                resident = process.memory_info().rss
        except psutil.Error:
            return elapsed
        before, self._cpu_seconds = self._cpu_seconds, times.user + times.system
        self._first_resident = self._first_resident or resident
        self.grown_mb = (resident - self._first_resident) / 2**20
        is_asleep = status in (psutil.STATUS_SLEEPING, psutil.STATUS_STOPPED)
        share = float(is_asleep) if sys.platform == "linux" else _SHARE_OF_WAITING
        # One tick at most, or a grader that was itself suspended would bill the student for it.
        return max(self._cpu_seconds - before, share * min(elapsed, TICK_SECONDS))

    def ask_where(self) -> None:
        if sys.platform != "win32":
            with contextlib.suppress(ProcessLookupError):
                os.kill(self.pid, signal.SIGUSR1)


def unless_killed(exit_code: int | None) -> int | None:
    """A confined worker can send no signal, so such an end is never the student's doing."""
    if exit_code in _KILLED:
        raise SandboxError("a worker was killed from outside")
    return exit_code
