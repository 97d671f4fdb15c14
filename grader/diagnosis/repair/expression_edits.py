"""Edits inside one expression. They know Python, and nothing of any exercise."""

import ast
import builtins
import difflib
import itertools
import math
import sys
from collections.abc import Collection, Iterator

from grader.diagnosis.repair.function_text import Edit, FunctionText
from grader.diagnosis.repair.wrapping_edits import OFF_BY_ONE, WrappingEdits

_COMPARISONS = {
    "<": {"<=": 1, ">": 2, ">=": 2.4, "==": 4, "!=": 4.5},
    "<=": {"<": 1, ">=": 2, ">": 2.4, "==": 4},
    ">": {">=": 1, "<": 2, "<=": 2.4, "==": 4, "!=": 4.5},
    ">=": {">": 1, "<=": 2, "<": 2.4, "==": 4},
    "==": {"!=": 2, "<=": 2.5, ">=": 2.5, "<": 3.5, ">": 3.5, "in": 3.5},
    "!=": {"==": 2, "not in": 2.5, "<": 3.5, ">": 3.5},
    "in": {"not in": 1.5, "==": 3.5},
    "not in": {"in": 1.5, "!=": 3.5},
    "is": {"==": 1.5, "is not": 2},
    "is not": {"!=": 1.5, "is": 2},
}
OPERATORS: dict[str, dict[str, float]] = {
    "+": {"-": 2, "*": 3},
    "-": {"+": 2, "*": 4, "/": 4},
    "*": {"/": 2, "+": 3, "-": 4},
    "/": {"*": 2, "//": 2.5, "-": 4},
    "//": {"/": 1, "%": 3},
    "%": {"//": 2.5, "/": 2.5},
    "^": {"**": 0.5},
    "**": {"*": 2.5},
    "and": {"or": 2},
    "or": {"and": 2},
    "&": {"|": 2},
    "|": {"&": 2},
}
_EASILY_CONFUSED = [
    "min max",
    "sum len",
    "any all",
    "list set sorted",
    "int float round",
    "log log2 log10",
    "append extend",
    "pop remove",
    "keys values items",
    "index count",
    "mean median sum",
    "std var",
    "argmin argmax",
    "floor ceil",
]
_SIBLINGS = {
    name: [other for other in group.split() if other != name]
    for group in reversed(_EASILY_CONFUSED)
    for name in group.split()
}
_FROM_ELSEWHERE = {"add": "append", "push": "append", "insert": "append", "ln": "log2"}
_METHODS = sorted({name for kind in (list, dict, set, str, math) for name in dir(kind)})
_FUNCTIONS = [name for name in dir(builtins) if name.islower() and name[0] != "_"]
_BRACKETS = "are the brackets around what you mean them to be?"


