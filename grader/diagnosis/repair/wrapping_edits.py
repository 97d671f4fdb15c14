"""Edits for a value that is nearly the one that its place needs: one more, its length, a copy."""

import ast
from collections.abc import Iterator

from grader.diagnosis.repair.function_text import Edit, FunctionText

OFF_BY_ONE = "is this off by one?"


class WrappingEdits:
    def __init__(self, code: FunctionText) -> None:
        self._code = code

    def of(self, node: ast.expr) -> Iterator[Edit]:
        if isinstance(node, ast.Constant | ast.Slice | ast.Starred | ast.Lambda | ast.GeneratorExp):
            return
        code, text = self._code, self._code.operand(node)
        for cost, question, form in self._forms(node, text):
            binds_loosely = " " in form.replace(text, "") or form.startswith("-")
            yield code.swap(
                cost, question, node, code.loosely(node, form) if binds_loosely else form
            )

    def _forms(self, node: ast.expr, text: str) -> Iterator[tuple[float, str, str]]:
        code, parent = self._code, self._code.parents[node]
        callee = code.of(parent.func) if isinstance(parent, ast.Call) else ""
        is_variable = isinstance(node, ast.Name) and node.id in code.variables
        is_result = isinstance(parent, ast.Return)
        is_position = (
            isinstance(parent, ast.Slice)
            or callee == "range"
            or node is getattr(parent, "slice", None)
        )
        if callee and node is parent.func:
            return
        if is_position or is_result or text.startswith("len("):
            yield from ((2.3 + 0.4 * is_result, OFF_BY_ONE, f"{text} {sign} 1") for sign in "+-")
        if is_result or (isinstance(parent, ast.AugAssign | ast.Assign) and not is_variable):
            yield 2.6, "is the sign right?", f"-{text}"
        if is_result:
            yield 2.8, "is this in the order that was asked for?", f"{text}[::-1]"
            yield 3.5, "is this the kind of value that was asked for?", f"list({text})"
            yield 3.5, "is there a step still to do before this is returned?", f"1 - {text}"
        if isinstance(parent, ast.If | ast.While | ast.IfExp) and node is parent.test:
            yield 3.4, "is this test the right way round?", f"not {text}"
        if isinstance(parent, ast.For | ast.comprehension) and node is parent.iter:
            yield from self._loop_forms(text)
        elif is_variable or isinstance(node, ast.Subscript):
            yield from self._item_forms(node, text, callee)

    def _loop_forms(self, text: str) -> Iterator[tuple[float, str, str]]:
        question = "does this loop give you the items, or their positions?"
        yield 2.2, question, f"range({text})" if text.startswith("len(") else f"range(len({text}))"
        if text.startswith("range(len(") and text.endswith("))"):
            yield 2.2, question, text.removeprefix("range(len(").removesuffix("))")
        if "(" not in text:
            question = "what does this loop give you each time?"
            yield from ((2.4, question, f"{text}.{part}()") for part in ("values", "items"))
            yield 2.8, question, f"enumerate({text})"
            yield 2.8, "does the list change while you loop over it?", f"list({text})"
        for form in ("sorted", "set"):
            yield 3.4, "does the order matter here, or a value that comes twice?", f"{form}({text})"

    def _item_forms(
        self, node: ast.expr, text: str, callee: str
    ) -> Iterator[tuple[float, str, str]]:
        code, parent = self._code, self._code.parents[node]
        if isinstance(parent, ast.Attribute | ast.Subscript) and node is parent.value:
            return
        is_added = isinstance(getattr(parent, "op", None), ast.Add) or callee.endswith("extend")
        if is_added or isinstance(parent, ast.Assign):
            yield (
                1.6 if is_added else 3,
                "do you mean an item, or a collection of one?",
                f"[{text}]",
            )
        if is_added:
            yield 2.4, "do you mean an item, or a collection of one?", f"({text},)"
        question = "do you mean the collection itself, or a number that it gives?"
        yield 2 if callee == "range" else 4, question, f"len({text})"
        if isinstance(parent, ast.BinOp | ast.AugAssign):
            yield 3.5, question, f"sum({text})"
        if callee and isinstance(node, ast.Name):
            yield 3.5, "do you mean the keys, or the values?", f"list({text}.values())"
        if isinstance(parent, ast.Assign) and isinstance(node, ast.Name):
            yield 3.4, "do you mean the same list, or a copy of it?", f"list({text})"
        if isinstance(parent, ast.Compare | ast.Assign | ast.Return):
            for at in (0, 1):
                yield (
                    2.8 if isinstance(parent, ast.Compare) else 3.8,
                    "do you mean the whole, or one item of it?",
                    f"{text}[{at}]",
                )
        loops = (each for each in code.enclosing(node) if isinstance(each, ast.For))
        if any(code.of(each.target) == text for each in loops):
            for items in code.parameters:
                yield 3, "do you mean the item, or its position?", f"{items}[{text}]"
