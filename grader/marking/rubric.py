"""What marks are measured against: a course's hidden checks, or a handout's practice cases."""

import functools
import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from typing import Any, NamedTuple

from grader.core import arrays, codec
from grader.core.expected import satisfies
from grader.core.outcome import Batch, LazyCaller, Outcome
from grader.core.practice import Check, Curve, Diagram, Practice, Probe, Scenarios, try_probes
from grader.core.result import Status, total
from grader.course.model import Exercise
from grader.diagnosis.describe import call_text, expected_text, outcome_text


class MismatchError(AssertionError):
    def __init__(self, function: str, packed: bytes, outcome: Outcome, expected: Any) -> None:
        self.function, self.packed = function, packed
        self.outcome, self.expected = outcome, expected

    @property
    def case(self) -> str:
        call = _packed_call_text(self.function, self.packed)
        return f"{call} should give {expected_text(self.expected)}"

    def __str__(self) -> str:
        return f"{self.case}, and gave {outcome_text(self.outcome)}"


@functools.lru_cache(256)  # most of a class fails on the same few cases
def _packed_call_text(function: str, packed: bytes) -> str:
    return call_text(function, codec.unpack_call(packed))


class Loan(NamedTuple):
    """A reference function that stands in for the student's."""

    exercise: str
    function: str


class Verdict(NamedTuple):
    status: Status
    mismatch: MismatchError | None = None  # may show a hidden input: for staff alone
    called: Collection[str] = ()  # functions and scenarios


class Rubric(ABC):
    is_practice = False

    def __init__(self) -> None:
        self._imports: dict[str, set[str]] = {}

    @abstractmethod
    def checks(self, exercise: Exercise) -> list[Check]: ...

    @abstractmethod
    def judge(self, exercise: Exercise, check: Check, caller: LazyCaller) -> Verdict: ...

    @abstractmethod
    def practice(self, exercise: Exercise) -> Practice: ...

    @abstractmethod
    def figures(self, exercise: Exercise) -> list[Curve | Diagram]: ...

    def shares(self, exercise: Exercise) -> dict[str, float]:
        """Each check's points, rounded so that they still add up to the whole."""
        checks, whole = self.checks(exercise), exercise.code.points if exercise.code else 0
        running = list(itertools.accumulate((check.weight for check in checks), initial=0.0))
        marks = [total([whole * part / running[-1]]) for part in running]
        steps = (total([upto - before]) for before, upto in itertools.pairwise(marks))
        return dict(zip((check.id for check in checks), steps, strict=True))

    def probes(self, exercise: Exercise) -> dict[str, list[Probe]]:
        return self.practice(exercise).probes

    def scenarios(self, exercise: Exercise) -> Scenarios:
        return self.practice(exercise).scenarios

    def batches(self, exercise: Exercise) -> list[Batch]:
        """Those that right code is sure to be sent, as far as they are known."""
        return []

    def imports(self, exercise: Exercise) -> set[str]:
        """The packages that a worker needs to rebuild the arguments."""
        if exercise.id not in self._imports:
            calls = b"".join(p.packed for each in self.probes(exercise).values() for p in each)
            self._imports[exercise.id] = arrays.packages_in(calls)
        return self._imports[exercise.id]

    def references(self, loans: tuple[Loan, ...]) -> list[tuple[str, str]]:
        """The modules that these loans need, by name; none if nothing can be lent."""
        return []

    def search(
        self, exercise: Exercise, check: Check, fails: Callable[[Probe], bool]
    ) -> Probe | None:
        """A small failing case, where no practice case shows the failure."""
        return None


class PracticeRubric(Rubric):
    is_practice = True

    def __init__(self, practice: dict[str, Practice]) -> None:
        super().__init__()
        self._practice = practice

    def checks(self, exercise: Exercise) -> list[Check]:
        return self.practice(exercise).checks

    def judge(self, exercise: Exercise, check: Check, caller: LazyCaller) -> Verdict:
        probes = self.practice(exercise).probes[check.id]
        status: Status = "passed"
        for probe, outcome in zip(probes, try_probes(probes, caller), strict=True):
            if satisfies(outcome, probe.expected):
                continue
            wrong = status_of(outcome, exercise)
            if wrong == "missing" or probe.perhaps is None or not satisfies(outcome, probe.perhaps):
                return Verdict(wrong)
            status = "ungraded"
        return Verdict(status)

    def practice(self, exercise: Exercise) -> Practice:
        return self._practice[exercise.id]

    def figures(self, exercise: Exercise) -> list[Curve | Diagram]:
        return self.practice(exercise).figures


def status_of(wrong: Outcome | None, exercise: Exercise) -> Status:
    trouble = wrong.trouble if wrong else None
    if trouble is None:
        return "failed"
    owner = trouble.inside.partition(".")[0]
    unwritten = "NotImplementedError" in trouble.types and owner in exercise.functions
    if unwritten or trouble.kind == "absent":
        return "missing"
    return "timeout" if trouble.kind == "timeout" else "error"
