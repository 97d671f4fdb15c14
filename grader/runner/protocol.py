"""What marking needs of whatever runs a student's code. Each back end provides it."""

from typing import Annotated, Protocol

from msgspec import Meta, Struct, field

from grader.core.outcome import Batch, Outcome, Place, Trouble
from grader.core.practice import Scenarios
from grader.runner.wire import Loan

UNCONFINED = "none"

_Seconds = Annotated[float, Meta(gt=0, le=86400)]


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    """What a submission may use. Waiting for a core is not counted."""

    seconds_per_call: _Seconds = 2
    seconds_per_function: _Seconds = 30
    seconds_per_submission: _Seconds = 120
    memory_mb: Annotated[int, Meta(ge=64)] = 512


class Sources(Struct):
    """The code that a worker loads."""

    pieces: list[tuple[str, bytes]]  # module name and source; a notebook has one for each cell
    aliases: dict[str, str]  # other names that import a module
    scenarios: dict[str, Scenarios] = {}  # by exercise
    loans: list[Loan] = []
    # Top-level statements that killed a worker. Later workers skip them, so each is paid for once.
    fatal: dict[Place, Trouble] = field(default_factory=dict)


class Program(Protocol):
    """A student's code, ready to be called. Whatever it does, each call gets an outcome."""

    has_lost_a_worker: bool

    @property
    def fatal(self) -> dict[Place, Trouble]: ...

    @property
    def skipped(self) -> list[Trouble]:
        """Top-level statements that did not run to their end."""

    def load(self, module: str) -> None: ...

    def call(
        self,
        module: str,
        batch: Batch,
        *,
        one_by_one: bool = False,
        short_wait: bool = False,
    ) -> list[Outcome]:
        """One outcome for each call.

        Calls after one that loses the worker share its trouble. `one_by_one` is slower, and makes
        the first of them the call at fault. `short_wait` gives up early, at no cost to the
        function.
        """

    def close(self) -> None: ...


class Runner(Protocol):
    isolation: str

    def open(self, sources: Sources) -> Program:
        """Nothing is shared with any other program, even one of the same sources."""

    def restart(self) -> None:
        """Recover from a SandboxError."""
