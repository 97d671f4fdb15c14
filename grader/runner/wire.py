"""How messages are framed between the grader and a worker. The values in them use the codec."""

from typing import IO

import msgspec

MAX_TEXT = 500  # characters kept of a call's printing or of an error message

# Marks a line as a reply. Any other line on the channel is a crash report, or noise.
REPLY_MARK = b"\x1e"
LENGTH_BYTES = 4
CONTROL_BYTES = 65536  # the longest message between the grader and a helper

PIECE_PREFIX = "<piece "
Place = tuple[int, int]  # piece, line


class Request(msgspec.Struct, array_like=True):
    exercise: str
    function: str = ""
    calls: list[msgspec.Raw] = []  # packed, and each unpacked only for its turn
    room: int = 0
    one_by_one: bool = False
    versions: list[list[tuple[str, str, str]]] = []  # patches; each version gets all the calls
    trace_but: list[str] | None = None  # trace the call, but not inside these functions
    loads: list[str] = []  # in place of a call: the exercises whose files to load


REQUESTS = msgspec.json.Decoder(Request)


def piece_name(index: int) -> str:
    """The file name that a piece of source is compiled under: safe to find in a crash report."""
    return f"{PIECE_PREFIX}{index}>"


def frame(request: bytes) -> bytes:
    return len(request).to_bytes(LENGTH_BYTES) + request


def read_frame(stream: IO[bytes]) -> bytes:
    return stream.read(int.from_bytes(stream.read(LENGTH_BYTES)))


def encodable(text: str) -> str:
    return text if text.isascii() else text.encode(errors="backslashreplace").decode()
