"""A Program in a worker process: keeps its clock, and replaces it when it is lost."""

import contextlib
import itertools
import signal
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

import msgspec
from msgspec import structs

from grader.core.outcome import Batch, Outcome, Patch, Step, Trouble
from grader.core.values import Place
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

MAX_FATAL_STATEMENTS = 20
_SHORT_WAIT = 1 / 8  # of the time that a call may take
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
        self._unbilled = 0.0  # seconds spent on requests since the worker was last charged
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
            each for each in exercises if each not in self._loaded and each not in self._exhausted
        ]:
            self._load(pending)

    def _load(self, pending: list[str]) -> None:
        """Loads them all; or loses the worker, and sets aside whatever did that."""
        place = None
        replies = self._exchange(
            wire.Load(pending[:]), ReplyReader(), self._limits.seconds_per_call, lambda: pending[0]
        )
        try:
            while pending:
                match next(replies):
                    case At(statement):
                        place = statement
                    case Loaded(skipped):
                        self._skipped += skipped
                        self._loaded.add(pending.pop(0))
                        place = None
        except _LostError as lost:
            if place is None or place in self.fatal or len(self.fatal) >= MAX_FATAL_STATEMENTS:
                self._exhausted[pending[0]] = lost.trouble
            else:
                self.fatal[place] = structs.replace(lost.trouble, place=place)

    def call(
        self, exercise: str, batch: Batch, *, one_by_one: bool = False, short_wait: bool = False
    ) -> list[Outcome]:
        name = f"{exercise}.{batch.function}"
        self.load(exercise)
        outcomes: list[Outcome] = []
        trouble = self._exhausted.get(exercise) or self._exhausted.get(name)
        if not trouble:
            request = wire.Run([_calls(exercise, batch)], one_by_one)
            outcomes, trouble = self._outcomes(request, [(exercise, batch)], short_wait)
            if trouble and trouble.kind != "died" and not short_wait:
                self._exhausted[name] = trouble
        return _filled_up(outcomes, len(batch.calls), trouble)

    def call_ahead(self, batches: Sequence[tuple[str, Batch]]) -> list[list[Outcome]]:
        self.load(*dict(batches))
        if self.has_lost_a_worker:
            return []
        request = wire.Run([_calls(exercise, batch) for exercise, batch in batches])
        outcomes, _ = self._outcomes(request, batches, short_wait=True)
        ends = itertools.accumulate((len(batch.calls) for _, batch in batches), initial=0)
        return [outcomes[at:end] for at, end in itertools.pairwise(ends) if end <= len(outcomes)]

    def try_versions(
        self, exercise: str, batch: Batch, versions: Sequence[Sequence[Patch]]
    ) -> list[list[Outcome]]:
        request = wire.TryVersions(_calls(exercise, batch), versions)
        every_call = structs.replace(batch, calls=batch.calls * len(versions))
        outcomes, count = self._stepped(request, exercise, every_call), len(batch.calls)
        return [outcomes[at : at + count] for at in range(0, len(outcomes), count)]

    def trace(self, exercise: str, batch: Batch, not_into: Sequence[str]) -> list[Step]:
        [outcome] = self._stepped(
            wire.TraceCall(_calls(exercise, batch), not_into), exercise, batch
        )
        try:
            return msgspec.convert(outcome.value, list[Step])
        except msgspec.ValidationError:
            return []

    def _stepped(self, request: wire.Request, exercise: str, batch: Batch) -> list[Outcome]:
        """A call whose steps are counted cannot run away, so even a stuck function is tried."""
        self.load(exercise)
        outcomes: list[Outcome] = []
        if not (trouble := self._exhausted.get(exercise)):
            outcomes, trouble = self._outcomes(request, [(exercise, batch)], short_wait=True)
        return _filled_up(outcomes, len(batch.calls), trouble)

    def _outcomes(
        self, request: wire.Request, batches: Sequence[tuple[str, Batch]], short_wait: bool
    ) -> tuple[list[Outcome], Trouble | None]:
        """One for each call; or fewer, with the trouble that lost the worker."""
        accounts: list[str] = []  # that each call's time is charged to
        for exercise, batch in batches:
            accounts += [f"{exercise}.{batch.function} {short_wait}"] * len(batch.calls)
        outcomes: list[Outcome] = []
        patience = self._limits.seconds_per_call * (_SHORT_WAIT if short_wait else 1)
        reader = ReplyReader(batch for _, batch in batches)
        replies = self._exchange(request, reader, patience, lambda: accounts[len(outcomes)])
        try:
            while len(outcomes) < len(accounts):
                if isinstance(reply := next(replies), Outcomes):
                    outcomes += reply.outcomes
        except _LostError as lost:
            return outcomes, lost.trouble
        if accounts:
            self._bill(accounts[-1], is_idle=True)
        return outcomes[: len(accounts)], None

    def _exchange(
        self,
        request: wire.Request,
        reader: ReplyReader,
        patience: float,
        account: Callable[[], str],
    ) -> Iterator[Reply]:
        """Sends a request, and yields replies until the caller has enough or the worker is lost."""
        if overrun := self._overrun(account()):
            raise _LostError(Trouble("timeout", overrun))
        process = self._send(request, patience)
        waited, before = -self._unbilled, time.monotonic()
        try:
            while (data := process.receive()) != b"":
                now = time.monotonic()
                self._unbilled += now - before
                before = now
                for reply in reader.feed(data or b""):
                    if isinstance(reply, OutOfMemory):
                        raise self._lose(Trouble("memory", _OUT_OF_MEMORY, place=reply.place))
                    waited = -self._unbilled  # which is billed later, and is no part of a wait
                    yield reply
                waited += self._bill(account())
                overrun = self._overrun(account())
                if overrun or waited > patience or process.grown_mb > self._limits.memory_mb:
                    raise self._lose(self._stuck(process, reader, overrun))
        except GarbledError as error:
            raise self._lose(Trouble("died", f"Your code was stopped: {error}.")) from None
        message = _cause_of_death(process.exit_code())
        raise self._lose(Trouble("died", message, place=reader.crash_place))

    def _bill(self, account: str, *, is_idle: bool = False) -> float:
        """Returns the seconds charged. The worker's clock is read only once in a tick."""
        if not self._process or self._unbilled < TICK_SECONDS:
            return 0
        # A worker that waits for its next request looks asleep, and is not to pay for that.
        used = self._process.charge(0 if is_idle else self._unbilled)
        self._seconds[account] += used
        self._unbilled = 0
        return used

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
        self._process, self._unbilled = None, 0.0
        self._loaded.clear()


def _calls(exercise: str, batch: Batch) -> wire.Calls:
    return wire.Calls(exercise, batch.function, list(map(msgspec.Raw, batch.calls)), batch.room)


def _filled_up(outcomes: list[Outcome], count: int, trouble: Trouble | None) -> list[Outcome]:
    """The calls that were never made share the trouble that stopped them."""
    return outcomes + [Outcome(trouble=trouble)] * (count - len(outcomes))


def _cause_of_death(exit_code: int | None) -> str:
    if exit_code is None:
        return "Your code closed its connection to the grader."
    if exit_code < 0:
        return f"Python itself crashed ({signal.strsignal(-exit_code)})."
    return f"Your code ended Python (exit code {exit_code}) instead of returning."
