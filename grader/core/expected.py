"""What counts as a right outcome: a plain value, or one of a few ways to allow several.

Checks, practice cases and misconceptions all speak this language, and it survives as JSON.
"""

import math
from typing import Any

from msgspec import Struct

from grader.runner.replies import Outcome, Trouble
from grader.runner.wire import Opaque, as_key, from_wire, to_wire

TOLERANCE = 1e-6  # absolute or relative: room for an epsilon inside a logarithm


class AnyOf:
    """Any one of these is right, such as each of several tied optima. With none, nothing is."""

    def __init__(self, *options: Any) -> None:
        self.options = list(options)


class Between(Struct):
    """A number from `low` up to, and not including, `high`."""

    low: float
    high: float


class DictWith(Struct):
    """A dict with these entries. It may have more, if their values match `others`."""

    entries: dict[Any, Any]
    others: Any = ...  # `...` matches anything, here and elsewhere


class Raises:
    """The call raises this exception or a subclass, with `saying` somewhere in its message."""

    def __init__(self, kind: type[BaseException] | str, saying: str = "") -> None:
        self.name = kind if isinstance(kind, str) else kind.__name__
        self.saying = saying


def satisfies(outcome: Outcome, expected: Any) -> bool:
    if (trouble := outcome.trouble) is None:
        if (
            type(expected) is type(outcome.value) is float
            and abs(outcome.value - expected) < TOLERANCE
        ):
            return True  # nearly every call ends here
        return matches(outcome.value, expected)
    return any(
        isinstance(one, Raises) and one.name in trouble.types and one.saying in trouble.message
        for one in alternatives(expected)
    )


def matches(value: Any, expected: Any) -> bool:
    if is_number(expected):
        return is_number(value) and math.isclose(
            value, expected, rel_tol=TOLERANCE, abs_tol=TOLERANCE
        )
    match expected:
        case str():
            return type(value) is str and value == expected
        case AnyOf():
            return any(matches(value, option) for option in expected.options)
        case list():
            return (
                type(value) is list
                and len(value) == len(expected)
                and all(map(matches, value, expected))
            )
        case dict():
            return matches(value, DictWith(expected, AnyOf()))
        case DictWith(entries, others):
            return (
                type(value) is dict
                and entries.keys() <= value.keys()
                and all(matches(item, entries.get(key, others)) for key, item in value.items())
            )
        case Between(low, high):
            return is_number(value) and low <= value < high
    return expected is ... or (type(value) is type(expected) and value == expected)


def is_number(value: Any) -> bool:
    return type(value) is float or type(value) is int


def alternatives(expected: Any) -> list[Any]:
    if not isinstance(expected, AnyOf):
        return [expected]
    return [one for option in expected.options for one in alternatives(option)]


def instance(expected: Any) -> Any:
    """One value that matches."""
    match expected:
        case AnyOf():
            return instance(expected.options[0])
        case Between(low, high):
            return (low + high) / 2
        case list():
            return [instance(item) for item in expected]
        case dict(entries) | DictWith(entries):
            return {key: instance(item) for key, item in entries.items()}
    return expected


def as_outcome(expected: Any) -> Outcome:
    """One outcome that satisfies."""
    value = instance(expected)
    if isinstance(value, Raises):
        return Outcome(
            trouble=Trouble("raised", f"{value.name} {value.saying}", (value.name, "Exception"))
        )
    return Outcome(value)


def plain(expected: Any) -> Any:
    """An author's value as a worker would report it: tuples as lists, numpy as Python."""
    kind = type(expected)
    if kind is str or kind is Raises or (kind is float and math.isfinite(expected)):
        return expected
    if kind is AnyOf:
        return AnyOf(*map(plain, expected.options))
    return from_json(to_json(expected))


def to_json(expected: Any) -> Any:
    match expected:
        case AnyOf():
            return {"any_of": to_json(expected.options)}
        case Between(low, high):
            return {"between": [float(low), float(high)]}
        case DictWith(entries, others):
            return {"dict_with": to_json([entries, others])}
        case Raises():
            return {"raises": [expected.name, expected.saying]}
        case Opaque():
            return {"opaque": expected.description}
        case list() | tuple():
            return [to_json(item) for item in expected]
        case dict():
            return {"dict": [[to_wire(key), to_json(item)] for key, item in expected.items()]}
    return {"anything": True} if expected is ... else to_wire(expected)


def from_json(data: Any) -> Any:
    match data:
        case list():
            return [from_json(item) for item in data]
        case {"any_of": options}:
            return AnyOf(*from_json(options))
        case {"between": bounds}:
            return Between(*bounds)
        case {"dict_with": parts}:
            return DictWith(*from_json(parts))
        case {"raises": parts}:
            return Raises(*parts)
        case {"dict": pairs}:
            return {as_key(from_wire(key)): from_json(item) for key, item in pairs}
        case {"anything": _}:
            return ...
    return from_wire(data)
