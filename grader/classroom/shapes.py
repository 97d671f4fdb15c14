"""A function's code apart from its names, comments and layout."""

import ast
import builtins
import zlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from grader.runner.statements import is_placeholder, unwritten_parts
from grader.submission.source import Source

_BUILT_IN = frozenset(dir(builtins))
_NAMED = {ast.Name: "id", ast.arg: "arg", ast.FunctionDef: "name", ast.ClassDef: "name"}
_NO_MEANING = (ast.expr_context, ast.Import, ast.ImportFrom, ast.Pass)


class Shape(NamedTuple):
    digest: int
    size: int  # in nodes of its syntax tree
    spelling: int  # a digest of the names that it uses


def shapes_in(sources: Iterable[Source]) -> Iterator[tuple[str, Shape]]:
    """Each written top-level function or class, by name."""
    for source in sources:
        for statement in (each for piece in source.pieces for each in piece.statements):
            if isinstance(statement, ast.FunctionDef | ast.ClassDef) and not unwritten_parts(
                statement
            ):
                yield statement.name, _shape(statement)


def _shape(definition: ast.stmt) -> Shape:
    words: list[object] = []
    names: dict[str, int] = {}  # numbered as they first appear
    pending: list[object] = [definition]
    size = 0
    while pending:
        node = pending.pop()
        if isinstance(node, list):
            pending += reversed(node)
        elif not isinstance(node, ast.AST):
            words.append(node)
        elif not isinstance(node, _NO_MEANING) and not (
            type(node) is ast.Expr and is_placeholder(node)
        ):
            size += 1
            words.append(type(node).__name__)
            named = _NAMED.get(type(node))
            if named and (name := getattr(node, named)) not in _BUILT_IN:
                words.append(names.setdefault(name, len(names)))
            else:
                named = None
            pending += [
                getattr(node, f)
                for f in reversed(node._fields)
                if f not in (named, "annotation", "returns")
            ]
    return Shape(_digest(words), size, _digest(list(names)))


def _digest(words: list[object] | list[str]) -> int:
    plain = (hex(word) if type(word) is int else word for word in words)  # of any length
    return zlib.crc32(ascii(list(plain)).encode())
