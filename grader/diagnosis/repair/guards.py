"""Edits that deal with an empty input before the rest of the function sees it."""

import ast
import re
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from grader.core.expected import instance
from grader.core.practice import Probe
from grader.core.values import Raises
from grader.diagnosis.repair.function_text import Edit, FunctionText, Span

_EMPTY_RESULTS = ("0", "0.0", "1", "-1", "None", "False", "True", "[]", "()", "{}", "''", "set()")
_TESTS = {"is empty": "len({}) == 0", "adds up to 0": "sum({}) == 0"}
_OWN_TEST = (
    r"(?:len|sum)\(NAME\)\s*(?:==\s*0|<\s*1)|not\s+NAME\b"
    r"|\bNAME\)?\s*(?:==|is)\s*(?:tuple|list)?[(\[]\s*[)\]]"
)


def guard_edits(
    code: FunctionText, failing: Sequence[Probe], crashing_lines: Collection[str]
) -> Iterator[Edit]:
    body = [each for each in code.function.body if each in code.parents]
    if not body or not code.starts_its_line(body[0]):
        return
    top, indent = code.whole_lines(body[0])[0], code.indent_of(body[0])
    for at, name in enumerate(code.parameters):
        kinds = [_emptiness(probe.arguments[at : at + 1]) for probe in failing]
        words = "adds up to 0" if "adds up to 0" in kinds else "is empty"
        answers = (_answer(probe) for probe, kind in zip(failing, kinds, strict=True) if kind)
        for answer in filter(None, dict.fromkeys(answers)):
            question, blamed = _blame(code, name, words, crashing_lines) or ("", code.span(body[0]))
            guard = f"{indent}if {_TESTS[words].format(name)}: {answer}\n"
            question = question or f"what should happen when `{name}` {words}?"
            cost = 1.1 if all(kinds) else 2.1
            if code.line_at(blamed[0]) in crashing_lines:
                cost += 0.9  # so that mending a test that is already there comes first
            yield Edit(cost, question, (top, top), guard, blamed)
            for node in code.nodes:
                if isinstance(node, ast.Return) and isinstance(node.value, ast.Constant):
                    question = f"is this what is wanted when `{name}` {words}?"
                    yield code.swap(cost - 0.1, question, node, answer)


def _emptiness(arguments: Sequence[Any]) -> str:
    match arguments:
        case [list() | tuple() | dict() | str() as items] if not items:
            return "is empty"
        case [list() | tuple() as items] if all(type(i) in (int, float) and not i for i in items):
            return "adds up to 0"
    return ""


def _answer(probe: Probe) -> str:
    """The statement that gives what this case wants, if that is simple."""
    if isinstance(probe.expected, Raises):
        return f"raise {probe.expected.name}"
    value = instance(probe.expected)
    return f"return {value!r}" if repr(value) in _EMPTY_RESULTS else ""


def _blame(
    code: FunctionText, name: str, words: str, crashing_lines: Collection[str]
) -> tuple[str, Span] | None:
    """The student's own try at such a test; else where the empty input first does harm."""
    own_test = _OWN_TEST.replace("NAME", name)
    for node in code.nodes:
        if isinstance(node, ast.If) and re.search(own_test, code.of(node.test)):
            return f"does this test run, and hold, whenever `{name}` {words}?", code.span(node.test)

    def harm(use: ast.Name) -> tuple[bool, bool]:
        line = code.line_at(code.span(use)[0])
        is_gone_through = line.startswith(("for", "while")) or bool(
            re.search(rf"{name}\[|m(?:ax|in)\({name}", line)
        )
        return line in crashing_lines, is_gone_through

    uses = [node for node in code.nodes if isinstance(node, ast.Name) and node.id == name]
    return (
        (f"what should happen here when `{name}` {words}?", code.span(max(uses, key=harm)))
        if uses
        else None
    )
