"""The process in which student code runs: it loads modules and makes calls on request."""

import contextlib
import faulthandler
import functools
import io
import os
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from types import ModuleType
from typing import Any, NoReturn

import msgspec

from grader.core import codec
from grader.runner import explain, wire
from grader.runner.importer import Importer
from grader.runner.stepping import OutOfSteps, StepCounter, patched, step_limit
from grader.runner.tracing import Tracer

Outcome = tuple[Any, ...]  # the fields of `outcome.Outcome`
# Outcomes are sent this often, so that the grader can tell a slow batch from a stuck call.
PROGRESS_SECONDS = 0.02


class _Printed(io.TextIOBase):
    """A stdout that keeps the start of what was printed, and cannot be closed or overfilled."""

    encoding = "utf-8"
    text = ""
    room = wire.MAX_TEXT

    def write(self, text: str | bytes) -> int:
        if len(self.text) < self.room:
            start = text[: self.room - len(self.text)]
            self.text += start if isinstance(start, str) else start.decode(errors="replace")
        return len(text)

    @property
    def buffer(self) -> "_Printed":
        return self

    def fileno(self) -> int:
        return 1

    def close(self) -> None:
        pass

    def reconfigure(self, **options: object) -> None:
        pass


class Worker:
    """`write` takes the bytes of each reply."""

    def __init__(
        self, sources: bytes, packages: Sequence[str], write: Callable[[bytes], object]
    ) -> None:
        self.write, self.printed = write, _Printed()
        given = msgspec.json.decode(sources)
        self.importer = Importer(given, packages, self.send)
        self.scenarios = given["scenarios"]
        self.step_limits: dict[tuple[str, bytes], int] = {}

    def send(self, *reply: object) -> None:
        self.write(b"\n" + wire.REPLY_MARK + msgspec.json.encode(reply) + b"\n")

    def take_over(self) -> None:
        """Makes this interpreter the student's."""
        sys.meta_path.insert(0, self.importer)
        sys.stdin = io.StringIO()
        sys.breakpointhook = _no_debugger

    def answer(self, message: bytes) -> None:
        sys.stdout = sys.stderr = self.printed
        request = wire.REQUESTS.decode(message)
        for exercise in request.loads:
            self.load(exercise)
        if request.function:
            self.call(request)

    def load(self, exercise: str) -> None:
        try:
            for home in self.importer.homes.get(exercise, {}).values():
                __import__(home)
        except MemoryError:
            self.send("memory", None)
        else:
            self.send("loaded", self.importer.skipped[:20])

    def find(self, exercise: str, name: str) -> Any:
        """The function or scenario to call, or the trouble that stands in its way."""
        scenarios = self.scenarios.get(exercise, {"by_name": {}})
        scenario = scenarios["by_name"].get(name)
        homes = self.importer.homes.get(exercise, {})
        for needed in scenario["functions"] if scenario else [name]:
            home = sys.modules.get(homes.get(needed, ""), ModuleType(exercise))
            if not callable(function := vars(home).get(needed)):
                return self.importer.lost.get(needed) or explain.absent_function(home, needed)
        if scenario:
            code = self.importer.exercise_module(exercise)
            return functools.partial(_defined_in(scenarios["source"])[name], code)
        return function

    def call(self, request: wire.Request) -> None:
        function = self.find(request.exercise, request.function)
        outcomes: Iterable[Outcome]
        if not callable(function):
            outcomes = [(None, "", function)] * len(request.calls) * (len(request.versions) or 1)
        elif request.versions:
            outcomes = self.try_versions(function, request)
        elif request.trace_but is not None:
            tracer = Tracer(self.importer.pieces, request.trace_but)
            self.counted(function, bytes(request.calls[0]), 0, tracer)
            outcomes = [(tracer.noted, "", None)]
        else:
            outcomes = self.plain_calls(function, request)
        interval = 0 if request.one_by_one else PROGRESS_SECONDS
        ready, sent = [], time.monotonic()
        for outcome in outcomes:
            if (trouble := outcome[2]) and trouble["kind"] == "memory":
                self.send("memory", trouble.get("place"))
                return
            ready.append(outcome)
            if (now := time.monotonic()) - sent >= interval:
                self.send("outcomes", ready)
                ready, sent = [], now
        if ready:
            self.send("outcomes", ready)

    def plain_calls(self, function: Any, request: wire.Request) -> Iterator[Outcome]:
        printed, name, room = self.printed, request.function, request.room
        for packed in request.calls:
            printed.text = ""
            value, trouble = self.attempt(function, name, codec.unpack(bytes(packed)), room)
            yield value, printed.text and wire.encodable(printed.text), trouble

    def try_versions(self, function: Any, request: wire.Request) -> Iterator[Outcome]:
        calls = [(request.function, bytes(each)) for each in request.calls]
        for call in calls:
            if call not in self.step_limits:
                unedited = functools.partial(self.counted, function, call[1], 0)
                self.step_limits[call] = step_limit(unedited, len(call[1]))
        for version in request.versions:
            try:
                with patched(version):
                    outcomes = self.run_version(function, calls, request.room)
            except Exception:  # that edit is not Python, or that function cannot be patched
                outcomes = [(None, "", explain.trouble("syntax", ""))] * len(calls)
            yield from outcomes

    def run_version(
        self, function: Any, calls: list[tuple[str, bytes]], room: int
    ) -> list[Outcome]:
        """A version that runs out of steps is no repair, so it is not tried further."""
        outcomes: list[Outcome] = []
        for call in calls:
            outcomes.append(
                self.counted(function, call[1], room, StepCounter(self.step_limits[call]))
            )
            if (trouble := outcomes[-1][2]) and trouble["kind"] == "timeout":
                break
        return outcomes + [(None, "", outcomes[-1][2])] * (len(calls) - len(outcomes))

    def counted(self, function: Any, packed: bytes, room: int, counter: StepCounter) -> Outcome:
        """Nobody reads what goes wrong here, so it is not explained."""
        arguments = codec.unpack(packed)
        try:
            with counter:
                value = function(*arguments, **getattr(arguments, "keywords", {}))
            return codec.encode_result(value, room), "", None, counter.steps
        except (OutOfSteps, MemoryError):
            return None, "", explain.trouble("timeout", ""), counter.limit
        except BaseException as error:
            types = [kind.__name__ for kind in type(error).__mro__]
            return (
                None,
                "",
                explain.trouble("raised", explain.text_of(error), types=types),
                counter.steps,
            )

    def attempt(
        self, function: Any, name: str, arguments: Sequence[object], room: int
    ) -> tuple[Any, explain.Trouble | None]:
        keywords = getattr(arguments, "keywords", {})
        try:
            return codec.encode_result(function(*arguments, **keywords), room), None
        except BaseException as error:
            pieces = self.importer.pieces
            trouble = self.importer.explained(error)
            if isinstance(error, TypeError) and "place" not in trouble:  # its body never ran
                with contextlib.suppress(AttributeError, KeyError):
                    trouble = explain.wrong_parameters(
                        function, name, len(arguments), keywords, pieces
                    )
            return None, trouble


