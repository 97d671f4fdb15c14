"""Inside a worker: runs edited versions of the student's functions, and counts their steps."""

import contextlib
import functools
import sys
import time
from collections.abc import Iterator, Sequence
from types import CodeType, FrameType, FunctionType
from typing import Any

from grader.core import codec
from grader.core.values import type_names
from grader.runner import explain
from grader.runner.wire import PIECE_PREFIX, Outcome

MOST_STEPS = 20_000
# One step can double a list, and then the count alone would come too late.
_MOST_SECONDS = 0.03


class OutOfSteps(BaseException):
    pass


class StepCounter:
    """Counts the lines of the student's own code that run in its `with` block."""

    def __init__(self, limit: int) -> None:
        self.limit, self.steps = limit, 0

    def __enter__(self) -> None:
        self._next_look = time.monotonic() + _MOST_SECONDS
        self._deadline = time.process_time() + _MOST_SECONDS * (1 + self.limit / 5000)
        sys.settrace(self._enter)

    def __exit__(self, *exception: object) -> None:
        sys.settrace(None)

    def _enter(self, frame: FrameType, event: str, value: object) -> Any:
        return self.step if frame.f_code.co_filename.startswith(PIECE_PREFIX) else None

    def step(self, frame: FrameType, event: str, value: object) -> Any:
        self.steps += 1
        if self.steps > self.limit or (time.monotonic() > self._next_look and self._is_late()):
            raise OutOfSteps
        return self.step

    def _is_late(self) -> bool:
        """Processor time is slow to read, but a busy machine does not change it."""
        return time.process_time() > self._deadline


def counted_call(function: Any, packed: bytes, room: int, counter: StepCounter) -> Outcome:
    """Nobody reads what goes wrong here, so it is not explained."""
    arguments, keywords = codec.unpack_arguments(packed)
    try:
        with counter:
            value = function(*arguments, **keywords)
        return codec.encode_result(value, room), "", None, counter.steps
    except (OutOfSteps, MemoryError):
        return None, "", explain.trouble("timeout", ""), counter.limit
    except BaseException as error:
        trouble = explain.trouble("raised", explain.text_of(error), types=type_names(error))
        return None, "", trouble, counter.steps


def step_limit(unedited: Any, packed: bytes) -> int:
    """For one call: ample for input of this size, and for the student's own way of working."""
    counter = StepCounter(MOST_STEPS)
    counted_call(unedited, packed, 0, counter)
    own = counter.steps if counter.steps <= MOST_STEPS else 0
    return max(300 + 20 * len(packed), 3 * own)


def run_version(
    function: Any,
    patches: Sequence[tuple[str, str, str]],
    calls: Sequence[tuple[bytes, int]],
    room: int,
) -> Iterator[Outcome]:
    """Each call has its step limit. A version that runs out of steps is not tried further."""
    with contextlib.ExitStack() as undo:
        try:
            for module, name, source in patches:
                # The function object stays, so every name for it gets the new code.
                patched = _function(module, name)
                undo.callback(setattr, patched, "__code__", patched.__code__)
                patched.__code__ = _compiled(source, name)
        except Exception:  # that edit is not Python, or that function cannot be patched
            yield from [(None, "", explain.trouble("syntax", ""))] * len(calls)
            return
        for done, (packed, limit) in enumerate(calls, 1):
            outcome = counted_call(function, packed, room, StepCounter(limit))
            yield outcome
            if (trouble := outcome[2]) and trouble["kind"] == "timeout":
                yield from [(None, "", trouble)] * (len(calls) - done)
                return


def _function(module: str, name: str) -> FunctionType:
    found: Any = functools.reduce(getattr, name.split("."), sys.modules[module])
    while not isinstance(found, FunctionType):
        found = getattr(found, "__func__", None) or found.fget
    return found


@functools.lru_cache(256)
def _compiled(source: str, name: str) -> CodeType:
    code = compile(source, f"{PIECE_PREFIX}patch>", "exec", dont_inherit=True)
    for step in name.split("."):
        code = next(c for c in code.co_consts if isinstance(c, CodeType) and c.co_name == step)
    return code
