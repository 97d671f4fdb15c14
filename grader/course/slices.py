"""The top-level statements of a course's modules that some names depend on."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple


class CourseStatement(NamedTuple):
    module: str
    text: str
    binds: set[str]  # empty if it does something else, and so is always needed
    mentions: set[str]


def needed_for(names: Iterable[str], sources: Mapping[str, str]) -> list[CourseStatement]:
    """In their order. Names are pooled across modules, which can only keep too much."""
    statements = [each for name, text in sources.items() for each in _statements(name, text)]
    wanted = set(names)
    while True:
        needed = [each for each in statements if not each.binds or each.binds & wanted]
        mentioned = {name for each in needed for name in each.mentions}
        if mentioned <= wanted:
            return needed
        wanted |= mentioned


def _statements(module: str, source: str) -> Iterator[CourseStatement]:
    lines = re.split(r"\r\n?|\n", source)
    for node in ast.parse(source).body:
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in list(node.names):
                node.names = [alias]
                bound = {(alias.asname or alias.name).partition(".")[0]} - {"*"}
                is_future = getattr(node, "module", "") == "__future__"
                yield CourseStatement(
                    module, ast.unparse(node), set() if is_future else bound, {alias.name}
                )
        elif not _is_demo_or_docstring(node):
            first = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
            text = "\n".join(lines[first - 1 : node.end_lineno])
            yield CourseStatement(module, text, _bound_by(node), _mentioned_in(node))


def _is_demo_or_docstring(node: ast.stmt) -> bool:
    match node:
        case ast.If(ast.Compare(ast.Name("__name__"))) | ast.Expr(ast.Constant()):
            return True
    return False


def _bound_by(node: ast.stmt) -> set[str]:
    match node:
        case ast.FunctionDef(name) | ast.ClassDef(name):
            return {name}
        case ast.Assign([ast.Name(name)]) | ast.AnnAssign(ast.Name(name)):
            return {name}
    return set()


def _mentioned_in(node: ast.stmt) -> set[str]:
    return {
        part.id if isinstance(part, ast.Name) else part.attr
        for part in ast.walk(node)
        if isinstance(part, ast.Name | ast.Attribute)
    }
