"""The things that an author declares in `mistakes.py`, `inputs.py` and `working.py`."""

from collections.abc import Callable, Sequence
from typing import Any

from msgspec import Struct

from grader.core.result import Diagnosis, Table, Working

Function = Callable[..., Any]


class Mistake(Struct):
    of: str
    behaviour: Function
    diagnoses: list[Diagnosis]

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        return self.behaviour(*arguments, **named)

    def __mro_entries__(self, bases: object) -> tuple[Function]:
        """Lets one wrong class build on another."""
        return (self.behaviour,)


def mistake(*, of: str, same_as: Sequence[Mistake] = ()) -> Callable[[Function], Mistake]:
    """Declare a wrong function or class. Its name is the id and its docstring the feedback.

    With `same_as` it is another form of an earlier mistake, or several of them at once.
    """

    def declare(behaviour: Function) -> Mistake:
        message = " ".join((behaviour.__doc__ or "").split())
        if not message and not same_as:
            raise ValueError(f"{behaviour.__name__} needs a docstring, which is its feedback")
        inherited = [diagnosis for other in same_as for diagnosis in other.diagnoses]
        return Mistake(of, behaviour, inherited or [Diagnosis(behaviour.__name__, message)])

    return declare


class Family(Struct):
    """Inputs of one kind. A tuple from the strategy is the arguments; anything else is one."""

    strategy: Any
    when: str = ""  # completes "It goes wrong only when ..."
    hidden: int = 100
    practice: int = 8
    examples: Sequence[Any] = ()  # practice cases to show before the drawn ones


class Worked(Struct):
    of: str
    explain: Callable[..., Working]

    def __call__(self, *arguments: Any, **named: Any) -> Working:
        return self.explain(*arguments, **named)


def working(*, of: str) -> Callable[[Callable[..., Working]], Worked]:
    """Declare how to work a function out by hand: the same arguments in, a `Working` out."""
    return lambda explain: Worked(of, explain)


def table(columns: Sequence[str], rows: Sequence[Sequence[Any]], title: str = "") -> Table:
    """A table for a `Working`. Floats are shown to four decimals."""
    return Table(list(columns), [[_cell(value) for value in row] for row in rows], title)


def _cell(value: Any) -> str:
    return f"{round(value, 4) + 0:.4f}" if isinstance(value, float) else str(value)
