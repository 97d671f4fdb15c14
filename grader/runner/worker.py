"""The process in which student code runs: it loads modules and makes calls on request."""

import contextlib
import faulthandler
import functools
import io
import os
import signal
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from types import ModuleType
from typing import Any, NoReturn

import msgspec

from grader.core import codec
from grader.runner import explain, wire
from grader.runner.importer import Importer
from grader.runner.stepping import counted_call, run_version, step_limit
from grader.runner.tracing import Tracer
from grader.runner.wire import Outcome

# Outcomes are sent this often, so that the grader can tell a slow batch from a stuck call.
PROGRESS_SECONDS = 0.02
_CHUNK_BYTES = 1 << 20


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
        self.importer.install()
        sys.stdin = io.StringIO()
        sys.breakpointhook = _no_debugger

    def answer_all(self, read: Callable[[int], bytes]) -> NoReturn:
        self.take_over()
        while True:
            self.answer(wire.REQUESTS.decode(wire.read_frame(read)))

    def answer(self, request: wire.Request) -> None:
        sys.stdout = sys.stderr = self.printed
        match request:
            case wire.Load(exercises):
                self.load(exercises)
            case wire.Run(batches, one_by_one):
                self.send_outcomes(self.run(batches), 0 if one_by_one else PROGRESS_SECONDS)
            case wire.TryVersions(calls, versions):
                self.send_outcomes(self.try_versions(calls, versions), PROGRESS_SECONDS)
            case wire.TraceCall(call, not_into):
                self.send("outcomes", [(self.trace(call, not_into),)])

    def load(self, exercises: Sequence[str]) -> None:
        for exercise in exercises:
            try:
                for home in self.importer.homes.get(exercise, {}).values():
                    __import__(home)
            except MemoryError:
                self.send("memory", None)
                return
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

    def send_outcomes(self, outcomes: Iterable[Outcome], interval: float) -> None:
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

    def run(self, batches: Sequence[wire.Calls]) -> Iterator[Outcome]:
        printed = self.printed
        for batch in batches:
            function = self.find(batch.exercise, batch.function)
            if not callable(function):
                yield from [(None, "", function)] * len(batch.packed)
                continue
            for packed in batch.packed:
                printed.text = ""
                value, trouble = None, None
                arguments, keywords = codec.unpack_arguments(bytes(packed))
                try:
                    value = codec.encode_result(function(*arguments, **keywords), batch.room)
                except BaseException as error:
                    trouble = self.explained(error, function, batch.function, arguments, keywords)
                yield value, printed.text and wire.encodable(printed.text), trouble

    def explained(
        self,
        error: BaseException,
        function: Any,
        name: str,
        arguments: Sequence[Any],
        keywords: Mapping[str, Any],
    ) -> explain.Trouble:
        trouble = self.importer.explained(error)
        if isinstance(error, TypeError) and "place" not in trouble:  # its body never ran
            with contextlib.suppress(AttributeError, KeyError):
                pieces = self.importer.pieces
                return explain.wrong_parameters(function, name, len(arguments), keywords, pieces)
        return trouble

    def trace(self, call: wire.Calls, not_into: Sequence[str]) -> list[Any]:
        tracer = Tracer(self.importer.pieces, not_into)
        if callable(function := self.find(call.exercise, call.function)):
            counted_call(function, bytes(call.packed[0]), 0, tracer)
        return tracer.noted

    def try_versions(self, batch: wire.Calls, versions: Sequence[Any]) -> Iterator[Outcome]:
        function = self.find(batch.exercise, batch.function)
        if not callable(function):
            yield from [(None, "", function)] * len(batch.packed) * len(versions)
            return
        calls = []
        for packed in map(bytes, batch.packed):
            if (key := (batch.function, packed)) not in self.step_limits:
                self.step_limits[key] = step_limit(function, packed)
                self.send("busy")  # or an endless loop's many cases could add up to a stuck call
            calls.append((packed, self.step_limits[key]))
        for version in versions:
            yield from run_version(function, version, calls, batch.room)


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
    """On two descriptors, without file objects, which are slow to make in a forked process."""

    def read(length: int) -> bytes:
        chunks = []
        while length and (chunk := os.read(requests, min(length, _CHUNK_BYTES))):
            chunks.append(chunk)
            length -= len(chunk)
        return b"".join(chunks)

    def write(data: bytes) -> None:
        unsent = memoryview(data)
        while unsent:
            unsent = unsent[os.write(replies, unsent) :]

    try:
        # A crash, or the grader's signal, writes the student's line to the channel, even from C.
        faulthandler.enable(replies, all_threads=False)
        if hasattr(faulthandler, "register"):
            faulthandler.register(signal.SIGUSR1, replies, all_threads=False)
        seed_generators()
        Worker(wire.read_frame(read), packages, write).answer_all(read)
    finally:
        os._exit(1)
