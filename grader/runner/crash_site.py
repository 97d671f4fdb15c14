"""The part of a line that crashed, and the values in it, read without running any student code."""

import ast
import functools
import itertools
import operator
import reprlib
from collections.abc import Callable
from types import FunctionType, ModuleType, TracebackType
from typing import Any

from grader.runner.wire import PIECE_PREFIX

UNKNOWN = object()
_CONTAINERS = (list, tuple, dict, str, set)
_PLAIN = (*_CONTAINERS, int, float, bool, range, type(None))
_ARITHMETIC: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
}
_KINDS = {int: "number", float: "number", str: "text", ModuleType: "module"}


class _ShortRepr(reprlib.Repr):
    def repr_float(self, value: float, level: int) -> str:
        return repr(float(f"{value:.6g}"))

    def repr_instance(self, value: Any, level: int) -> str:
        if isinstance(value, float):
            return self.repr_float(float.__float__(value), level)
        return repr(value) if type(value) in _PLAIN else f"<{type(value).__name__}>"


def shown(value: Any) -> str:
    text = _ShortRepr().repr(value)
    return text if len(text) <= 70 else f"{text[:66]} ..."


def kind_of(value: Any) -> str:
    kind = _KINDS.get(type(value), type(value).__name__)
    return kind if kind == "text" else f"{'an' if kind[0] in 'aeiou' else 'a'} {kind}"


@functools.lru_cache(16)
def _nodes_by_span(source: str) -> dict[tuple[int | None, ...], ast.AST]:
    return {
        (node.lineno, node.end_lineno, node.col_offset, node.end_col_offset): node
        for node in ast.walk(ast.parse(source))
        if isinstance(node, ast.expr | ast.stmt)
    }


class CrashSite:
    def __init__(self, place: TracebackType, source: str) -> None:
        self.frame, self._source, self._line = place.tb_frame, source, place.tb_lineno
        spans = self.frame.f_code.co_positions()
        span = next(itertools.islice(spans, place.tb_lasti // 2, None))
        self._nodes = _nodes_by_span(source)
        self.node = self._nodes.get(span)

    @property
    def own_names(self) -> list[str]:
        """Those of the function, even from inside one of its comprehensions."""
        frame = self.frame
        while frame.f_back and not frame.f_code.co_name.isidentifier():
            frame = frame.f_back
        codes = (frame.f_code, self.frame.f_code)
        names = (name for code in codes for name in (*code.co_varnames, *code.co_cellvars))
        return list(filter(str.isidentifier, dict.fromkeys(names)))

    @property
    def operands(self) -> list[ast.expr]:
        match self.node:
            case ast.Call(_, arguments):
                return arguments
            case ast.For(_, items) | ast.ListComp(_, [ast.comprehension(_, items), *_]):
                return [items]
            case ast.GeneratorExp(_, [ast.comprehension(_, items), *_]):
                return [items]
        parts = ast.iter_child_nodes(self.node) if self.node else ()
        return [each for each in parts if isinstance(each, ast.expr)]

    def text(self, node: ast.AST) -> str:
        text = ast.unparse(node)
        return text if len(text) <= 50 else f"{text[:46]} ..."

    def is_followed_by(self, text: str) -> bool:
        return self.node is not None and self.text(self.node) + text in self._source

    def described(self, node: ast.expr) -> str:
        """Such as "`total` is the number 14"."""
        if (value := self.value(node)) is UNKNOWN:
            return f"it is given `{self.text(node)}`"
        if isinstance(node, ast.Constant):
            return f"{shown(value)} is {kind_of(value)}"
        is_plain = type(value) in (*_CONTAINERS, int, float) or isinstance(value, float)
        kind = "number" if isinstance(value, float) else kind_of(value).split()[-1]
        said = f"the {kind} {shown(value)}" if is_plain else kind_of(value)
        return f"`{self.text(node)}` is {shown(value) if value is None else said}"

    def is_empty(self, node: ast.expr) -> bool:
        return type(value := self.value(node)) in _CONTAINERS and not value

    def is_own_function(self, node: ast.expr, *, hidden: bool = False) -> bool:
        found = self.frame.f_globals.get(self.text(node)) if hidden else self.value(node)
        found = getattr(found, "__func__", found) if callable(found) else None
        return type(found) is FunctionType and found.__code__.co_filename.startswith(PIECE_PREFIX)

    def last_assigned(self, variable: ast.expr) -> ast.expr | None:
        """What the nearest assignment gives it. In a loop, that may lie below."""
        assignments = [
            node
            for node in self._nodes.values()
            if isinstance(node, ast.Assign) and self.text(node.targets[0]) == self.text(variable)
            if isinstance(node.value, ast.Call)
        ]
        nearest = min(assignments, key=lambda node: abs(self._line - node.lineno), default=None)
        return nearest.value if nearest else None

    def value(self, node: ast.expr) -> Any:
        try:
            return self._value(node)
        except Exception:
            return UNKNOWN

    def _value(self, node: ast.expr) -> Any:
        frame = self.frame
        match node:
            case ast.Name(name):
                scopes = (frame.f_locals, frame.f_globals, frame.f_builtins)
                return next(scope[name] for scope in scopes if name in scope)
            case ast.Attribute(owner, name):
                found = self._value(owner)
                if type(found) in _PLAIN:
                    return getattr(found, name)
                return vars(found)[name] if name in vars(found) else vars(type(found))[name]
            case ast.Subscript(container, index):
                return self._plain(container)[self._plain(index)]
            case ast.BinOp(left, sign, right):
                return _ARITHMETIC[type(sign)](self._plain(left), self._plain(right))
            case ast.List(items) | ast.Tuple(items):
                return (list if isinstance(node, ast.List) else tuple)(map(self._value, items))
            case ast.Call(ast.Name("len") as function, [items]) if self._value(function) is len:
                return len(self._plain(items))
        return ast.literal_eval(node)

    def _plain(self, node: ast.expr) -> Any:
        """Working with anything else could run the student's code, or change it."""
        if type(value := self._value(node)) not in _PLAIN:
            raise TypeError
        return value
