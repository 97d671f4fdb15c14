"""What marks are measured against: a course's hidden checks, or a handout's practice cases."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import NamedTuple

from grader.core.expected import satisfies
from grader.core.practice import Check, Practice, Probe
from grader.core.result import Status
from grader.course.model import Exercise
from grader.course.parts import Curve, Diagram
from grader.marking.student import Caller
from grader.runner import wire
from grader.runner.replies import Outcome
from grader.runner.wire import Loan


class Verdict(NamedTuple):
    status: Status
    failure: BaseException | None = None  # may show a hidden input: for staff alone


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
        for probe, outcome in zip(probes, try_probes(probes, caller), strict=True):
            if not satisfies(outcome, probe.expected):
                return Verdict(status_of(outcome, exercise))
        return Verdict("passed")

    def practice(self, exercise: Exercise) -> Practice:
        return self._practice[exercise.id]

    def figures(self, exercise: Exercise) -> list[Curve | Diagram]:
        return self.practice(exercise).figures


def try_probes(probes: Sequence[Probe], caller: Caller) -> list[Outcome]:
    return [
        outcome
        for function, run in itertools.groupby(probes, lambda probe: probe.function)
        for outcome in caller(function, [wire.pack(probe.arguments) for probe in run])
    ]


def status_of(wrong: Outcome | None, exercise: Exercise) -> Status:
    trouble = wrong.trouble if wrong else None
    if trouble is None:
        return "failed"
    unwritten = "NotImplementedError" in trouble.types and trouble.inside in exercise.functions
    if unwritten or trouble.kind == "absent":
        return "missing"
    return "timeout" if trouble.kind == "timeout" else "error"
