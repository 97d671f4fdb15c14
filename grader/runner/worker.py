"""The process in which student code runs: it loads modules and makes calls on request."""

import contextlib
import faulthandler
import functools
import io
import os
import signal
import sys
import time
from collections.abc import Sequence
from types import ModuleType
from typing import Any, NoReturn

import msgspec

from grader.core import codec
from grader.runner import explain, wire
from grader.runner.importer import Importer

# Outcomes are sent this often, so that the grader can tell a slow batch from a stuck call.
PROGRESS_SECONDS = 0.02


class _Printed(io.TextIOBase):
    """A stdout that keeps the start of what was printed, and cannot be closed or overfilled."""

    encoding = "utf-8"
    text = ""

    def write(self, text: str | bytes) -> int:
        if len(self.text) < wire.MAX_TEXT:
            start = text[: wire.MAX_TEXT - len(self.text)]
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


class _Worker:
    def __init__(self, requests: int, replies: int, packages: Sequence[str]) -> None:
        self.requests = os.fdopen(requests, "rb", closefd=False)
        self.replies = os.fdopen(replies, "wb", closefd=False)
        self.printed = _Printed()
        sources = msgspec.json.decode(self.receive())
        self.importer = Importer(sources, packages, self.send)
        self.scenarios = sources["scenarios"]

    def receive(self) -> bytes:
        return self.requests.read(int.from_bytes(self.requests.read(wire.LENGTH_BYTES)))

    def send(self, *reply: object) -> None:
        self.replies.write(b"\n" + wire.REPLY_MARK + msgspec.json.encode(reply) + b"\n")
        self.replies.flush()

    def serve(self) -> None:
        sys.meta_path.insert(0, self.importer)
        sys.stdin = io.StringIO()
        sys.breakpointhook = _no_debugger
        while True:
            sys.stdout = sys.stderr = self.printed
            request = wire.REQUESTS.decode(self.receive())
            if request.function:
                interval = 0 if request.one_by_one else PROGRESS_SECONDS
                self.call(request.exercise, request.function, request.calls, request.room, interval)
            else:
                self.load(request.exercise)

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

    def call(
        self, exercise: str, name: str, calls: Sequence[msgspec.Raw], room: int, interval: float
    ) -> None:
        function = self.find(exercise, name)
        if not callable(function):
            self.send("outcomes", [(None, "", function)] * len(calls))
            return
        outcomes, printed = [], self.printed
        sent = time.monotonic()
        for packed in calls:
            printed.text = ""
            value, trouble = self.attempt(function, name, codec.unpack(bytes(packed)), room)
            if trouble and trouble["kind"] == "memory":
                self.send("memory", trouble.get("place"))
                return
            outcomes.append((value, printed.text and wire.encodable(printed.text), trouble))
            if (now := time.monotonic()) - sent >= interval:
                self.send("outcomes", outcomes)
                outcomes, sent = [], now
        if outcomes:
            self.send("outcomes", outcomes)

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


def serve(requests: int, replies: int, packages: Sequence[str]) -> NoReturn:
    try:
        # A crash, or the grader's signal, writes the student's line to the channel, even from C.
        faulthandler.enable(replies, all_threads=False)
        if sys.platform != "win32":
            faulthandler.register(signal.SIGUSR1, replies, all_threads=False)
        for generator in ("random", "numpy.random"):
            if generator in sys.modules:
                sys.modules[generator].seed(0)
        _Worker(requests, replies, packages).serve()
    finally:
        os._exit(1)
