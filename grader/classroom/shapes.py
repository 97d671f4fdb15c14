"""A function's code apart from its names, comments and layout."""

import ast
import builtins
import functools
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from grader.runner.statements import is_placeholder, is_written_definition
from grader.submission.source import Source

PHRASE_WORDS = 6
_BUILT_IN = frozenset(dir(builtins))
_NAMED: dict[type, str] = {
    ast.Name: "id",
    ast.arg: "arg",
    ast.FunctionDef: "name",
    ast.ClassDef: "name",
}
_IGNORED_FIELDS = ("ctx", "annotation", "returns", "kind", "type_comment")
_NO_MEANING = (ast.Import, ast.ImportFrom, ast.Pass)


class Shape(NamedTuple):
    words: str  # one for each node and each value
    size: int  # in nodes of its syntax tree
    spelling: str  # the names that it uses

    @property
    def phrases(self) -> set[tuple[str, ...]]:
        words = self.words.split()
        return {tuple(words[at : at + PHRASE_WORDS]) for at in range(len(words))}


def shapes_in(sources: Iterable[Source]) -> Iterator[tuple[str, Shape]]:
    """Each written top-level function or class, by name."""
    for source in sources:
        for statement in (each for piece in source.pieces for each in piece.statements):
            if is_written_definition(statement):
                yield statement.name, _shape(statement)


def _shape(definition: ast.stmt) -> Shape:
    words: list[str] = []
    names: dict[str, int] = {}  # numbered as they first appear
    pending: list[Any] = [definition]
    size = 0
    while pending:
        node = pending.pop()
        kind: Any = type(node)
        if kind is list:
            pending += node
        elif kind is int:
            words.append(hex(node))  # of any length
        elif (layout := _layout(kind)) is None:
            words.append(ascii(node))
        elif layout.matters and not (kind is ast.Expr and is_placeholder(node)):
            size += 1
            words.append(kind.__name__)
            if name := layout.name_field and getattr(node, layout.name_field):
                words.append(name if name in _BUILT_IN else str(names.setdefault(name, len(names))))
            pending += map(vars(node).get, layout.fields)
    return Shape(" ".join(words), size, " ".join(names))


class _Layout(NamedTuple):
    matters: bool
    name_field: str
    fields: list[str]


@functools.cache
def _layout(kind: type) -> _Layout | None:
    """None for a plain value."""
    if not issubclass(kind, ast.AST):
        return None
    name_field = _NAMED.get(kind, "")
    fields = [each for each in kind._fields if each not in (name_field, *_IGNORED_FIELDS)]
    return _Layout(not issubclass(kind, _NO_MEANING), name_field, fields)
