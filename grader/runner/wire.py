"""The plain data that crosses between the grader and a worker.

Requests are trusted, so they travel as marshal. Replies are not, so they travel as JSON.
"""

import marshal
import math
import numbers
import sys
from collections.abc import Mapping, Sequence
from typing import Any

MAX_DEPTH = 32
MAX_VALUE_SIZE = 20_000  # elements and characters in one returned value
MAX_INT_BITS = 1000  # beyond this an integer no longer fits a float
MAX_TEXT = 500  # characters kept of a call's printing or of an error message

# Marks a line as a reply. Any other line on the channel is a crash report, or noise.
REPLY_MARK = b"\x1e"
LENGTH_BYTES = 4
CONTROL_BYTES = 65536  # the longest message between the grader and a helper

Place = tuple[int, int]  # piece, line
Loan = tuple[str, bytes, Sequence[str]]  # module, source, the functions that it lends


class Opaque:
    """Stands for a returned object that is not plain data, so that it cannot pass as any."""

    def __init__(self, description: str) -> None:
        self.description = description

    def __repr__(self) -> str:
        return self.description

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Opaque) and other.description == self.description

    def __hash__(self) -> int:
        return hash(self.description)


class _TooLargeError(Exception):
    pass


def piece_name(index: int) -> str:
    """The file name that a piece of source is compiled under: safe to find in a crash report."""
    return f"<piece {index}>"


def pack(value: Any) -> bytes:
    return marshal.dumps(value)


def unpack(data: bytes) -> Any:
    return marshal.loads(data)


def frame(request: Any) -> bytes:
    data = pack(request)
    return len(data).to_bytes(LENGTH_BYTES) + data


def encodable(text: str) -> str:
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()


def to_wire(value: object) -> Any:
    """Reduce any object to JSON's types, dropping subclasses and whatever they override."""
    if isinstance(value, float) and math.isfinite(number := float.__float__(value)):
        return number
    try:
        return _reduce(value, MAX_DEPTH, [MAX_VALUE_SIZE])
    except _TooLargeError:
        return {"opaque": f"a {type(value).__name__} that is too large or holds itself"}


def _reduce(value: Any, depth: int, room: list[int]) -> Any:
    room[0] -= 1 + (len(value) if isinstance(value, str) else 0)
    if depth < 0 or room[0] < 0:
        raise _TooLargeError
    if value is None or type(value) is bool:
        return value
    if isinstance(value, str):
        return encodable(str.__str__(value))
    if isinstance(value, int):
        if int.bit_length(value) > MAX_INT_BITS:
            return {"opaque": "an enormous whole number"}
        return int.__int__(value)
    if isinstance(value, float):
        number = float.__float__(value)
        return number if math.isfinite(number) else {"opaque": repr(number)}
    if isinstance(value, list | tuple):
        return [_reduce(item, depth - 1, room) for item in value]
    if isinstance(value, Mapping):
        return {
            "dict": [[_reduce(part, depth - 1, room) for part in pair] for pair in value.items()]
        }
    numpy = sys.modules.get("numpy")
    if numpy and isinstance(value, numpy.ndarray | numpy.generic):
        if value.size > room[0]:
            raise _TooLargeError
        if not isinstance(plain := value.tolist(), numpy.generic):  # a long double stays itself
            return _reduce(plain, depth, room)
    if isinstance(value, numbers.Number) and not isinstance(value, complex):
        return _reduce(float(value), depth, room)  # type: ignore[arg-type]
    return {"opaque": encodable(f"an object of type {type(value).__name__[:60]}")}


def from_wire(data: Any, depth: int = MAX_DEPTH) -> Any:
    """The inverse of `to_wire`. Raises ValueError for anything that it could not have written."""
    if depth < 0:
        raise ValueError("nested too deeply")
    match data:
        case float() | str() | None:
            return data
        case int() if data.bit_length() <= MAX_INT_BITS:
            return data
        case list():
            return [from_wire(item, depth - 1) for item in data]
        case {"opaque": str(description)}:
            return Opaque(description[:MAX_TEXT])
        case {"dict": list(pairs)} if all(type(pair) is list for pair in pairs):
            return {as_key(from_wire(k, depth - 1)): from_wire(v, depth - 1) for k, v in pairs}
    raise ValueError("not a value")


def as_key(value: Any) -> Any:
    if isinstance(value, list):
        return tuple(map(as_key, value))
    return Opaque("a mapping") if isinstance(value, dict) else value
