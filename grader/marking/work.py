"""A submission's source, as a Runner takes it and as feedback points back into it."""

import ast
import functools
import re
from collections.abc import Collection, Iterable

from grader.core.result import Listing, Location
from grader.core.values import Place
from grader.course.model import Exercise, Outline
from grader.diagnosis.trace import SourceLine
from grader.runner.module_names import ROOT
from grader.runner.protocol import Sources
from grader.runner.statements import is_placeholder, only_defines, unwritten_parts
from grader.submission.model import Submission
from grader.submission.source import Source, whole_text
from grader.submission.usage import Usage

_MAX_LINE = 200
_LINES_AROUND = 40


class Work:
    def __init__(self, submission: Submission, outline: Outline) -> None:
        self.homes, self._packages = submission.homes, outline.packages
        # A module that the course ships is used as shipped, whatever copy was handed in.
        shipped = {
            f"{ROOT}.{name.removesuffix('.py').replace('/', '.')}": Source.of(
                name, data.decode("utf-8-sig")
            )
            for name, data in outline.data_files.items()
            if name.endswith(".py")
        }
        own = {
            name: source
            for name, source in submission.modules.items()
            if not any(name.endswith(each.removeprefix(ROOT)) for each in shipped)
        }
        self._modules = own | shipped
        self.is_shipped = shipped.__contains__
        self._pieces = [
            (name, piece) for name, each in self._modules.items() for piece in each.pieces
        ]
        self.sources = Sources([(name, piece.text) for name, piece in self._pieces], self.homes)
        self.sources.plain = {
            name: at
            for at, (name, piece) in enumerate(self._pieces)
            if not (self._modules[name].pieces[1:] or piece.is_broken)
            and only_defines(piece.statements)
        }

    def statements_in(self, modules: Collection[str]) -> list[ast.stmt]:
        return [
            each for name, piece in self._pieces if name in modules for each in piece.statements
        ]

    def has_started(self, exercise: Exercise) -> bool:
        """False if its files hold only stubs, so that running them would be pointless."""
        homes = set(self.homes.get(exercise.id, {}).values())
        if any(piece.is_broken for name, piece in self._pieces if name in homes):
            return True
        return not all(
            is_placeholder(each) or (isinstance(each, ast.FunctionDef) and unwritten_parts(each))
            for each in self.statements_in(homes)
        )

    def unwritten(self, exercise: Exercise) -> list[str]:
        """Those of its functions that are absent, or still a stub in whole or part."""
        return [name for name in exercise.functions if not self._is_written(exercise.id, name)]

    def _is_written(self, exercise: str, function: str) -> bool:
        home = self._modules.get(self.homes.get(exercise, {}).get(function, ""))
        definition = home.definitions.get(function) if home else None
        return definition is not None and not definition.unwritten_parts

    def owns(self, exercise: Exercise, place: Place | None) -> bool:
        return self._module_at(place) in self.homes.get(exercise.id, {}).values()

    def _module_at(self, place: Place | None) -> str | None:
        return self._pieces[place[0]][0] if place and 0 <= place[0] < len(self._pieces) else None

    def locate(self, place: Place | None) -> Location | None:
        """The place comes from a worker, so the line's text is read here and not taken from it."""
        if not place or not (module := self._module_at(place)):
            return None
        piece = self._pieces[place[0]][1]
        lines = piece.text.rstrip("\n").split("\n")
        line = max(1, min(place[1], len(lines)))
        text = "" if "\0" in lines[line - 1] else lines[line - 1].strip()[:_MAX_LINE]
        return Location(self._modules[module].path, line, text, piece.cell)

    def line_at(self, place: Place) -> SourceLine | None:
        if not (where := self.locate(place)):
            return None
        text = self._pieces[place[0]][1].text.split("\n")[where.line - 1]
        return SourceLine(where.line, where.text, len(text) - len(text.lstrip()))

    def pieces_with(self, piece: int) -> list[int]:
        """Those of the same file or cell."""
        owners = [(module, each.cell) for module, each in self._pieces]
        return [at for at, owner in enumerate(owners) if owner == owners[piece]]

    def whole_text(self, pieces: Iterable[int]) -> str:
        return whole_text(self._pieces[at][1] for at in pieces)

    def listing(self, where: Location) -> Listing | None:
        """The top-level statement that holds this line."""
        for module, piece in self._pieces:
            if (self._modules[module].path, piece.cell) != (where.file, where.cell):
                continue
            for each in piece.statements:
                if each.lineno <= where.line <= (last := each.end_lineno or 0):
                    first = max(each.lineno, where.line - _LINES_AROUND)
                    lines = piece.text.split("\n")[
                        first - 1 : min(last, where.line + _LINES_AROUND)
                    ]
                    return Listing(
                        where.file, first, [line[:_MAX_LINE] for line in lines], where.cell
                    )
        return None

    def definition(self, exercise: str, function: str) -> Location | None:
        place = None
        for at, (name, piece) in enumerate(self._pieces):
            if name == self.homes.get(exercise, {}).get(function):
                for found in re.finditer(rf"(?m)^(?:def|class) +{function}\b", piece.text):
                    place = at, piece.text.count("\n", 0, found.start()) + 1
        return self.locate(place)

    @functools.cached_property
    def words(self) -> set[str]:
        return {word for source in self._modules.values() for word in source.words}

    def words_near(self, exercise: Exercise) -> set[str]:
        """Every word of its files, or of all the files if these may import another."""
        homes = set(self.homes.get(exercise.id, {}).values())
        words = {
            word for home in homes & self._modules.keys() for word in self._modules[home].words
        }
        others = {step for name in self._modules.keys() - homes for step in name.split(".")}
        return words if words.isdisjoint(others | self.homes.keys() - {exercise.id}) else self.words

    @functools.cached_property
    def broken_text(self) -> str:
        return "\n".join(piece.text for _, piece in self._pieces if piece.is_broken)

    def usage(
        self,
        exercise: Exercise,
        functions: Iterable[str],
        not_into: Collection[tuple[str, str]] = (),
    ) -> Usage:
        usage = Usage(self._pieces, self.homes, self._packages, not_into)
        for function in functions:
            usage.follow_function(self.homes.get(exercise.id, {}).get(function, ""), function)
        return usage
