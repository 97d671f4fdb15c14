"""One of the student's functions as text and as a tree, and what an edit to it is."""

import ast
import bisect
import functools
import itertools
from collections.abc import Iterator
from typing import Any, NamedTuple

Span = tuple[int, int]
_TIGHT = (ast.Name, ast.Call, ast.Subscript, ast.Attribute, ast.List, ast.Constant, ast.ListComp)


class Edit(NamedTuple):
    cost: float  # the lower, the more often this is the mistake
    question: str  # what to look at; it never gives the replacement away
    span: Span
    replacement: str
    blamed: Span  # the part to point at

    def applied_to(self, text: str) -> str:
        return text[: self.span[0]] + self.replacement + text[self.span[1] :]


class FunctionText:
    """A method comes with its `class` line. Raises SyntaxError."""

    def __init__(self, text: str) -> None:
        self.text, self._lines = text, text.split("\n")
        self._starts = [0, *itertools.accumulate(len(line) + 1 for line in self._lines)]
        top: Any = ast.parse(text).body[0]
        self.function: Any = top if isinstance(top, ast.FunctionDef) else top.body[0]
        self.parents: dict[ast.AST, Any] = {}
        self.nodes = [
            node for each in self.function.body for node in self._walk(each, self.function)
        ]
        self.parameters = [each.arg for each in self.function.args.args if each.arg != "self"]

    def _walk(self, node: ast.AST, parent: ast.AST) -> Iterator[ast.AST]:
        """In reading order, leaving out what cannot change a result."""
        match node:
            case ast.Expr(ast.Constant()) | ast.JoinedStr() | ast.expr_context():
                return
        self.parents[node] = parent
        yield node
        is_printing = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "print"
        if not is_printing and not isinstance(node, ast.Raise):
            for child in ast.iter_child_nodes(node):
                yield from self._walk(child, node)

    @functools.cached_property
    def variables(self) -> dict[str, int]:
        """Each with the line that first gives it a value."""
        found = dict.fromkeys(self.parameters, 0)
        for node in self.nodes:
            match node:
                case ast.Name(name, ast.Store()) | ast.arg(name):
                    found.setdefault(name, node.lineno)
                case ast.Attribute(ast.Name("self"), name):
                    found.setdefault(f"self.{name}", 0)
        return found

    def _offset(self, line: int, byte: int) -> int:
        text = self._lines[line - 1]
        column = byte if text.isascii() else len(text.encode()[:byte].decode())
        return self._starts[line - 1] + column

    def span(self, node: Any) -> Span:
        start = self._offset(node.lineno, node.col_offset)
        return start, self._offset(node.end_lineno, node.end_col_offset)

    def of(self, node: ast.AST) -> str:
        return self.text[slice(*self.span(node))]

    def operand(self, node: ast.AST) -> str:
        """Its text, safe to put beside any operator."""
        return self.of(node) if isinstance(node, _TIGHT) else f"({self.of(node)})"

    def between(self, left: ast.AST, right: ast.AST) -> Span:
        """Of the operator between two operands."""
        start, end = self.span(left)[1], self.span(right)[0]
        gap = self.text[start:end]
        start += len(gap) - len(gap.lstrip(") \t\n\\"))
        return start, end - (len(gap) - len(gap.rstrip("( \t\n\\")))

    def whole_lines(self, first: Any, last: Any = None) -> Span:
        return self._starts[first.lineno - 1], self._starts[(last or first).end_lineno]

    def first_line(self, statement: Any) -> Span:
        start = self.span(statement)[0]
        return start, min(self.span(statement)[1], self._starts[statement.lineno] - 1)

    def line_at(self, offset: int) -> str:
        return self._lines[bisect.bisect(self._starts, offset) - 1].strip()

    def indent_of(self, statement: Any) -> str:
        line = self._lines[statement.lineno - 1]
        return str(line[: len(line) - len(line.lstrip())])

    def starts_its_line(self, statement: Any) -> bool:
        return bool(len(self.indent_of(statement)) == statement.col_offset)

    def enclosing(self, node: ast.AST) -> Iterator[Any]:
        while node in self.parents:
            yield (node := self.parents[node])

    def swap(self, cost: float, question: str, node: ast.AST, replacement: str) -> Edit:
        """The replacement must bind as tightly as the node did, or come from `loosely`."""
        span = self.span(node)
        return Edit(cost, question, span, replacement, span)

    def loosely(self, node: ast.AST, replacement: str) -> str:
        """In brackets, if the node's place needs them."""
        parent = self.parents[node]
        is_bound = isinstance(parent, ast.BinOp | ast.UnaryOp | ast.Attribute) or (
            isinstance(parent, ast.Subscript) and node is parent.value
        )
        return f"({replacement})" if is_bound else replacement
