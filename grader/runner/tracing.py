"""Inside a worker: notes what each line of one call does to the student's own variables."""

import sys
from collections import deque
from collections.abc import Collection, Mapping
from types import FrameType
from typing import Any

from grader.core import codec
from grader.runner.crashes import running_call
from grader.runner.stepping import MOST_STEPS, StepCounter

_FIRST_STEPS, _LAST_STEPS = 60, 20
_ROOM = 400  # elements and characters of one value
_GENERATOR = 0x20


class Tracer(StepCounter):
    """Each step has the fields of `outcome.Step`, encoded."""

    def __init__(self, pieces: Mapping[str, int], not_into: Collection[str]) -> None:
        super().__init__(MOST_STEPS // 10)
        self._pieces, self._not_into = pieces, not_into
        self._first: list[Any] = []
        self._last: deque[Any] = deque(maxlen=_LAST_STEPS)
        self._running: dict[FrameType, tuple[int, dict[str, Any]]] = {}  # line, and variables
        self._passed_over: tuple[FrameType, str] | None = None
        self._is_raising = False

    @property
    def noted(self) -> list[Any]:
        was_stopped = self.steps > self.limit
        return self._first if was_stopped else [*self._first, *self._last]

    def _enter(self, frame: FrameType, event: str, value: object) -> Any:
        if self._passed_over or frame.f_code.co_filename not in self._pieces:
            return None
        if frame.f_code.co_name in self._not_into:
            self._passed_over = frame, running_call(frame)
            return self._leave
        if frame not in self._running:  # or it is a generator that goes on
            self._running[frame] = 0, _variables(frame)
            if self._running.keys() != {frame} and frame.f_code.co_name.isidentifier():
                count = frame.f_code.co_argcount
                given = list(self._running[frame][1].items())[:count]
                self._note(frame, frame.f_lineno, dict(given), [])
        return self.step

    def _leave(self, frame: FrameType, event: str, value: object) -> Any:
        """A function that is not followed shows as one step, at the line that calls it."""
        if event != "return" or not self._passed_over:
            self._is_raising = event == "exception"
            return self._leave
        if frame.f_back in self._running and not self._is_raising:
            result = {self._passed_over[1]: codec.encode_result(value, _ROOM)}
            self._note(frame.f_back, frame.f_back.f_lineno, result, [])
        self._passed_over = None
        return None

    def step(self, frame: FrameType, event: str, value: object) -> Any:
        if event != "exception":
            (line, before), now = self._running[frame], _variables(frame)
            changed = {
                name: item for name, item in now.items() if (item,) != (before.get(name, ...),)
            }
            gives = event == "return" and not self._is_raising
            is_spent = value is None and frame.f_code.co_flags & _GENERATOR
            if line:
                returned = [codec.encode_result(value, _ROOM)] if gives and not is_spent else []
                self._note(frame, line, changed, returned)
            self._running[frame] = frame.f_lineno, now
        self._is_raising = event == "exception" or (self._is_raising and event == "return")
        return super().step(frame, event, value)

    def _note(self, frame: FrameType, line: int, changed: Any, returned: list[Any]) -> None:
        code = frame.f_code
        step = [[self._pieces[code.co_filename], line], changed, returned, code.co_name[0] == "<"]
        (self._first if len(self._first) < _FIRST_STEPS else self._last).append(step)


def _variables(frame: FrameType) -> dict[str, Any]:
    """An object's attributes count as variables, and functions and modules do not."""
    found: dict[str, Any] = {}
    for name, value in frame.f_locals.items():
        if name == "self" and hasattr(value, "__dict__"):
            found |= {f"self.{field}": item for field, item in vars(value).items()}
        elif name.isidentifier() and not callable(value) and type(value) is not type(sys):
            found[name] = value
    return {name: codec.encode_result(value, _ROOM) for name, value in found.items()}
