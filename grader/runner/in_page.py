"""The back end for a browser: the student's code runs in this interpreter, for their own practice.

There is no process to end, so a call that runs too long is stopped from inside.
"""

import contextlib
import io
import sys
import time
from collections.abc import Iterator, Sequence
from types import CodeType, ModuleType
from typing import Any

from grader.runner import wire
from grader.runner.module_names import ROOT
from grader.runner.process import Process
from grader.runner.protocol import UNCONFINED, Limits, Program, Sources
from grader.runner.supervisor import SupervisedProgram
from grader.runner.worker import Worker, seed_generators

_MOST_PRINTED = 4000
_TOOL = 4  # an id that no debugger or profiler uses


class _Stopped(BaseException):
    pass


class InPageRunner:
    isolation = UNCONFINED

    def __init__(self, packages: Sequence[str], modules: Sequence[str], limits: Limits) -> None:
        """`modules` are those that the packages bring."""
        self.packages, self._limits = packages, limits
        self.importable = {*sys.stdlib_module_names, *modules}
        self.printed: dict[str, str] = {}  # by the top-level code that each exercise first ran

    def open(self, sources: Sources) -> Program:
        return SupervisedProgram(lambda: _InPageProcess(self), self._limits, sources)

    def restart(self) -> None:
        """It has nothing that could have stopped."""


class _InPageProcess(Process):
    def __init__(self, runner: InPageRunner) -> None:
        super().__init__(0)
        self._runner = runner
        self._worker: Worker | None = None
        self._deadline = 0.0
        self._requests, self._replies = io.BytesIO(), bytearray()
        self._modules: dict[str, ModuleType] = {}
        self._stuck_at = b""

    def send(self, data: bytes) -> None:
        self._requests = io.BytesIO(data)

    def receive(self) -> bytes | None:
        if not self._worker:
            seed_generators()
            self._worker = Worker(
                wire.read_frame(self._requests.read), self._runner.packages, self._reply
            )
            self._worker.importer.importable = self._runner.importable
        if request := wire.read_frame(self._requests.read):
            self._answer(self._worker, request)
        replies, self._replies = bytes(self._replies), bytearray()
        return replies or None

    def _answer(self, worker: Worker, message: bytes) -> None:
        request = wire.REQUESTS.decode(message)
        loads = request.exercises if isinstance(request, wire.Load) else []
        worker.printed.text = ""
        worker.printed.room = _MOST_PRINTED if loads else wire.MAX_TEXT
        self._watch()
        with contextlib.suppress(_Stopped), self._as_the_students(worker):
            worker.answer(request)
        for exercise in loads:
            self._runner.printed.setdefault(exercise, worker.printed.text)

    def _reply(self, data: bytes) -> None:
        if self._stuck_at:
            raise _Stopped
        self._replies += data
        self._deadline = time.monotonic() + self.patience

    @contextlib.contextmanager
    def _as_the_students(self, worker: Worker) -> Iterator[None]:
        """Each program has modules of its own, and gives the interpreter back as it found it."""
        before = sys.stdin, sys.stdout, sys.stderr, sys.meta_path[:], sys.getrecursionlimit()
        sys.modules.update(self._modules)
        worker.take_over()
        try:
            yield
        finally:
            sys.stdin, sys.stdout, sys.stderr, sys.meta_path[:], depth = before
            sys.setrecursionlimit(depth)
            own = [
                name
                for name in sys.modules
                if name.startswith(ROOT) or name in worker.importer.homes
            ]
            self._modules = {name: sys.modules.pop(name) for name in own}

    def _watch(self) -> None:
        """Looks at the clock whenever the student's code goes round a loop or makes a call."""
        monitoring: Any = vars(sys)["monitoring"]  # new in Python 3.12

        def look_at_the_clock(code: CodeType, *offsets: int) -> Any:
            if not code.co_filename.startswith(wire.PIECE_PREFIX):
                return monitoring.DISABLE
            if time.monotonic() > self._deadline:
                line = sys._getframe(1).f_lineno
                self._stuck_at = (
                    self._stuck_at or f'File "{code.co_filename}", line {line}\n'.encode()
                )
                raise _Stopped
            return None

        self._deadline = time.monotonic() + self.patience
        if not monitoring.get_tool(_TOOL):
            monitoring.use_tool_id(_TOOL, "grader")
            monitoring.set_events(_TOOL, monitoring.events.JUMP | monitoring.events.PY_START)
        for event in (monitoring.events.JUMP, monitoring.events.PY_START):
            monitoring.register_callback(_TOOL, event, look_at_the_clock)

    def charge(self, elapsed: float) -> float:
        return max(elapsed, 2 * self.patience) if self._stuck_at else elapsed

    def ask_where(self) -> None:
        self._replies += self._stuck_at

    def exit_code(self) -> int | None:
        return None

    def end(self) -> None:
        self._modules.clear()
