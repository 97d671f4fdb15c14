"""What a top-level statement is, told without running it. Workers import this."""

import ast
import itertools
import re
from collections.abc import Iterator
from typing import TypeGuard

_DEFINITION = re.compile(r"^[ \t]{0,3}(?:def|class)[ \t]+(\w+)|^(\w+)[ \t]*=", re.MULTILINE)


def top_level(statement: ast.AST) -> Iterator[ast.AST]:
    """The statement, and every part of it that is not inside a function or a class."""
    pending = [statement]
    while pending:
        yield (node := pending.pop())
        if not isinstance(node, ast.FunctionDef | ast.ClassDef | ast.Lambda | ast.comprehension):
            pending += reversed(list(ast.iter_child_nodes(node)))


def bound_by(statement: ast.stmt) -> set[str]:
    names = set()
    for node in top_level(statement):
        match node:
            case ast.FunctionDef(name) | ast.ClassDef(name) | ast.Name(name, ast.Store()):
                names.add(name)
            case ast.alias(name, other_name):
                names.add(other_name or name.partition(".")[0])
    return names


def bound_in_broken(source: str) -> set[str]:
    """What text that is not Python was meant to define."""
    return {definition or variable for definition, variable in _DEFINITION.findall(source)}


def unwritten_parts(statement: ast.AST) -> int:
    """1 for a function that is still a stub. For a class, how many of its methods are."""
    match statement:
        case ast.FunctionDef(body=body):
            return int(all(map(is_placeholder, body)))
        case ast.ClassDef(body=body):
            methods = [each for each in body if not getattr(each, "name", "").startswith("__")]
            return sum(map(unwritten_parts, methods)) or int(all(map(is_placeholder, body)))
    return 0


def is_written_definition(node: ast.AST | None) -> TypeGuard[ast.FunctionDef | ast.ClassDef]:
    return isinstance(node, ast.FunctionDef | ast.ClassDef) and not unwritten_parts(node)


def is_placeholder(statement: ast.stmt) -> bool:
    match statement:
        case ast.Pass():
            return True
        case ast.Expr(ast.Constant(value)):
            return value is ... or isinstance(value, str)
        case ast.Raise(ast.Name(name) | ast.Call(ast.Name(name))):
            return name == "NotImplementedError"
    return False


def is_plain_function(statement: ast.stmt) -> bool:
    """Whether defining it runs none of the student's code."""
    match statement:
        case ast.FunctionDef(decorator_list=[], args=ast.arguments(defaults=[], kw_defaults=[])):
            return True
    return False


def only_defines(statements: list[ast.stmt]) -> bool:
    """Whether these are imports and then written functions, and nothing else."""
    rest = itertools.dropwhile(
        lambda each: isinstance(each, ast.Import | ast.ImportFrom), statements
    )
    return all(is_plain_function(each) and not unwritten_parts(each) for each in rest)
