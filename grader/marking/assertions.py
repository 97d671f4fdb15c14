"""Reads a check's source, to tell whether practice data can state all that it asserts."""

import ast
import inspect
import textwrap
from pathlib import Path
from typing import Any

from grader.core.values import AnyOf, Raises
from grader.course.parts import Function


def other_results_allowed(check: Function, reference_raises: set[str]) -> Any:
    """What the check may accept from a direct call, besides the reference's result; or None.

    Only `assert student.f(...) == value` and `with pytest.raises(Kind): student.f(...)` are known
    to allow one result. A handout must not fail what any other form might accept.
    """
    try:
        nodes = list(ast.walk(ast.parse(textwrap.dedent(inspect.getsource(check)))))
        tolerant = _sets_a_tolerance(
            ast.parse(Path(inspect.getfile(inspect.unwrap(check))).read_bytes())
        )
    except (OSError, SyntaxError):
        return AnyOf(..., Raises(Exception))
    uses = sum(isinstance(node, ast.Name) and node.id == "student" for node in nodes)
    caught = {kind for node in nodes if (kind := _expected_exception(node))}
    known = sum(
        _is_expectation(node)
        or bool(_expected_exception(node))
        or (_is_equality(node) and not tolerant)
        for node in nodes
    )
    if (
        uses == known > 0
        and reference_raises <= caught
        and not any(type(n) is ast.Try for n in nodes)
    ):
        return None
    may_raise = reference_raises or any(isinstance(node, ast.Try | ast.With) for node in nodes)
    return AnyOf(..., Raises(Exception)) if may_raise else ...


def _is_direct_call(node: ast.AST) -> bool:
    match node:
        case ast.Call(ast.Attribute(ast.Name("student"))):
            return True
    return False


def _is_expectation(node: ast.AST) -> bool:
    match node:
        case ast.Call(
            ast.Name("expect_same" | "expect_raises"), [ast.Attribute(ast.Name("student")), *_]
        ):
            return True
    return False


def _is_equality(node: ast.AST) -> bool:
    match node:
        case ast.Assert(ast.Compare(left, [ast.Eq() | ast.Is()], [right])):
            return _is_direct_call(left) or _is_direct_call(right)
    return False


def _expected_exception(node: ast.AST) -> str:
    match node:
        case ast.With([ast.withitem(ast.Call(raises, [ast.Name(kind)]))], [ast.Expr(call)]):
            return kind if ast.unparse(raises).endswith("raises") and _is_direct_call(call) else ""
    return ""


def _sets_a_tolerance(module: ast.Module) -> bool:
    return any(
        ast.unparse(node.func).endswith("approx") and len(node.args) + len(node.keywords) > 1
        for node in ast.walk(module)
        if isinstance(node, ast.Call)
    )
