"""The few types that the kit adds to Python's own: a call, and the ways to allow several results.

Workers import this, so it uses the standard library alone.
"""

from typing import Any, Self

Place = tuple[int, int]  # a piece of the student's source, and a line in it


class Call(tuple[Any, ...]):
    """The arguments of one call. Write `Call(x, k=3)` for a case with keyword arguments."""

    keywords: dict[str, Any]

    def __new__(cls, /, *arguments: Any, **keywords: Any) -> Self:
        call = super().__new__(cls, arguments)
        call.keywords = keywords
        return call

    @classmethod
    def of(cls, case: Any) -> "Call":
        """A tuple is the arguments, and anything else is one argument."""
        if isinstance(case, Call):
            return case
        return cls(*case) if isinstance(case, tuple) else cls(case)

    def mirrored(self) -> "Call":
        """The same call with its first list in reverse order."""
        if self and isinstance(self[0], list):
            return Call(self[0][::-1], *self[1:], **self.keywords)
        return self


class Opaque:
    """Stands for a result that cannot cross. No reference gives one, so it is never right."""

    def __init__(self, description: str) -> None:
        self.description = description

    def __repr__(self) -> str:
        return self.description


class AnyOf:
    """Any one of these is right, such as each of several tied optima. With none, nothing is."""

    def __init__(self, *options: Any) -> None:
        self.options = list(options)


class Between:
    """A number from `low` up to, and not including, `high`."""

    __match_args__ = ("low", "high")

    def __init__(self, low: float, high: float) -> None:
        self.low, self.high = low, high


class DictWith:
    """A dict with these entries. It may have more, if their values match `others`."""

    __match_args__ = ("entries", "others")

    def __init__(self, entries: dict[Any, Any], others: Any = ...) -> None:
        self.entries, self.others = entries, others  # `...` matches anything, here and elsewhere


class Raises:
    """The call raises this exception or a subclass, with `saying` somewhere in its message."""

    def __init__(self, kind: type[BaseException] | str, saying: str = "") -> None:
        self.name = kind if isinstance(kind, str) else kind.__name__
        self.saying = saying


def type_names(error: BaseException) -> tuple[str, ...]:
    """Its class and that one's bases, any of which a `Raises` may name."""
    return tuple(kind.__name__ for kind in type(error).__mro__)


class UnsupportedError(Exception):
    """A value that cannot cross whole."""

    def __init__(self, description: str) -> None:
        self.description = description

    def __str__(self) -> str:
        return (
            f"{self.description} cannot be an argument or a result. Use numbers, text, bytes, "
            "None, lists, tuples, sets, dicts, numpy arrays, Series or DataFrames; for any other "
            "object, write a scenario"
        )
