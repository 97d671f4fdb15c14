"""Derives an exercise's practice data by running its checks on the practice cases.

So an author writes each check once, and a handout can do without the reference.
"""

import functools
import inspect
from collections.abc import Callable

from grader.core.errors import CourseError
from grader.core.expected import Raises, as_outcome, is_number, plain, satisfies
from grader.core.practice import Check, Practice, Probe, Symptoms
from grader.course.cases import Cases, mirrored
from grader.course.model import Exercise, suggestion
from grader.course.parts import Arguments, Function
from grader.course.solutions import Solutions
from grader.marking.student import Student, behaviour, in_process
from grader.runner import wire
from grader.runner.replies import Outcome


class Recorder(Student):
    """A student who is the reference, and who writes down all that a check asks."""

    def __init__(self, solutions: Solutions, exercise: Exercise) -> None:
        reference = vars(solutions.reference(exercise))
        self._functions = {name: reference[name] for name in exercise.functions}
        super().__init__(in_process(self._functions))
        self._workings = solutions.workings(exercise)
        self._probes: list[Probe] = []
        # How to make more probes like them, by function and family.
        self._makers: dict[tuple[str, str], Callable[[Arguments], Probe]] = {}

    def _expect(self, name: str, cases: Cases, oracle: Function) -> None:
        super()._expect(name, cases, oracle)
        make = self._makers[name, cases.family] = functools.partial(
            self._probe, name, oracle, cases.when
        )
        self._probes += map(make, cases)

    def _call(self, name: str, arguments: Arguments) -> Outcome:
        expected = behaviour(self._functions[name], wire.pack(arguments))
        self._probes.append(self._probe(name, lambda *_: expected, "", arguments))
        return super()._call(name, arguments)

    def _probe(self, name: str, oracle: Function, when: str, arguments: Arguments) -> Probe:
        packed = wire.pack(arguments)
        expected = plain(oracle(*wire.unpack(packed)))
        worked = None if isinstance(expected, Raises) else self._workings.get(name)
        return Probe(
            name, arguments, expected, when, worked(*wire.unpack(packed)) if worked else None
        )


def practice_from(
    solutions: Solutions, exercise: Exercise, checks: list[Check], probes: dict[str, list[Probe]]
) -> Practice:
    reference = vars(solutions.reference(exercise))
    parameters = {
        name: list(inspect.signature(reference[name]).parameters) for name in exercise.functions
    }
    practice = Practice(checks, probes, parameters)
    for mistake in solutions.mistakes(exercise):
        if mistake.of not in reference:
            raise CourseError(
                f"{solutions.course.private(exercise, 'mistakes.py')}: "
                f"{mistake.behaviour.__name__} "
                f"is a mistake of '{mistake.of}', which the reference lacks. "
                f"{suggestion(mistake.of, exercise.functions)}"
            )
        if calls := [wire.pack(probe.arguments) for probe in practice.probes_of(mistake.of)]:
            outcomes = [behaviour(mistake, call) for call in calls]
            practice.mistakes.append(Symptoms(mistake.of, mistake.diagnoses, outcomes))
    for name in exercise.functions:
        if all(
            (is_number(probe.expected) or isinstance(probe.expected, Raises))
            and satisfies(
                as_outcome(behaviour(reference[name], wire.pack(mirrored(probe.arguments)))),
                probe.expected,
            )
            for probe in practice.probes_of(name)
        ):
            practice.symmetric.append(name)
    return practice
