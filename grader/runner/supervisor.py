"""A Program in a worker process: keeps its clock, and replaces it when it is lost."""

import contextlib
import signal
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import msgspec
from msgspec import structs

from grader.core.outcome import Batch, Outcome, Patch, Step, Trouble
from grader.runner import wire
from grader.runner.process import TICK_SECONDS, Process
from grader.runner.protocol import Limits, Sources
from grader.runner.replies import (
    At,
    GarbledError,
    Loaded,
    Outcomes,
    OutOfMemory,
    Reply,
    ReplyReader,
)
from grader.runner.wire import Place

MAX_FATAL_STATEMENTS = 20
_OUT_OF_MEMORY = "It took too much memory. Does something grow without end?"


class _LostError(Exception):
    """The worker is dead, stuck or talking nonsense, and has been ended."""

    def __init__(self, trouble: Trouble) -> None:
        self.trouble = trouble


class SupervisedProgram:
    def __init__(self, launch: Callable[[], Process], limits: Limits, code: Sources) -> None:
        self._launch, self._limits = launch, limits
        self._code = structs.replace(code, fatal=dict(code.fatal))
        self.has_lost_a_worker = False
        self._process: Process | None = None
        self._loaded: set[str] = set()
        self._skipped: list[Trouble] = []
        self._seconds: defaultdict[str, float] = defaultdict(float)
        # Functions and exercises that have used up a limit, and are not run again.
        self._exhausted: dict[str, Trouble] = {}

    @property
    def fatal(self) -> dict[Place, Trouble]:
        return self._code.fatal

    @property
    def skipped(self) -> list[Trouble]:
        return list(dict.fromkeys([*self._code.fatal.values(), *self._skipped]))

    def load(self, *exercises: str) -> None:
        while pending := [
            e for e in exercises if e not in self._loaded and e not in self._exhausted
        ]:
            place, request = None, wire.Request("", loads=pending[:])
            try:
                for reply in self._exchange(request, pending[0], self._limits.seconds_per_call):
                    if isinstance(reply, At):
                        place = reply.place
                    elif isinstance(reply, Loaded):
                        self._skipped += reply.skipped
                        self._loaded.add(pending.pop(0))
                        place = None
                        if not pending:
                            return
            except _LostError as lost:
                fatal = self._code.fatal
                if place is None or place in fatal or len(fatal) >= MAX_FATAL_STATEMENTS:
                    self._exhausted[pending[0]] = lost.trouble
                else:
                    fatal[place] = structs.replace(lost.trouble, place=place)

    def call(
        self,
        exercise: str,
        batch: Batch,
        *,
        one_by_one: bool = False,
        short_wait: bool = False,
    ) -> list[Outcome]:
        request = _request(exercise, batch, one_by_one=one_by_one)
        return self._outcomes(request, batch, short_wait=short_wait)

    def try_versions(
        self, exercise: str, batch: Batch, versions: Sequence[Sequence[Patch]]
    ) -> list[list[Outcome]]:
        request, count = _request(exercise, batch, versions=versions), len(batch.calls)
        outcomes = self._outcomes(
            request, structs.replace(batch, calls=batch.calls * len(versions))
        )
        return [outcomes[at : at + count] for at in range(0, len(outcomes), count)]

    def trace(self, exercise: str, batch: Batch, not_into: Sequence[str]) -> list[Step]:
        [outcome] = self._outcomes(_request(exercise, batch, trace_but=not_into), batch)
        try:
            return msgspec.convert(outcome.value, list[Step])
        except msgspec.ValidationError:
            return []

    def _outcomes(
        self, request: wire.Request, batch: Batch, *, short_wait: bool = True
    ) -> list[Outcome]:
        exercise, count = request.exercise, len(batch.calls)
        name = f"{exercise}.{batch.function}"
        self.load(exercise)
        outcomes: list[Outcome] = []
        counts_steps = request.versions or request.trace_but is not None  # so it cannot run away
        trouble = self._exhausted.get(exercise) or (
            None if counts_steps else self._exhausted.get(name)
        )
        if count and not trouble:
            patience = self._limits.seconds_per_call / (8 if short_wait else 1)
            try:
                for reply in self._exchange(request, f"{name} {short_wait}", patience, batch):
                    if isinstance(reply, Outcomes):
                        outcomes += reply.outcomes
                        if len(outcomes) >= count:
                            break
            except _LostError as lost:
                trouble = lost.trouble
                if trouble.kind != "died" and not short_wait:
                    self._exhausted[name] = trouble
        return outcomes[:count] + [Outcome(trouble=trouble)] * (count - len(outcomes))

    def _exchange(
        self, request: wire.Request, account: str, patience: float, batch: Batch | None = None
    ) -> Iterator[Reply]:
        """Send a request, and yield replies until the caller has enough or the worker is lost."""
        if overrun := self._overrun(account):
            raise _LostError(Trouble("timeout", overrun))
        process = self._send(request, patience)
        reader = ReplyReader(batch)
        waited, ticked = 0.0, time.monotonic()
        try:
            while (data := process.receive()) != b"":
                for reply in reader.feed(data or b""):
                    if isinstance(reply, OutOfMemory):
                        raise self._lose(Trouble("memory", _OUT_OF_MEMORY, place=reply.place))
                    waited = 0
                    yield reply
                if (now := time.monotonic()) - ticked >= TICK_SECONDS:
                    used, ticked = process.charge(now - ticked), now
                    waited += used
                    self._seconds[account] += used
                    overrun = self._overrun(account)
                    if overrun or waited > patience or process.grown_mb > self._limits.memory_mb:
                        raise self._lose(self._stuck(process, reader, overrun))
        except GarbledError as error:
            raise self._lose(Trouble("died", f"Your code was stopped: {error}.")) from None
        message = _cause_of_death(process.exit_code())
        raise self._lose(Trouble("died", message, place=reader.crash_place))

    def _send(self, request: wire.Request, patience: float) -> Process:
        data = wire.frame(msgspec.json.encode(request))
        if not self._process:
            code = self._code
            self._process = self._launch()
            sources = structs.asdict(code) | {"fatal": list(code.fatal)}
            data = wire.frame(msgspec.json.encode(sources)) + data
        self._process.patience = patience
        self._process.send(data)
        return self._process

    def _overrun(self, account: str) -> str:
        limits = self._limits
        if sum(self._seconds.values()) > limits.seconds_per_submission:
            return f"Your code used up its {limits.seconds_per_submission:g} seconds in all."
        if self._seconds[account] > limits.seconds_per_function:
            return f"It is too slow: its calls took over {limits.seconds_per_function:g} seconds."
        return ""

    def _stuck(self, process: Process, reader: ReplyReader, overrun: str) -> Trouble:
        process.ask_where()
        with contextlib.suppress(GarbledError):
            for _ in range(10):
                if not reader.crash_place:
                    reader.feed(process.receive() or b"")
        # Whether a growing list meets the clock or the memory limit first is chance; say the same.
        if process.grown_mb > self._limits.memory_mb / 4:
            return Trouble("memory", _OUT_OF_MEMORY, place=reader.crash_place)
        message = "It did not finish in time. Is it very slow, or does a loop never end?"
        return Trouble("timeout", overrun or message, place=reader.crash_place)

    def _lose(self, trouble: Trouble) -> _LostError:
        self.has_lost_a_worker = True
        self.close()
        return _LostError(trouble)

    def close(self) -> None:
        if self._process:
            self._process.end()
        self._process = None
        self._loaded.clear()


def _request(exercise: str, batch: Batch, **options: Any) -> wire.Request:
    calls = list(map(msgspec.Raw, batch.calls))
    return wire.Request(exercise, batch.function, calls, batch.room, **options)


def _cause_of_death(exit_code: int | None) -> str:
    if exit_code is None:
        return "Your code closed its connection to the grader."
    if exit_code < 0:
        return f"Python itself crashed ({signal.strsignal(-exit_code)})."
    return f"Your code ended Python (exit code {exit_code}) instead of returning."
