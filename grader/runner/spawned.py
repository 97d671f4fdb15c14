"""The back end with no isolation: each worker is a fresh Python, held to the time limits alone."""

import contextlib
import os
import queue
import subprocess
import threading

from grader.core.errors import SandboxError
from grader.runner.interpreter import Interpreter
from grader.runner.process import CHUNK_BYTES, TICK_SECONDS, Process
from grader.runner.protocol import UNCONFINED, Program, Sources
from grader.runner.supervisor import SupervisedProgram

_START_UP_SECONDS = 300
_MOST_CHUNKS = 64  # so that a flood waits in the pipe, and not in this process


class SpawnedRunner:
    isolation = UNCONFINED

    def __init__(self, interpreter: Interpreter) -> None:
        self._interpreter = interpreter

    def open(self, sources: Sources) -> Program:
        def launch() -> Process:
            role = {"control": None, "preload": self._interpreter.slow_imports(sources)}
            pipe = subprocess.PIPE
            return SpawnedProcess(self._interpreter.start(role, stdin=pipe, stdout=pipe))

        return SupervisedProgram(launch, self._interpreter.limits, sources)

    def restart(self) -> None:
        """Its workers share nothing, so there is nothing to start again."""


class SpawnedProcess(Process):
    """Uses threads, because Windows cannot wait on a pipe with a time limit."""

    def __init__(self, child: subprocess.Popen[bytes]) -> None:
        super().__init__(child.pid)
        self._child, self._is_ended = child, False
        self._received: queue.Queue[bytes] = queue.Queue(_MOST_CHUNKS)
        threading.Thread(target=self._read, daemon=True).start()
        # The worker writes a line once Python and its imports are ready. The clock starts then.
        try:
            is_ready = self._received.get(timeout=_START_UP_SECONDS)
        except queue.Empty:
            is_ready = b""
        if not is_ready:
            self.end()
            raise SandboxError("Python could not be started for the student's code")
        self.charge(0)

    def _read(self) -> None:
        assert self._child.stdout
        with self._child.stdout as stream:
            while self._pass_on(os.read(stream.fileno(), CHUNK_BYTES)):
                pass

    def _pass_on(self, data: bytes) -> bool:
        """Returns whether more may come."""
        while not self._is_ended:
            with contextlib.suppress(queue.Full):
                self._received.put(data, timeout=TICK_SECONDS)
                return bool(data)
        return False

    def send(self, data: bytes) -> None:
        """From a thread, so that a worker that stops reading is on the clock too."""
        threading.Thread(target=self._write, args=[data], daemon=True).start()

    def _write(self, data: bytes) -> None:
        assert self._child.stdin
        with contextlib.suppress(OSError, ValueError):  # it has ended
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
        self._is_ended = True
        self._child.kill()
        self._child.wait()
        with contextlib.suppress(OSError):
            self._child.stdin.close()
