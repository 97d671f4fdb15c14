"""What marks are measured against: a course's hidden checks, or a handout's practice cases."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from typing import NamedTuple

from grader.core.expected import satisfies
from grader.core.outcome import Caller, Outcome
from grader.core.practice import Check, Curve, Diagram, Practice, Probe, Scenarios, try_probes
from grader.core.result import Status
from grader.course.model import Exercise
from grader.runner.wire import Loan


class Verdict(NamedTuple):
    status: Status
    failure: BaseException | None = None  # may show a hidden input: for staff alone
    called: Collection[str] = ()  # functions and scenarios


class Rubric(ABC):
    is_practice = False

    @abstractmethod
    def checks(self, exercise: Exercise) -> list[Check]: ...

    @abstractmethod
    def judge(self, exercise: Exercise, check: Check, caller: Caller) -> Verdict: ...

    @abstractmethod
    def practice(self, exercise: Exercise) -> Practice: ...

    @abstractmethod
    def figures(self, exercise: Exercise) -> list[Curve | Diagram]: ...

    def probes(self, exercise: Exercise) -> dict[str, list[Probe]]:
        return self.practice(exercise).probes

    def scenarios(self, exercise: Exercise) -> Scenarios:
        return self.practice(exercise).scenarios

    def loans(self, exercise: Exercise) -> list[Loan]:
        """The references that may stand in for the student's earlier exercises."""
        return []

    def search(
        self, exercise: Exercise, check: Check, fails: Callable[[Probe], bool]
    ) -> Probe | None:
        """A small failing case, where no practice case shows the failure."""
        return None


class PracticeRubric(Rubric):
    is_practice = True

    def __init__(self, practice: dict[str, Practice]) -> None:
        self._practice = practice

    def checks(self, exercise: Exercise) -> list[Check]:
        return self.practice(exercise).checks

    def judge(self, exercise: Exercise, check: Check, caller: Caller) -> Verdict:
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
