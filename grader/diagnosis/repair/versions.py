"""Edited versions of the student's functions, and which edits to try on one."""

import re
import warnings
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from msgspec import Struct

from grader.core.outcome import Patch
from grader.core.practice import Probe
from grader.diagnosis.repair.expression_edits import ExpressionEdits
from grader.diagnosis.repair.function_text import Edit, FunctionText
from grader.diagnosis.repair.guards import guard_edits
from grader.diagnosis.repair.statement_edits import StatementEdits

_ON_THE_CRASHING_LINE = 0.9  # taken off an edit's cost


class Suspect(NamedTuple):
    """A function that may hold the fault."""

    patch: Patch  # as the student wrote it
    piece: int
    first_line: int  # that the patch's first line stands for
    outer_names: tuple[str, ...]  # those that its file defines


class Change(NamedTuple):
    suspect: int
    before: str
    edit: Edit


class Version(NamedTuple):
    sources: tuple[str, ...]  # one for each suspect
    changes: tuple[Change, ...] = ()

    def then(self, suspect: int, edit: Edit) -> "Version":
        sources = list(self.sources)
        sources[suspect] = edit.applied_to(self.sources[suspect])
        change = Change(suspect, self.sources[suspect], edit)
        return Version(tuple(sources), (*self.changes, change))


class Editor(Struct):
    suspects: Sequence[Suspect]
    editable: Collection[Suspect]
    forbidden: Collection[str]
    crashing_lines: Collection[str]  # their text

    def patches(self, version: Version) -> list[Patch]:
        pairs = zip(self.suspects, version.sources, strict=True)
        return [Patch(s.patch.module, s.patch.function, t) for s, t in pairs if t != s.patch.source]

    def edits_of(self, version: Version, failing: Sequence[Probe]) -> list[tuple[int, Edit]]:
        """The cheapest first, each with its suspect."""
        found = [
            (at, edit)
            for at, suspect in enumerate(self.suspects)
            if suspect in self.editable
            for edit in self._edits(suspect, version.sources[at], failing)
        ]
        return sorted(found, key=lambda each: each[1].cost)

    def _edits(self, suspect: Suspect, source: str, failing: Sequence[Probe]) -> Iterator[Edit]:
        try:
            with warnings.catch_warnings(action="ignore"):
                code = FunctionText(source)
            edits = [
                *StatementEdits(code, suspect.outer_names),
                *ExpressionEdits(code, suspect.outer_names),
                *guard_edits(code, failing, self.crashing_lines),
            ]
        except (SyntaxError, RecursionError):
            return
        banned = {name for name in self.forbidden if name not in code.variables}
        for edit in edits:
            if not banned or banned.isdisjoint(re.findall(r"\w+", edit.replacement)):
                is_near = code.line_at(edit.blamed[0]) in self.crashing_lines
                yield edit._replace(cost=edit.cost - _ON_THE_CRASHING_LINE) if is_near else edit
