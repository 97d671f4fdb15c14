"""What marking needs of whatever runs a student's code. Each back end provides it."""

from collections.abc import Sequence
from typing import Annotated, Protocol

from msgspec import Meta, Struct, field

from grader.core.outcome import Batch, Outcome, Patch, Step, Trouble
from grader.core.practice import Scenarios
from grader.core.values import Place

UNCONFINED = "none"
WASM = "wasm"

_Seconds = Annotated[float, Meta(gt=0, le=86400)]


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    """What a submission may use. Waiting for a core is not counted."""

    seconds_per_call: _Seconds = 2
    seconds_per_function: _Seconds = 30
    seconds_per_submission: _Seconds = 120
    memory_mb: Annotated[int, Meta(ge=64)] = 512

    @property
    def seconds_for_an_orphan(self) -> int:
        """The system's limit on a worker, which is reached only if the grader is gone."""
        return int(self.seconds_per_submission) + 60


class Environment(Struct):
    """What an assignment gives to the code that it marks."""

    packages: list[str]
    limits: Limits
    files: dict[str, bytes] = {}  # readable by these names
    is_trusted: bool = True  # False if the student could have edited it


class Sources(Struct):
    """The code that a worker loads."""

    pieces: list[tuple[str, str]]  # each with the full name of its module
    homes: dict[str, dict[str, str]]  # the module of each function, by exercise
    scenarios: dict[str, Scenarios] = {}  # by exercise
    imports: list[str] = []  # the packages whose values the calls hold
    loans: list[tuple[str, str]] = []  # exercise and function, to take from the references
    references: list[tuple[str, str]] = []  # module and source: all that the loans need
    plain: dict[str, int] = {}  # modules that only define functions, each with its one piece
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

    def load(self, *exercises: str) -> None: ...

    def call(
        self,
        exercise: str,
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

    def call_ahead(self, batches: Sequence[tuple[str, Batch]]) -> list[list[Outcome]]:
        """The outcomes of batches, each with its exercise, in one request and with a short wait.

        They stop short if the worker is lost, or ever was: `call` then finds the one at fault.
        """

    def try_versions(
        self, exercise: str, batch: Batch, versions: Sequence[Sequence[Patch]]
    ) -> list[list[Outcome]]:
        """Each version's outcomes. A call is stopped after so many steps, so the result repeats."""

    def trace(self, exercise: str, batch: Batch, not_into: Sequence[str]) -> list[Step]:
        """The first steps of the batch's one call, and the last."""

    def close(self) -> None: ...


class Runner(Protocol):
    isolation: str

    def open(self, sources: Sources) -> Program:
        """Nothing is shared with any other program, even one of the same sources."""

    def restart(self) -> None:
        """Recover from a SandboxError."""
