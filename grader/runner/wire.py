"""How messages are framed between the grader and a worker. The values in them use the codec."""

from collections.abc import Callable, Sequence
from typing import Any

import msgspec

MAX_TEXT = 500  # characters kept of a call's printing or of an error message

# Marks a line as a reply. Any other line on the channel is a crash report, or noise.
REPLY_MARK = b"\x1e"
LENGTH_BYTES = 4
CONTROL_BYTES = 65536  # the longest message between the grader and a helper

PIECE_PREFIX = "<piece "
Outcome = tuple[Any, ...]  # the fields of `outcome.Outcome`, as a worker holds them


class Calls(msgspec.Struct, array_like=True):
    """An `outcome.Batch`, with the exercise that it is for."""

    exercise: str
    function: str
    packed: list[msgspec.Raw]  # each is unpacked only for its turn
    room: int


class Load(msgspec.Struct, array_like=True, tag=True):
    exercises: list[str]


class Run(msgspec.Struct, array_like=True, tag=True):
    batches: list[Calls]
    one_by_one: bool = False


class TryVersions(msgspec.Struct, array_like=True, tag=True):
    calls: Calls  # each version gets them all
    versions: Sequence[Sequence[Any]]  # of patches: module, function and source


class TraceCall(msgspec.Struct, array_like=True, tag=True):
    call: Calls
    not_into: Sequence[str]


Request = Load | Run | TryVersions | TraceCall
REQUESTS = msgspec.json.Decoder(Request)


def piece_name(index: int) -> str:
    """The file name that a piece of source is compiled under: safe to find in a crash report."""
    return f"{PIECE_PREFIX}{index}>"


def frame(request: bytes) -> bytes:
    return len(request).to_bytes(LENGTH_BYTES) + request


def read_frame(read: Callable[[int], bytes]) -> bytes:
    """`read` gives as many bytes as it is asked for, unless there are no more."""
    return read(int.from_bytes(read(LENGTH_BYTES)))


def encodable(text: str) -> str:
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()
