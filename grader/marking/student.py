"""What a check sees of the student: functions that look ordinary, and run somewhere else."""

import builtins
import functools
from collections.abc import Iterable
from typing import Any

from grader.core import codec
from grader.core.expected import satisfies
from grader.core.outcome import Batch, LazyCaller, Outcome
from grader.core.values import Call, Raises
from grader.course.cases import Cases
from grader.course.parts import Function
from grader.marking.conforming import conformed
from grader.marking.rubric import MismatchError
from grader.marking.stand_in import Reference


class CheckRun:
    """The calls that one run of one check makes."""

    def __init__(self, caller: LazyCaller, reference: Reference) -> None:
        self._caller, self.reference = caller, reference
        self.called: set[str] = set()
        self.last: Outcome | None = None  # the one that the check failed on, if it did

    def expect(self, name: str, cases: Cases, oracle: Function) -> None:
        if not cases:
            raise ValueError("a check was given no cases, so it could never fail")
        answers, room = cases.answers(oracle)
        outcomes = self._caller(Batch(name, cases.packed, room))
        self.called.add(name)
        for packed, outcome, expected in zip(cases.packed, outcomes, answers, strict=True):
            if not satisfies(outcome, expected):
                self.last = outcome
                raise MismatchError(name, packed, outcome, expected)

    def call(self, name: str, packed: bytes) -> Any:
        """Returns or raises what the student's function did."""
        model, room = self.reference.answer(name, packed)
        [self.last] = self._caller(Batch(name, [packed], room))
        self.called.add(name)
        if (trouble := self.last.trouble) is None:
            return conformed(self.last.value, model)
        for kind in (getattr(builtins, each, None) for each in trouble.types):
            if isinstance(kind, type) and issubclass(kind, Exception):
                raise kind.__new__(kind, trouble.message.removeprefix(f"{trouble.types[0]}: "))
        raise MismatchError(name, packed, self.last, ...)


class StudentCode:
    """The `student` fixture. It has no public name of its own, which could hide a function's."""

    def __init__(self, run: CheckRun) -> None:
        self._run = run

    def __getattr__(self, name: str) -> "StudentFunction":
        if name.startswith("_"):
            raise AttributeError(name)
        self._run.reference.require(name)
        return StudentFunction(self._run, name)


class StudentFunction:
    def __init__(self, run: CheckRun, name: str) -> None:
        self.run, self.name = run, name

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        return self.run.call(self.name, codec.pack(Call(*arguments, **keywords)))


def expect_same(function: StudentFunction, oracle: Function, cases: Iterable[Any]) -> None:
    """On every case, the student's function gives what `oracle` gives, or allows."""
    __tracebackhide__ = True
    if not isinstance(function, StudentFunction):
        raise TypeError("the first argument must be the student's function, such as student.mean")
    function.run.expect(function.name, Cases.of(cases), oracle)


def expect_raises(function: StudentFunction, kind: type[Exception], cases: Iterable[Any]) -> None:
    """On every case, the student's function raises `kind`."""
    __tracebackhide__ = True
    expect_same(function, _raising(kind.__name__), cases)


@functools.cache
def _raising(kind: str) -> Function:
    return lambda *arguments, **keywords: Raises(kind)
