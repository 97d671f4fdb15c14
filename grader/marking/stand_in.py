"""The course's own code, which is trusted, run in this process in a student's place."""

import functools
from typing import Any

from grader.core import codec
from grader.core.expected import as_outcome
from grader.core.outcome import Batch, Outcome, Trouble, room_for
from grader.core.values import Opaque, Raises, UnsupportedError, type_names
from grader.course.model import Exercise, suggestion
from grader.course.parts import Function
from grader.course.solutions import Solutions


def result_of(function: Function, packed: bytes) -> Any:
    """Of one of the course's own functions, as a worker would send it."""
    arguments, keywords = codec.unpack_arguments(packed)
    try:
        return codec.as_result(function(*arguments, **keywords))
    except UnsupportedError as error:
        return Opaque(error.description)


def behaviour(function: Function, packed: bytes) -> Any:
    """What that function does, as an expectation."""
    try:
        return result_of(function, packed)
    except Exception as error:
        return Raises(type(error))


class StandIn:
    """A Caller for the reference, with any of its functions or classes replaced."""

    def __init__(self, solutions: Solutions, exercise: Exercise, /, **replaced: Function) -> None:
        self.code = solutions.with_scenarios(exercise, replaced)
        self._solutions = solutions
        self.last_error: Exception | None = None

    def __call__(self, batch: Batch) -> list[Outcome]:
        with self._solutions.among_the_files():
            return [self._outcome(getattr(self.code, batch.function), call) for call in batch.calls]

    def _outcome(self, function: Function, packed: bytes) -> Outcome:
        try:
            return as_outcome(result_of(function, packed))
        except Exception as error:
            self.last_error = error
            types = type_names(error)
            return Outcome(trouble=Trouble("raised", f"{types[0]}: {error}", types))


class Reference:
    """What a check may call, and what the reference gives for each call."""

    def __init__(self, solutions: Solutions, exercise: Exercise) -> None:
        self.code = solutions.with_scenarios(exercise, {})
        self.names = [*exercise.functions, *solutions.scenarios(exercise).by_name]
        self.answer = functools.lru_cache(4096)(self._answer)  # kept for the next student

    def require(self, name: str) -> None:
        if name not in self.names:
            raise AttributeError(
                f"student.{name} is neither in the exercise's 'functions' nor a scenario. "
                f"{suggestion(name, self.names)}"
            )

    def _answer(self, name: str, packed: bytes) -> tuple[Any, int]:
        """As an expectation, and with the room that a result needs."""
        answer = behaviour(getattr(self.code, name), packed)
        if isinstance(answer, Opaque):
            raise UnsupportedError(f"{name} returns {answer.description}, which")
        return answer, room_for([answer])
