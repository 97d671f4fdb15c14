"""What a check sees of the student: functions that look ordinary, and run somewhere else."""

import builtins
import functools
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from grader.core.expected import Raises, as_outcome, plain, satisfies
from grader.course.cases import Cases
from grader.course.parts import Function
from grader.diagnosis.describe import call_text, expected_text, outcome_text
from grader.runner import wire
from grader.runner.replies import Outcome

# Makes calls to the function of this name, each with packed arguments.
Caller = Callable[[str, Sequence[bytes]], list[Outcome]]


class MismatchError(AssertionError):
    def __init__(
        self, function: str, arguments: Sequence[Any], outcome: Outcome, expected: Any
    ) -> None:
        self.function, self.arguments = function, arguments
        self.outcome, self.expected = outcome, expected

    @property
    def case(self) -> str:
        return (
            f"{call_text(self.function, self.arguments)} should give {expected_text(self.expected)}"
        )

    def __str__(self) -> str:
        return f"{self.case}, and gave {outcome_text(self.outcome)}"


class Student:
    """The `student` fixture."""

    def __init__(self, caller: Caller) -> None:
        self._caller = caller
        self._last: Outcome | None = None

    def __getattr__(self, name: str) -> "StudentFunction":
        if name.startswith("_"):
            raise AttributeError(name)
        return StudentFunction(self, name)

    def _expect(self, name: str, cases: Cases, oracle: Function) -> None:
        if not cases:
            raise ValueError("a check was given no cases, so it could never fail")
        answers = cases.answers(oracle)
        for arguments, outcome, expected in zip(
            cases, self._caller(name, cases.packed), answers, strict=True
        ):
            if not satisfies(outcome, expected):
                self._last = outcome
                raise MismatchError(name, arguments, outcome, expected)

    def _call(self, name: str, arguments: tuple[Any, ...]) -> Outcome:
        [self._last] = self._caller(name, [wire.pack(arguments)])
        return self._last


class StudentFunction:
    def __init__(self, student: Student, name: str) -> None:
        self.student, self.name = student, name

    def __call__(self, *arguments: Any) -> Any:
        outcome = self.student._call(self.name, arguments)
        if outcome.trouble is None:
            return outcome.value
        for name in outcome.trouble.types:
            kind = getattr(builtins, name, None)
            if isinstance(kind, type) and issubclass(kind, Exception):
                raise kind.__new__(kind, outcome.trouble.message)
        raise MismatchError(self.name, arguments, outcome, ...)


def expect_same(function: StudentFunction, oracle: Function, cases: Iterable[Any]) -> None:
    """On every case, the student's function gives what `oracle` gives, or allows."""
    __tracebackhide__ = True
    function.student._expect(
        function.name, cases if isinstance(cases, Cases) else Cases(cases), oracle
    )


def expect_raises(function: StudentFunction, kind: type[Exception], cases: Iterable[Any]) -> None:
    """On every case, the student's function raises `kind`."""
    __tracebackhide__ = True
    expect_same(function, _raising(kind.__name__), cases)


@functools.cache
def _raising(kind: str) -> Function:
    return lambda *arguments: Raises(kind)


def behaviour(function: Function, packed: bytes) -> Any:
    """What one of the course's own functions does, as an expectation."""
    try:
        return plain(function(*wire.unpack(packed)))
    except Exception as error:
        return Raises(type(error))


def in_process(functions: dict[str, Function]) -> Caller:
    """Lets the course's own code, which is trusted, stand in for a student's."""
    return lambda name, calls: [as_outcome(behaviour(functions[name], call)) for call in calls]
