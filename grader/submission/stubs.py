"""Telling work from the stub that was handed out, without running either."""

import ast
import functools
import warnings

from grader.submission.limits import MAX_SOURCE_BYTES


def is_untouched(source: bytes) -> bool:
    """Whether the file holds nothing but docstrings, imports and functions left unwritten."""
    statements = _parse(source)
    return statements is not None and all(
        isinstance(statement, ast.Import | ast.ImportFrom)
        or _is_placeholder(statement)
        or _is_unwritten(statement)
        for statement in statements
    )


@functools.lru_cache(64)  # a class hands in the same stubs over and over
def is_inert(source: bytes) -> bool:
    """Whether the file is untouched and has no import either, so that running it is pointless."""
    statements = _parse(source) if b"NotImplementedError" in source else None
    return bool(statements) and all(
        _is_placeholder(each) or _is_unwritten(each) for each in statements or ()
    )


def unwritten_functions(source: bytes) -> set[str]:
    """The functions whose last definition is still the stub's."""
    functions = {node.name: node for node in _parse(source) or () if type(node) is ast.FunctionDef}
    return {name for name, function in functions.items() if _is_unwritten(function)}


def _parse(source: bytes) -> list[ast.stmt] | None:
    if len(source) > MAX_SOURCE_BYTES:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):  # the last two: deep nesting
        return None


def _is_unwritten(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.FunctionDef) and all(map(_is_placeholder, statement.body))


def _is_placeholder(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass():
            return True
        case ast.Expr(ast.Constant(value)):
            return value is ... or isinstance(value, str)
        case ast.Raise(ast.Name(name) | ast.Call(ast.Name(name))):
            return name == "NotImplementedError"
    return False