class ExpressionEdits:
    def __init__(self, code: FunctionText, outer_names: Collection[str]) -> None:
        """`outer_names` are those that the function's file defines."""
        self._code, self._outer = code, outer_names

    def __iter__(self) -> Iterator[Edit]:
        for node in self._code.nodes:
            if isinstance(node, ast.expr):
                yield from self._own_edits(node)
                if not isinstance(getattr(node, "ctx", None), ast.Store):
                    yield from WrappingEdits(self._code).of(node)

    def _own_edits(self, node: ast.expr) -> Iterator[Edit]:
        match node:
            case ast.Name():
                yield from self._name(node)
            case ast.Constant():
                yield from self._constant(node)
            case ast.Compare():
                yield from self._comparison(node)
            case ast.BinOp(left, _, right) | ast.BoolOp(_, [left, *_, right]):
                yield from self._operation(node, left, right)
            case ast.UnaryOp(sign, operand):
                question = (
                    "is this test the right way round?"
                    if isinstance(sign, ast.Not)
                    else "is the sign right?"
                )
                yield self._code.swap(1.8, question, node, self._code.operand(operand))
            case ast.Attribute():
                yield from self._attribute(node)
            case ast.Call():
                yield from self._call(node)
            case ast.Subscript():
                yield from self._subscript(node)
            case ast.Tuple() | ast.List() | ast.Dict():
                yield from self._collection(node)
            case ast.ListComp() | ast.GeneratorExp() | ast.DictComp():
                yield from self._comprehension(node)

    def _name(self, node: ast.Name) -> Iterator[Edit]:
        code, name, parent = self._code, node.id, self._code.parents[node]
        known = [*code.variables, *self._outer]
        is_called = isinstance(parent, ast.Call) and node is parent.func
        is_unknown = name not in known and (name not in _FUNCTIONS or not is_called)
        if is_unknown and name in sys.stdlib_module_names:
            return
        if is_called or (is_unknown and name != "self"):
            near = difflib.get_close_matches(name, [*known, *_FUNCTIONS], 2) if is_unknown else []
            if is_unknown and hasattr(math, name):
                near.append(f"math.{name}")
            for other in near:
                yield code.swap(0.3, "is this name written as Python knows it?", node, other)
        if is_called:
            own = [each for each in self._outer if each != name and name in self._outer]
            for other in _SIBLINGS.get(name, own[:6]):
                yield code.swap(2, "is this the function that you mean?", node, other)
        elif is_unknown or name in code.variables:
            yield from self._other_variables(node, is_unknown)

    def _other_variables(self, node: ast.Name, is_unknown: bool) -> Iterator[Edit]:
        code, parent = self._code, self._code.parents[node]
        if node.id == "self" or (
            isinstance(parent, ast.For | ast.comprehension) and node is parent.target
        ):
            return
        cost, question = 3.0, "is this the variable that you mean?"
        if isinstance(parent, ast.Return):
            cost, question = 1.5, "is this the variable that you mean to return?"
        elif isinstance(node.ctx, ast.Store):
            cost, question = 3.5, "is this the variable that you mean to change?"
        repeats = any(
            isinstance(each, ast.For | ast.While | ast.expr) for each in code.enclosing(node)
        )
        for other, line in code.variables.items():
            if other != node.id and (line <= node.lineno or repeats):
                is_alike = other[:3] == node.id[:3] or other[-3:] == node.id[-3:]
                price = (0.8 if is_unknown else cost) - 0.3 * is_alike + (line > node.lineno)
                yield code.swap(price, question, node, other)
        if isinstance(parent, ast.Return):
            for other in code.parameters:
                yield code.swap(3.5, "is this what you mean to return?", node, f"len({other})")

    def _constant(self, node: ast.Constant) -> Iterator[Edit]:
        code, value, parent = self._code, node.value, self._code.parents[node]
        is_start = isinstance(
            code.parents[parent] if isinstance(parent, ast.Tuple) else parent, ast.Assign
        )
        question = (
            "is this the right value to start from?" if is_start else "is this the right value?"
        )
        others: dict[str, float] = {}
        if isinstance(value, bool):
            others = {str(not value): 2, "0": 2.5}
        elif isinstance(value, int | float):
            others = {"0": 2.5, "1": 2.5, "2": 3.5, str(value + 1): 2, str(value - 1): 2}
            others |= {"float('inf')": 2.2, "float('-inf')": 2.2} if is_start else {}
            others.pop(str(value), None)
        elif value in code.variables:
            yield code.swap(0.5, "do you mean this text, or a variable?", node, str(value))
        if isinstance(parent, ast.Return | ast.Assign):
            others |= {"0": 2.5, "[]": 2.5} if not isinstance(value, int | float) else {}
            others |= dict.fromkeys(code.variables, 4) | {f"len({p})": 3.5 for p in code.parameters}
        elif isinstance(parent, ast.BinOp | ast.Call | ast.Subscript | ast.Compare):
            others |= dict.fromkeys(code.variables, 4.5)
        for other, cost in others.items():
            yield code.swap(
                cost, question, node, code.loosely(node, other) if other[0] == "-" else other
            )

    def _comparison(self, node: ast.Compare) -> Iterator[Edit]:
        code, sides = self._code, [node.left, *node.comparators]
        for left, right in itertools.pairwise(sides):
            span = code.between(left, right)
            for other, cost in _COMPARISONS.get(code.text[slice(*span)], {}).items():
                if len(sides) > 2 and cost > 1:  # nobody means a < b > c
                    continue
                question = (
                    "what should happen when the two sides are equal?"
                    if cost == 1
                    else "is this the comparison that you mean?"
                )
                yield Edit(
                    cost, question, span, f" {other} " if other[0].isalpha() else other, span
                )
        if len(sides) != 2:
            return
        one, other = map(code.operand, sides)
        if other in ("[]", "(())", "''", "None") and isinstance(
            node.ops[0], ast.Eq | ast.NotEq | ast.Is
        ):
            test = one if isinstance(node.ops[0], ast.NotEq) else f"not {one}"
            yield code.swap(1, "does this test catch every kind of empty input?", node, test)
        if all(isinstance(side, ast.Name | ast.Subscript) for side in sides):
            sign = code.text[slice(*code.between(*sides))]
            for at in (0, 1):
                question = "do you mean to compare the whole of these two, or one part of each?"
                yield code.swap(3.2, question, node, f"{one}[{at}] {sign} {other}[{at}]")

    def _operation(self, node: ast.expr, left: ast.expr, right: ast.expr) -> Iterator[Edit]:
        code, span = self._code, self._code.between(left, right)
        sign, first, second = code.text[slice(*span)], code.operand(left), code.operand(right)
        others = OPERATORS.get(sign, {}) | ({"**": 1.8} if sign == "*" and second in "23" else {})
        for other, cost in others.items():
            yield Edit(cost, "is this the operation that you mean?", span, other, span)
        if sign in ("-", "/", "//", "+", "**"):
            yield code.swap(
                3, "are these two the right way round?", node, f"{second} {sign} {first}"
            )
        for kept, dropped in ((first, right), (second, left)):
            is_one = code.of(dropped) == "1" and sign in "+-"
            question = OFF_BY_ONE if is_one else "does this part belong here?"
            yield Edit(1.8 if is_one else 3.2, question, code.span(node), kept, code.span(dropped))
        if isinstance(node, ast.BinOp):
            yield from self._regrouped(node, sign)

    def _regrouped(self, node: ast.BinOp, sign: str) -> Iterator[Edit]:
        code, left, right = self._code, node.left, node.right
        first, second, forms = code.operand(left), code.operand(right), []
        if isinstance(left, ast.BinOp):
            inner = code.text[slice(*code.between(left.left, left.right))]
            forms.append(
                f"{code.operand(left.left)} {inner} ({code.operand(left.right)} {sign} {second})"
            )
        if isinstance(right, ast.BinOp):
            inner = code.text[slice(*code.between(right.left, right.right))]
            forms.append(
                f"({first} {sign} {code.operand(right.left)}) {inner} {code.operand(right.right)}"
            )
        match left:
            case ast.Call(function, [ast.GeneratorExp(item) as loop], []):
                rest = code.text[code.span(loop.generators[0].target)[0] : code.span(loop)[1]]
                forms.append(f"{code.of(function)}({code.operand(item)} {sign} {second} for {rest}")
            case ast.Call(function, [only], []):
                forms.append(f"{code.of(function)}({code.operand(only)} {sign} {second})")
            case ast.Subscript(items, index):
                forms.append(f"{code.operand(items)}[{code.of(index)} {sign} {second}]")
        for form in forms:
            yield code.swap(2.2, _BRACKETS, node, code.loosely(node, form))

    def _attribute(self, node: ast.Attribute) -> Iterator[Edit]:
        code, end = self._code, self._code.span(node)[1]
        span, parent = (end - len(node.attr), end), code.parents[node]
        if code.of(node.value) == "self":
            for other in code.variables:
                if other.startswith("self.") and other != code.of(node):
                    yield code.swap(3, "is this the attribute that you mean?", node, other)
            return
        is_known = node.attr in _METHODS or node.attr in _SIBLINGS
        near = [] if is_known else difflib.get_close_matches(node.attr, _METHODS, 2)
        if node.attr in _FROM_ELSEWHERE:
            near.append(_FROM_ELSEWHERE[node.attr])
        for other in (*_SIBLINGS.get(node.attr, []), *near):
            yield Edit(1.5, "is this the function that you mean?", span, other, span)
        if not isinstance(parent, ast.Call) or node is not parent.func:
            question = "do you mean to call this?"
            yield Edit(1 if is_known else 4, question, (end, end), "()", span)

    def _call(self, node: ast.Call) -> Iterator[Edit]:
        code, function, arguments = self._code, self._code.operand(node.func), node.args
        if len(arguments) == 1 and not node.keywords:
            only = arguments[0]
            if function in code.variables:
                yield code.swap(
                    0.5,
                    "are these the right kind of brackets?",
                    node,
                    f"{function}[{code.of(only)}]",
                )
            if isinstance(only, ast.BinOp):
                sign = code.text[slice(*code.between(only.left, only.right))]
                form = f"{function}({code.of(only.left)}) {sign} {code.operand(only.right)}"
                yield code.swap(2.2, _BRACKETS, node, code.loosely(node, form))
            if function == "set":
                question = "does a set keep its items in order?"
                yield code.swap(2, question, node.func, "dict.fromkeys")
            if function in ("list", "tuple"):
                question = "is this how to make the list that you want?"
                yield code.swap(2.8, question, node, code.loosely(node, f"[{code.of(only)}]"))
        if arguments and not isinstance(arguments[0], ast.GeneratorExp):
            question = "does this step belong here?"
            yield Edit(
                3.2, question, code.span(node), code.operand(arguments[0]), code.span(node.func)
            )
        if len(arguments) == 2:
            yield self._exchanged(*arguments)
        if function.endswith(".index") and isinstance(node.func, ast.Attribute):
            yield code.swap(3.5, "does this step belong here?", node, code.operand(node.func.value))
        if function.rpartition(".")[2] in ("sort", "sorted") and "reverse" not in code.of(node):
            end = code.span(node)[1] - 1
            comma = ", " if arguments or node.keywords else ""
            yield Edit(
                2,
                "is this the order that you want?",
                (end, end),
                f"{comma}reverse=True",
                code.span(node),
            )

    def _exchanged(self, first: ast.expr, second: ast.expr) -> Edit:
        code = self._code
        span = code.span(first)[0], code.span(second)[1]
        text = f"{code.of(second)}, {code.of(first)}"
        return Edit(2.5, "are these two the right way round?", span, text, span)

    def _subscript(self, node: ast.Subscript) -> Iterator[Edit]:
        code, items, index = self._code, self._code.operand(node.value), self._code.of(node.slice)
        if isinstance(node.value, ast.Attribute) or items in (*_FUNCTIONS, *self._outer):
            yield code.swap(0.6, "are these the right kind of brackets?", node, f"{items}({index})")
        if isinstance(node.ctx, ast.Load):
            is_slice = isinstance(node.slice, ast.Slice)
            question = (
                "do you mean only this part?"
                if is_slice
                else "do you mean the whole, or one item of it?"
            )
            yield code.swap(2.6, question, node, items)
            if isinstance(node.slice, ast.Name):
                yield code.swap(2.6, "do you mean the item, or its position?", node, index)

    def _collection(self, node: ast.Tuple | ast.List | ast.Dict) -> Iterator[Edit]:
        code, text = self._code, self._code.of(node)
        question = "is this the kind of collection that you need?"
        if isinstance(node, ast.Dict) or isinstance(node.ctx, ast.Load):
            if (isinstance(node, ast.Tuple) and text[0] + text[-1] == "()") or text == "{}":
                yield code.swap(1.4, question, node, f"[{text[1:-1].rstrip(', ')}]")
            if text == "[]":
                yield from (code.swap(3, question, node, other) for other in ("()", "{}", "0"))
        if not isinstance(node, ast.Dict):
            if len(node.elts) == 1:
                yield code.swap(
                    2.6,
                    "do you mean an item, or a collection of one?",
                    node,
                    code.operand(node.elts[0]),
                )
                yield code.swap(3, "is this the right value to start from?", node, "[]")
            if len(node.elts) == 2:
                yield self._exchanged(*node.elts)
                if isinstance(code.parents[node], ast.Return):
                    for each in node.elts:
                        yield code.swap(2.5, "is all of this asked for?", node, code.of(each))

    def _comprehension(
        self, node: ast.ListComp | ast.GeneratorExp | ast.DictComp
    ) -> Iterator[Edit]:
        code, loop = self._code, node.generators[-1]
        if isinstance(loop.target, ast.Name) and not loop.ifs:
            end = code.span(node)[1] - 1
            for test in (loop.target.id, f"sum({loop.target.id})"):
                question = "should every item be used, even a zero or an empty one?"
                yield Edit(2.4, question, (end, end), f" if {test}", code.span(loop.iter))
        for condition in loop.ifs:
            yield code.swap(3, "should any item be left out?", condition, "True")
