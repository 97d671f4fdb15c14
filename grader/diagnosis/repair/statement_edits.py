"""Edits that change, move, add or remove one statement."""

import ast
import itertools
from collections.abc import Collection, Iterator
from typing import Any

from grader.diagnosis.repair.expression_edits import OPERATORS
from grader.diagnosis.repair.function_text import Edit, FunctionText
from grader.runner.module_names import usual_import

_LOOPS = (ast.For, ast.While)
_SIMPLE = (ast.Assign, ast.AugAssign, ast.Expr, ast.Return, ast.Break, ast.Continue)
_INDENTED = "is this line indented as you mean it to be?"
_ENDS_EARLY = "should the function end here, before the loop has seen every item?"
_RETURNED = "what does the function give back when it gets to here?"
_AFTER: dict[type, str] = {
    ast.For: "what does the function give back once this loop has ended?",
    ast.While: "what does the function give back once this loop has ended?",
    ast.If: "does every way through this `if` end in a `return`?",
}
_KEPT = "is this result kept anywhere?"


class StatementEdits:
    def __init__(self, code: FunctionText, outer_names: Collection[str]) -> None:
        self._code, self._outer = code, outer_names

    def __iter__(self) -> Iterator[Edit]:
        code = self._code
        statements = (each for each in code.nodes if isinstance(each, ast.stmt))
        for owner in (code.function, *statements):
            for field in ("body", "orelse"):
                block = [each for each in getattr(owner, field, []) if each in code.parents]
                if not all(map(code.starts_its_line, block)):
                    continue
                for at, statement in enumerate(block):
                    yield from self._changed(statement)
                    if not code.of(statement).startswith("elif"):
                        yield from self._moved(owner, block, at)
                if block and isinstance(owner, ast.FunctionDef) and field == "body":
                    yield from self._added(block)

    def _lines(self, first: ast.stmt, last: ast.stmt, indent: str) -> str:
        """Those statements, with another indentation."""
        code, old = self._code, self._code.indent_of(first)
        lines = code.text[slice(*code.whole_lines(first, last))].splitlines(keepends=True)
        return "".join(indent + line.removeprefix(old) for line in lines)

    def _changed(self, statement: ast.stmt) -> Iterator[Edit]:
        code = self._code
        match statement:
            case ast.Assign([target], value):
                yield from self._assignment(statement, target, value)
            case ast.AugAssign(target, _, value):
                span = code.between(target, value)
                others = OPERATORS.get(code.text[slice(*span)][:-1], {}) | {"": 2.2}
                for sign, cost in others.items():
                    yield Edit(cost, "is this how you mean to update it?", span, f"{sign}=", span)
                if isinstance(value, ast.Call) and code.of(value).startswith(f"{code.of(target)}."):
                    yield code.swap(1, "what does this call give back?", statement, code.of(value))
            case ast.Expr(value):
                yield from self._discarded(statement, value)
            case ast.Return(ast.Call(ast.Name("print"), [*_, last])):
                yield code.swap(
                    0.8, "what does `print` give back?", statement, f"return {code.of(last)}"
                )
            case ast.Return(ast.Call(ast.Attribute(owner)) as call):
                form = f"{code.of(call)}; return {code.of(owner)}"
                yield code.swap(1.2, "what does this call give back?", statement, form)
            case ast.Return(None):
                yield from (code.swap(2, _RETURNED, statement, each) for each in self._returns())
            case ast.Break():
                yield code.swap(2, "should the loop stop here?", statement, "continue")
            case ast.Continue() | ast.Pass():
                yield code.swap(3, "should the loop go on from here?", statement, "break")
            case ast.If() | ast.While():
                start = code.span(statement)[0]
                word = code.of(statement).split()[0].partition("(")[0]
                for other in {"if": ["while"], "while": ["if"], "elif": ["if"]}.get(word, []):
                    span = start, start + len(word)
                    yield Edit(3.6, f"is `{word}` what you mean here?", span, other, span)
        if isinstance(statement, ast.For) and isinstance(statement.target, ast.Name):
            yield from self._items_skipped(statement, statement.target.id)

    def _items_skipped(self, loop: ast.For, name: str) -> Iterator[Edit]:
        code, first = self._code, loop.body[0]
        if code.starts_its_line(first):
            start = code.whole_lines(first)[0]
            question = "should every item be used, even a zero or an empty one?"
            for test in (name, f"sum({name})"):
                guard = f"{code.indent_of(first)}if not {test}: continue\n"
                yield Edit(2.6, question, (start, start), guard, code.first_line(loop))

    def _assignment(self, statement: ast.stmt, target: ast.expr, value: ast.expr) -> Iterator[Edit]:
        code, span = self._code, self._code.between(target, value)
        if any(isinstance(each, _LOOPS) for each in code.enclosing(statement)):
            for sign, cost in {"+=": 1.8, "-=": 2.4}.items():
                question = "should this replace the value, or build on it?"
                yield Edit(cost, question, span, sign, span)
        if isinstance(value, ast.Name) and isinstance(target, ast.Name):
            form = f"{value.id} = {target.id}"
            yield code.swap(2, "are these two the right way round?", statement, form)
        if isinstance(value, ast.Call) and isinstance(value.func, ast.Attribute):
            yield code.swap(1.2, "what does this call give back?", statement, code.of(value))

    def _discarded(self, statement: ast.stmt, value: ast.expr) -> Iterator[Edit]:
        code = self._code
        match value:
            case ast.Call(ast.Name("print"), [*_, last]):
                question = "does printing hand the result back to the caller?"
                yield code.swap(0.8, question, statement, f"return {code.of(last)}")
                return
            case ast.Compare(left, [ast.Eq()], [right]):
                span = code.between(left, right)
                yield Edit(0.5, "does this compare, or assign?", span, "=", span)
        is_method = isinstance(value, ast.Call) and isinstance(value.func, ast.Attribute)
        yield code.swap(4 if is_method else 1, _KEPT, statement, f"return {code.of(value)}")
        used = (each.id for each in ast.walk(value) if isinstance(each, ast.Name))
        for name in dict.fromkeys(each for each in used if each in code.variables):
            yield code.swap(4 if is_method else 1.2, _KEPT, statement, f"{name} = {code.of(value)}")

    def _moved(self, owner: Any, block: list[ast.stmt], at: int) -> Iterator[Edit]:
        code, statement = self._code, block[at]
        span, blamed = code.whole_lines(statement), code.first_line(statement)
        indent, is_simple = code.indent_of(statement), isinstance(statement, _SIMPLE)
        if is_simple or isinstance(statement, ast.If):
            is_early = isinstance(statement, ast.Return) and any(
                isinstance(each, _LOOPS) for each in code.enclosing(statement)
            )
            question = _ENDS_EARLY if is_early else "does this belong here?"
            yield Edit(
                3.3 if is_simple else 3.8,
                question,
                span,
                "" if len(block) > 1 else f"{indent}pass\n",
                blamed,
            )
        if owner is not code.function and not isinstance(owner, ast.FunctionDef):
            yield from self._moved_out(owner, block, at)
        if not at:
            return
        before = block[at - 1]
        inner = before
        while isinstance(inner, (*_LOOPS, ast.If)) and is_simple:
            inner = (inner.orelse or inner.body)[-1]
            if code.starts_its_line(inner):
                yield Edit(
                    2.4,
                    _INDENTED,
                    span,
                    self._lines(statement, statement, code.indent_of(inner)),
                    blamed,
                )
        both = code.whole_lines(before, statement)
        swapped = self._lines(statement, statement, indent) + self._lines(before, before, indent)
        yield Edit(3.6, "does this happen at the right moment?", both, swapped, blamed)
        if isinstance(before, ast.Assign) and isinstance(statement, _LOOPS):
            first = statement.body[0]
            head = code.text[span[0] : code.whole_lines(first)[0]]
            inside = head + self._lines(before, before, code.indent_of(first))
            question = "should this happen once, or afresh each time round?"
            yield Edit(
                2.6,
                question,
                (both[0], code.whole_lines(first)[0]),
                inside,
                code.first_line(before),
            )

    def _moved_out(self, owner: Any, block: list[ast.stmt], at: int) -> Iterator[Edit]:
        code, statement = self._code, block[at]
        start, blamed = code.whole_lines(statement)[0], code.first_line(statement)
        is_return = isinstance(statement, ast.Return)
        for outer in (owner, *code.enclosing(owner)):
            if isinstance(outer, ast.FunctionDef):
                return
            if not isinstance(outer, (*_LOOPS, ast.If)) or code.of(outer).startswith("elif"):
                continue
            indent, (top, bottom) = code.indent_of(outer), code.whole_lines(outer)
            is_loop = isinstance(outer, _LOOPS)
            end = code.whole_lines(block[-1])[1]
            left = "" if at else f"{code.indent_of(statement)}pass\n"
            if end == bottom or (is_return and is_loop):
                after = left + code.text[end:bottom] + self._lines(statement, block[-1], indent)
                question = _ENDS_EARLY if is_return and is_loop else _INDENTED
                is_tested = isinstance(owner, ast.If) and statement in owner.body and is_loop
                cost = (
                    (1.2 if is_return else 2.2) + (end != bottom or is_tested) + 0.5 * (not is_loop)
                )
                yield Edit(cost, question, (start, bottom), after, blamed)
            if is_loop and isinstance(statement, ast.Assign | ast.If):
                left = "" if len(block) > 1 else left
                ahead = self._lines(statement, statement, indent) + code.text[top:start] + left
                question = "should this happen each time round the loop, or once?"
                yield Edit(2.2, question, (top, code.whole_lines(statement)[1]), ahead, blamed)

    def _returns(self) -> list[str]:
        names = [name for name in self._code.variables if "." not in name][::-1]
        lengths = [f"len({name})" for name in self._code.parameters]
        itself = ["self"] if self._code.text.startswith("class") else []
        return [f"return {each}" for each in (*itself, *names, *lengths, "0")]

    def _added(self, body: list[ast.stmt]) -> Iterator[Edit]:
        code, indent = self._code, self._code.indent_of(body[0])
        top, bottom = code.whole_lines(body[0], body[-1])
        last = next((each for each in reversed(body) if not isinstance(each, ast.Pass)), body[-1])
        if not isinstance(last, ast.Return):
            for each in self._returns():
                question = _AFTER.get(type(last), "what does the function give back after this?")
                yield Edit(
                    1.25, question, (bottom, bottom), f"{indent}{each}\n", code.first_line(last)
                )
        for node in code.nodes:
            if isinstance(node, ast.Attribute) and isinstance(module := node.value, ast.Name):
                line = usual_import(module.id)
                if line and module.id not in (*code.variables, *self._outer):
                    question = "where does this name come from?"
                    yield Edit(0.3, question, (top, top), f"{indent}{line}\n", code.span(module))
        yield from self._renamed()

    def _renamed(self) -> Iterator[Edit]:
        """One wrong name, in all the places where it stands."""
        code = self._code
        names = [node for node in code.nodes if isinstance(node, ast.Name)]
        called = {node.id for node in names if node is getattr(code.parents[node], "func", None)}
        for name in dict.fromkeys(node.id for node in names):
            places = [
                n for n in names if n.id == name and n is not getattr(code.parents[n], "func", None)
            ]
            if name in called and name in code.variables and places and name not in code.parameters:
                others = [f"{name}_"]
                question = "does this variable hide a function of the same name?"
            elif len(places) > 1 and name not in (*code.variables, *self._outer, "self"):
                others, question = list(code.variables), "is this the variable that you mean?"
            else:
                continue
            yield from (self._in_all(places, other, 0.7, question) for other in others)
        for loop in code.nodes:
            if isinstance(loop, ast.For):
                name, end = code.of(loop.target), loop.end_lineno or 0
                after = [node for node in names if node.id == name and node.lineno > end]
                question = "is this the variable that you mean, now that its loop has ended?"
                if len(after) > 1:
                    yield from (self._in_all(after, each, 2.2, question) for each in code.variables)

    def _in_all(self, places: list[ast.Name], name: str, cost: float, question: str) -> Edit:
        spans = sorted(map(self._code.span, places))
        gaps = [self._code.text[one[1] : other[0]] for one, other in itertools.pairwise(spans)]
        text = name + "".join(gap + name for gap in gaps)
        return Edit(cost, question, (spans[0][0], spans[-1][1]), text, spans[0])
