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


class Student:
    """The `student` fixture. Its own names start with _, so that none hides a function's."""

    def __init__(self, caller: LazyCaller, reference: Reference) -> None:
        self._caller, self._reference = caller, reference
        self._called: set[str] = set()
        self._last: Outcome | None = None

    def __getattr__(self, name: str) -> "StudentFunction":
        if name.startswith("_"):
            raise AttributeError(name)
        self._reference.require(name)
        return StudentFunction(self, name)

    def _expect(self, name: str, cases: Cases, oracle: Function) -> None:
        if not cases:
            raise ValueError("a check was given no cases, so it could never fail")
        answers, room = cases.answers(oracle)
        outcomes = self._caller(Batch(name, cases.packed, room))
        self._called.add(name)
        for packed, outcome, expected in zip(cases.packed, outcomes, answers, strict=True):
            if not satisfies(outcome, expected):
                self._last = outcome
                raise MismatchError(name, packed, outcome, expected)

    def _call(self, name: str, packed: bytes) -> Any:
        model, room = self._reference.answer(name, packed)
        [self._last] = self._caller(Batch(name, [packed], room))
        self._called.add(name)
        if (trouble := self._last.trouble) is None:
            return conformed(self._last.value, model)
        for kind in (getattr(builtins, each, None) for each in trouble.types):
            if isinstance(kind, type) and issubclass(kind, Exception):
                raise kind.__new__(kind, trouble.message.removeprefix(f"{trouble.types[0]}: "))
        raise MismatchError(name, packed, self._last, ...)


class StudentFunction:
    def __init__(self, student: Student, name: str) -> None:
        self.student, self.name = student, name

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        return self.student._call(self.name, codec.pack(Call(*arguments, **keywords)))


def expect_same(function: StudentFunction, oracle: Function, cases: Iterable[Any]) -> None:
    """On every case, the student's function gives what `oracle` gives, or allows."""
    __tracebackhide__ = True
    if not isinstance(function, StudentFunction):
        raise TypeError("the first argument must be the student's function, such as student.mean")
    function.student._expect(function.name, Cases.of(cases), oracle)


def expect_raises(function: StudentFunction, kind: type[Exception], cases: Iterable[Any]) -> None:
    """On every case, the student's function raises `kind`."""
    __tracebackhide__ = True
    expect_same(function, _raising(kind.__name__), cases)


@functools.cache
def _raising(kind: str) -> Function:
    return lambda *arguments, **keywords: Raises(kind)
