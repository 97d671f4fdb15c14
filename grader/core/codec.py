"""The one way in which a value is written down: for a worker, from a worker, or in a file.

What JSON can hold stands as itself. Anything else is an object with one key, such as
`{"$tuple": [1, 2]}`. A value crosses whole or is refused. Workers import this.
"""

import binascii
import math
import numbers
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import msgspec

from grader.core import arrays
from grader.core.values import AnyOf, Between, Call, DictWith, Opaque, Raises, UnsupportedError

MAX_DEPTH = 100
MAX_SIZE = arrays.MAX_ELEMENTS  # elements and characters in one value
FLOAT_INT_BITS = 1000  # a longer whole number may not fit a float
TAG_MARK = b'"$'  # JSON without this holds only plain data

_SHORT_TEXT = 100
_COLLECTIONS = {tuple: "$tuple", set: "$set", frozenset: "$frozenset"}


class _TooLargeError(Exception):
    pass


class _Encoder:
    """An argument keeps its exact type. A result is its content, whatever subclass holds it."""

    def __init__(self, *, exact: bool, room: int) -> None:
        self.exact, self.room, self.depth = exact, room, 0

    def whole(self, value: Any) -> Any:
        kind = type(value).__name__[:60]
        try:
            return self(value)
        except _TooLargeError:
            raise UnsupportedError(f"a {kind} that is too large or holds itself") from None

    def spend(self, size: int) -> None:
        self.room -= size
        if self.room < 0 or self.depth > MAX_DEPTH:
            raise _TooLargeError

    def __call__(self, value: Any) -> Any:
        kind = type(value)
        self.spend(1 + len(value) if kind is str or kind is bytes else 1)
        if value is None or kind is bool:
            return value
        if kind is str:
            return value if value.isascii() else _valid_text(value)
        if kind is float:
            return value if math.isfinite(value) else {"$float": repr(value)}
        if kind is int:
            self.spend(value.bit_length() // 64)
            return value if value.bit_length() <= FLOAT_INT_BITS else {"$int": hex(value)}
        self.depth += 1
        encoded = self._compound(value, kind)
        self.depth -= 1
        return encoded

    def _compound(self, value: Any, kind: type) -> Any:
        if kind is list:
            return list(map(self, value))
        if kind is dict:
            if all(type(key) is str and key[:1] != "$" for key in value):
                return {self(key): self(item) for key, item in value.items()}
            return {"$dict": [[self(key), self(item)] for key, item in value.items()]}
        if kind in _COLLECTIONS:
            items = list(map(self, value))
            # A set's own order changes from run to run.
            return {_COLLECTIONS[kind]: items if kind is tuple else sorted(items, key=repr)}
        if kind is bytes:
            return {"$bytes": binascii.b2a_base64(value, newline=False).decode()}
        if (encoded := self._own_type(value)) is not None:
            return encoded
        if not self.exact and (content := _content(value)) is not value:
            return self(content)
        if (encoded := arrays.encode(value, self)) is not None:
            return encoded
        raise UnsupportedError(f"an object of type {_valid_text(kind.__name__[:60])}")

    def _own_type(self, value: Any) -> Any:
        match value:
            case Call():
                arguments = list(map(self, value))
                return {"$call": [arguments, self(value.keywords)]} if value.keywords else arguments
            case AnyOf():
                return {"$any_of": list(map(self, value.options))}
            case Between(low, high):
                return {"$between": [self(float(low)), self(float(high))]}
            case DictWith(entries, others):
                return {"$dict_with": [self(entries), self(others)]}
            case Raises():
                return {"$raises": [value.name, value.saying]}
            case Opaque():
                return {"$opaque": value.description}
        return {"$anything": True} if value is ... else None


def _valid_text(text: str) -> str:
    if text.encode(errors="replace").decode() != text:
        raise UnsupportedError("text that is not valid Unicode")
    return text


def _content(value: Any) -> Any:
    """The built-in value that a result holds, without whatever its class overrides."""
    match value:
        case str():
            return str.__str__(value)
        case int():
            return int.__int__(value)
        case float():
            return float.__float__(value)
        case Mapping():
            return dict(value.items())
    for kind in (list, *_COLLECTIONS):
        if isinstance(value, kind):
            return kind(value)
    if (item := arrays.item_of(value)) is not value:
        return item
    if isinstance(value, numbers.Number) and not isinstance(value, complex):
        return float(value)  # type: ignore[arg-type]
    return bytes(value) if isinstance(value, bytes | bytearray) else value


def _is_its_own_encoding(value: Any) -> bool:
    """True of most results, which then need no encoder."""
    if type(value) is float:
        return math.isfinite(value)
    return type(value) is str and len(value) < _SHORT_TEXT and value.isascii()


def encode(value: Any) -> Any:
    """As JSON's types, to be decoded as the very same types. Raises UnsupportedError."""
    return _Encoder(exact=True, room=MAX_SIZE).whole(value)


def encode_result(value: Any, room: int = MAX_SIZE) -> Any:
    """What a student's function returned. If that cannot cross, its description does."""
    if _is_its_own_encoding(value):
        return value
    try:
        return _Encoder(exact=False, room=room).whole(value)
    except UnsupportedError as error:
        return {"$opaque": error.description}


def as_result(value: Any) -> Any:
    """A course's value, as it would be had a worker sent it. Raises UnsupportedError."""
    if _is_its_own_encoding(value):
        return value
    return decode(_Encoder(exact=False, room=MAX_SIZE).whole(value))


def size_of(value: Any) -> int:
    encoder = _Encoder(exact=False, room=MAX_SIZE)
    encoder.whole(value)
    return MAX_SIZE - encoder.room


_DECODERS: dict[str, Callable[[Any], Any]] = {
    "$tuple": tuple,
    "$set": set,
    "$frozenset": frozenset,
    "$dict": dict,
    "$bytes": binascii.a2b_base64,
    "$float": {"nan": math.nan, "inf": math.inf, "-inf": -math.inf}.__getitem__,
    "$int": lambda digits: int(digits, 16),
    "$opaque": lambda description: Opaque(str.__str__(description)[:500]),
}
_COURSE_DECODERS: dict[str, Callable[[Any], Any]] = _DECODERS | {
    "$call": lambda parts: Call(*parts[0], **parts[1]),
    "$any_of": lambda options: AnyOf(*options),
    "$between": lambda bounds: Between(*bounds),
    "$dict_with": lambda parts: DictWith(*parts),
    "$raises": lambda parts: Raises(*parts),
    "$anything": lambda _: ...,
}


def decode(data: Any, *, trusted: bool = True) -> Any:
    """Raises ValueError for anything that the encoder could not have written."""
    try:
        return _decoded(data, trusted, depth=0)
    except Exception as error:  # numpy and pandas refuse nonsense in many ways
        raise ValueError(f"not a value: {error}") from error


def _decoded(data: Any, trusted: bool, depth: int) -> Any:
    if not isinstance(data, list | dict):
        return data
    if depth > 3 * MAX_DEPTH:  # a dict's tag, its list of pairs and a pair make one level
        raise ValueError("nested too deeply")
    if isinstance(data, list):
        return [_decoded(item, trusted, depth + 1) for item in data]
    tag = next(iter(data), "")
    if not tag.startswith("$"):
        return {key: _decoded(item, trusted, depth + 3) for key, item in data.items()}
    parts = _decoded(data[tag], trusted, depth + 1)
    decoders = _COURSE_DECODERS if trusted else _DECODERS
    return decoders[tag](parts) if tag in decoders else arrays.decode(tag, parts, trusted)


def pack(value: Any) -> bytes:
    return msgspec.json.encode(encode(value))


def unpack(packed: bytes) -> Any:
    data = msgspec.json.decode(packed)
    return decode(data) if TAG_MARK in packed else data


def unpack_arguments(packed: bytes) -> tuple[Sequence[Any], dict[str, Any]]:
    """A fresh copy of a call's arguments and keywords, which the callee may change as it likes."""
    call = unpack(packed)
    return call, call.keywords if type(call) is Call else {}


def unpack_call(packed: bytes) -> Call:
    arguments, keywords = unpack_arguments(packed)
    return Call(*arguments, **keywords)