@functools.cache
def _defined_in(source: str) -> dict[str, Any]:
    namespace = {"__name__": "scenarios"}
    exec(compile(source, "<scenarios>", "exec", dont_inherit=True), namespace)
    return namespace


def _no_debugger(*arguments: object, **options: object) -> None:
    if sys._getframe(1).f_code.co_name == "<module>":
        raise RuntimeError("breakpoint() does nothing while your code is marked")


def seed_generators() -> None:
    for generator in ("random", "numpy.random"):
        if generator in sys.modules:
            sys.modules[generator].seed(0)


def serve(requests: int, replies: int, packages: Sequence[str]) -> NoReturn:
    incoming = os.fdopen(requests, "rb", closefd=False)
    outgoing = os.fdopen(replies, "wb", closefd=False)

    def write(data: bytes) -> None:
        outgoing.write(data)
        outgoing.flush()

    try:
        # A crash, or the grader's signal, writes the student's line to the channel, even from C.
        faulthandler.enable(replies, all_threads=False)
        if hasattr(faulthandler, "register"):
            faulthandler.register(signal.SIGUSR1, replies, all_threads=False)
        seed_generators()
        worker = Worker(wire.read_frame(incoming), packages, write)
        worker.take_over()
        while True:
            worker.answer(wire.read_frame(incoming))
    finally:
        os._exit(1)
