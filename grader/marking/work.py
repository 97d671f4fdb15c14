"""A submission's source, as the sandbox takes it and as feedback points back into it."""

import re

from grader.core.result import Location
from grader.course.model import Exercise
from grader.runner.protocol import Sources
from grader.runner.wire import Place
from grader.submission.model import Submission
from grader.submission.stubs import is_inert

_MAX_LINE = 200


class Work:
    def __init__(self, submission: Submission) -> None:
        self._module_of = submission.module_of
        self._cells = [
            (name, source.path, cell)
            for name, source in submission.modules.items()
            for cell in source.cells
        ]
        pieces = [(name, cell.source) for name, _, cell in self._cells]
        self.code = Sources(pieces, submission.module_of)

    def has(self, exercise: Exercise) -> bool:
        return exercise.id in self._module_of

    def has_started(self, exercise: Exercise) -> bool:
        module = self._module_of.get(exercise.id)
        return not all(is_inert(cell.source) for name, _, cell in self._cells if name == module)

    def owns(self, exercise: Exercise, place: Place | None) -> bool:
        return bool(place) and self._module(place) == self._module_of.get(exercise.id)

    def _module(self, place: Place | None) -> str | None:
        return self._cells[place[0]][0] if place and 0 <= place[0] < len(self._cells) else None

    def locate(self, place: Place | None) -> Location | None:
        """The place comes from a worker, so the line's text is read here and not taken from it."""
        if not place or not self._module(place):
            return None
        _, path, cell = self._cells[place[0]]
        lines = cell.source.splitlines()
        line = max(1, min(place[1], len(lines)))
        text = b"".join(lines[line - 1 : line]).decode("utf-8-sig", "replace")
        return Location(path, line, "" if "\0" in text else text.strip()[:_MAX_LINE], cell.number)

    def definition(self, function: str) -> Location | None:
        place = None
        for piece, (name, _, cell) in enumerate(self._cells):
            if name in self._module_of.values():
                for found in re.finditer(
                    rb"\b(?:def|class) +%b\b" % function.encode(), cell.source
                ):
                    place = piece, cell.source.count(b"\n", 0, found.start()) + 1
        return self.locate(place)

    def names_used(self, exercise: Exercise) -> set[str]:
        """Every word in the exercise's file, and in the student's files that it may import."""
        words = {self._module_of[exercise.id]}
        unread = self._cells
        while reached := [cell for cell in unread if self._imported(cell[0], words)]:
            unread = [cell for cell in unread if not self._imported(cell[0], words)]
            for _, _, cell in reached:
                words.update(re.findall(r"\w+", cell.source.decode("ascii", "ignore")))
        return words

    def _imported(self, module: str, words: set[str]) -> bool:
        return module in words or any(
            real == module and alias in words for alias, real in self._module_of.items()
        )
