"""Calls to a student's code, and what comes of them."""

from collections.abc import Callable, Iterable
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from grader.core.codec import size_of
from grader.core.values import Place

Text = Annotated[str, Meta(max_length=5000)]

LEAST_ROOM = 20_000


class Batch(Struct):
    """Calls to one function or scenario."""

    function: str
    calls: list[bytes]  # packed
    room: int = LEAST_ROOM  # elements and characters that each result may have


def room_for(expected: Iterable[Any]) -> int:
    """A result far larger than the right one is wrong, so no time is spent on sending it."""
    return LEAST_ROOM + 2 * max(map(size_of, expected), default=0)


class Frame(Struct, frozen=True, array_like=True):
    """One of the student's functions that was running at a crash."""

    place: Place
    function: Text
    call: Text  # with its arguments


class Trouble(Struct, frozen=True):
    """Why a call gave no value, or why a top-level statement was skipped."""

    kind: Literal["raised", "syntax", "absent", "misnamed", "memory", "timeout", "died"]
    message: Text
    types: tuple[Text, ...] = ()  # the exception's class and its bases
    place: Place | None = None
    inside: Text = ""  # the student's function or method that raised
    plain: Text = ""  # the message in a first-year student's words, with the values involved
    stack: tuple[Frame, ...] = ()  # from the outermost, if there is more than one


class Outcome(Struct, array_like=True):
    value: Any = None
    printed: Text = ""
    trouble: Trouble | None = None
    steps: int = 0  # lines run, where they were counted

    @property
    def is_stuck(self) -> bool:
        return self.trouble is not None and self.trouble.kind in ("timeout", "memory")


class Patch(Struct, frozen=True, array_like=True):
    """Other code for one of the student's functions."""

    module: str
    function: str  # or `Class.method`
    source: str


class Step(Struct, array_like=True):
    """A line that ran, and what came of it."""

    place: Place
    changed: dict[Text, Any]  # variables; a call that is not followed stands as its own text
    returned: list[Any] = []  # one value, if it left a function
    is_part: bool = False  # it is a comprehension or a lambda, inside its line


Caller = Callable[[Batch], list[Outcome]]
LazyCaller = Callable[[Batch], Iterable[Outcome]]  # may make a call only when its outcome is read
