"""The student's functions in which a fault may lie, and their files with a repair made."""

import ast
from collections.abc import Collection, Iterator, Sequence

from grader.core.outcome import Patch
from grader.course.model import Exercise
from grader.diagnosis.repair.versions import Suspect, Version
from grader.marking.work import Work
from grader.runner.statements import bound_by, unwritten_parts
from grader.submission.usage import Statement

Repairs = dict[tuple[int, int, int], list[str]]  # new lines, by piece, first line and last

_LONGEST = 4000  # characters; a longer function has too many edits to try


def suspects_for(
    work: Work, exercise: Exercise, functions: list[str], sound: Collection[str]
) -> list[Suspect]:
    """Those functions and their helpers, but no other exercise's and none that is sound."""
    not_into = [
        (module, name)
        for owner, homes in work.homes.items()
        for name, module in homes.items()
        if name not in functions and (name in sound or owner != exercise.id)
    ]
    return [
        suspect
        for statement in work.usage(exercise, functions, not_into).reached
        if not work.is_shipped(statement.module)
        for suspect in _functions_of(statement, _names_in(statement.module, work))
        if len(suspect.patch.source) <= _LONGEST
    ]


def _names_in(module: str, work: Work) -> tuple[str, ...]:
    names = (name for each in work.statements_in([module]) for name in sorted(bound_by(each)))
    return tuple(dict.fromkeys(names))


def _functions_of(statement: Statement, outer: tuple[str, ...]) -> Iterator[Suspect]:
    node, lines = statement.node, statement.text.split("\n")
    owner = node.name if isinstance(node, ast.ClassDef) else ""
    for each in node.body if isinstance(node, ast.ClassDef) else [node]:
        if isinstance(each, ast.FunctionDef) and not unwritten_parts(each):
            own = lines[each.lineno - 1 : each.end_lineno]
            heading = [f"class {owner}:"] if owner else []
            source = "\n".join([*heading, *own, ""])
            patch = Patch(statement.module, f"{owner}.{each.name}".lstrip("."), source)
            yield Suspect(patch, statement.piece, each.lineno - len(heading), outer)


def repairs_in(version: Version, suspects: Sequence[Suspect]) -> Repairs:
    repairs = {}
    for (patch, piece, first, _), source in zip(suspects, version.sources, strict=True):
        if source != patch.source:
            heading = 1 if "." in patch.function else 0  # a method's `class` line
            last = first + patch.source.count("\n") - 1
            repairs[piece, first + heading, last] = source.split("\n")[heading:-1]
    return repairs


def with_repairs(text: str, pieces: Collection[int], repairs: Repairs) -> str:
    """`text` is that of those pieces."""
    lines = text.split("\n")
    for (piece, first, last), new in sorted(repairs.items(), reverse=True):
        if piece in pieces:
            lines[first - 1 : last] = new
    return "\n".join(lines)
