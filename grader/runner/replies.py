"""Reads what a worker sends. Student code can write anything there, so nothing is trusted."""

import re
from collections.abc import Iterable
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from grader.core import codec
from grader.core.outcome import LEAST_ROOM, Batch, Outcome, Trouble
from grader.core.values import Place
from grader.runner.wire import REPLY_MARK

LEAST_REPLY_BYTES = 8 << 20  # for one request
_BYTES_PER_ELEMENT = 16

_CRASH_PLACE = re.compile(rb'File "<piece (\d{1,6})>", line (\d{1,9})')


class GarbledError(Exception):
    """The worker sent something that it never would by itself."""


class At(Struct, array_like=True, tag="at"):
    place: Place


class Loaded(Struct, array_like=True, tag="loaded"):
    skipped: Annotated[list[Trouble], Meta(max_length=20)]


class Outcomes(Struct, array_like=True, tag="outcomes"):
    outcomes: Annotated[list[Outcome], Meta(min_length=1)]


class Busy(Struct, array_like=True, tag="busy"):
    """The silence so far was no call's doing."""


class OutOfMemory(Struct, array_like=True, tag="memory"):
    place: Place | None


Reply = At | Busy | Loaded | Outcomes | OutOfMemory
_decoder = msgspec.json.Decoder(Reply)


class ReplyReader:
    """Splits the bytes that answer one request into replies."""

    def __init__(self, batches: Iterable[Batch] = ()) -> None:
        elements = sum((batch.room - LEAST_ROOM) * len(batch.calls) for batch in batches)
        self._limit = LEAST_REPLY_BYTES + _BYTES_PER_ELEMENT * elements
        self.crash_place: Place | None = None
        self._size = 0
        self._unfinished = bytearray()

    def feed(self, data: bytes) -> list[Reply]:
        self._size += len(data)
        if self._size > self._limit:
            raise GarbledError(f"it sent back more than {self._limit >> 20} MB")
        self._unfinished += data
        if b"\n" not in data:
            return []
        *lines, self._unfinished = self._unfinished.split(b"\n")
        replies = []
        for line in filter(None, lines):
            if line.startswith(REPLY_MARK):
                replies.append(_decode(line[1:]))
            elif not self.crash_place and (found := _CRASH_PLACE.search(line)):
                self.crash_place = int(found[1]), int(found[2])
        return replies


def _decode(line: bytearray) -> Reply:
    try:
        reply: Reply = _decoder.decode(line)
        if isinstance(reply, Outcomes):
            for outcome in reply.outcomes:
                if isinstance(outcome.value, list | dict):
                    outcome.value = codec.decode(outcome.value, trusted=False)
    except (ValueError, RecursionError, msgspec.DecodeError):
        raise GarbledError("it wrote to the grader's connection") from None
    return reply
