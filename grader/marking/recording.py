"""Derives an exercise's practice data by running its checks on the practice cases.

So an author writes each check once, and a handout can do without the reference.
"""

import functools
import inspect
from collections.abc import Callable
from typing import Any

from grader.core import codec
from grader.core.errors import CourseError
from grader.core.expected import as_outcome, is_number, satisfies
from grader.core.outcome import Batch, Caller
from grader.core.practice import Check, Practice, Probe, Symptoms
from grader.core.values import AnyOf, Call, Raises
from grader.course.cases import Cases
from grader.course.model import Exercise, suggestion
from grader.course.parts import Function, Worked
from grader.course.solutions import Solutions
from grader.marking.assertions import other_results_allowed
from grader.marking.stand_in import Reference, behaviour
from grader.marking.student import CheckRun


class Recorder(CheckRun):
    """A run on the reference, which writes down all that the check asks."""

    def __init__(self, caller: Caller, reference: Reference, workings: dict[str, Worked]) -> None:
        super().__init__(caller, reference)
        self._workings = workings
        self._probes: list[Probe] = []
        self._direct: list[Probe] = []  # those that the check judges with its own `assert`
        # How to make more probes like them, by function and family.
        self.makers: dict[tuple[str, str], Callable[[Call], Probe]] = {}

    def expect(self, name: str, cases: Cases, oracle: Function) -> None:
        super().expect(name, cases, oracle)
        self.makers[name, cases.family] = functools.partial(self._ask, name, oracle, cases.when)
        for packed, expected in zip(cases.packed, cases.answers(oracle)[0], strict=True):
            self._probes.append(self._probe(name, packed, expected, cases.when))

    def call(self, name: str, packed: bytes) -> Any:
        probe = self._probe(name, packed, self.reference.answer(name, packed)[0], "")
        self._probes.append(probe)
        self._direct.append(probe)
        return super().call(name, packed)

    def _ask(self, name: str, oracle: Function, when: str, call: Call) -> Probe:
        case = Cases.of([call])
        return self._probe(name, case.packed[0], case.answers(oracle)[0][0], when)

    def _probe(self, name: str, packed: bytes, expected: Any, when: str) -> Probe:
        probe = Probe(name, codec.unpack_call(packed), expected, when)
        if name in self._workings and not isinstance(expected, Raises):
            call = codec.unpack_call(packed)
            probe.working = self._workings[name](*call, **call.keywords)
        return probe

    def finish(self, check: Function) -> list[Probe]:
        raised = {p.expected.name for p in self._direct if isinstance(p.expected, Raises)}
        perhaps = other_results_allowed(check, raised) if self._direct else None
        for probe in self._direct:
            probe.perhaps = perhaps
            if perhaps is None and isinstance(probe.expected, bool):  # to `==`, True is 1
                probe.perhaps = AnyOf(int(probe.expected))
        return self._probes


class BatchCollector(CheckRun):
    """Notes the batches that checks send, and takes every one to be right."""

    def __init__(self, caller: Caller, reference: Reference) -> None:
        super().__init__(caller, reference)
        self.batches: list[Batch] = []

    def expect(self, name: str, cases: Cases, oracle: Function) -> None:
        self.batches.append(Batch(name, cases.packed, cases.answers(oracle)[1]))


def practice_from(
    solutions: Solutions, exercise: Exercise, checks: list[Check], probes: dict[str, list[Probe]]
) -> Practice:
    reference = Reference(solutions, exercise)
    functions = {name: getattr(reference.code, name) for name in reference.names}
    parameters = {name: _parameters(function) for name, function in functions.items()}
    practice = Practice(checks, probes, parameters, scenarios=solutions.scenarios(exercise))
    for mistake in solutions.mistakes(exercise):
        if not hasattr(reference.code, mistake.of):
            raise CourseError(
                f"{solutions.course.private(exercise, 'mistakes.py')}: "
                f"{mistake.behaviour.__name__} is a mistake of '{mistake.of}', which the reference "
                f"lacks. {suggestion(mistake.of, reference.names)}"
            )
        wrong = solutions.with_scenarios(exercise, {mistake.of: mistake.behaviour})
        for name in reference.names:
            affected = mistake.of in (name, *practice.scenarios.functions_behind(name))
            if affected and (tried := practice.probes_of(name)):
                outcomes = [behaviour(getattr(wrong, name), probe.packed) for probe in tried]
                practice.mistakes.append(Symptoms(name, mistake.diagnoses, outcomes))
    practice.symmetric = [
        name
        for name, function in functions.items()
        if all(_ignores_order(function, probe) for probe in practice.probes_of(name))
    ]
    return practice


def _parameters(function: Function) -> list[str]:
    parameters = inspect.signature(function).parameters.values()
    return [each.name for each in parameters if each.kind <= each.POSITIONAL_OR_KEYWORD]


def _ignores_order(function: Function, probe: Probe) -> bool:
    if not (is_number(probe.expected) or isinstance(probe.expected, Raises)):
        return False
    mirrored = behaviour(function, codec.pack(probe.arguments.mirrored()))
    return satisfies(as_outcome(mirrored), probe.expected)
