"""A course's stubs, which are never handed out with work in them."""

import ast
import re
from collections.abc import Sequence

from grader.core.errors import CourseError
from grader.core.text import as_text
from grader.course.model import Course, Exercise
from grader.submission.source import Definition, Source

_COMMENT_BLOCK = re.compile(r"(?m)(?:^#.*\n)+")
_SUGGESTED_IMPORT = re.compile(r"#\s+(?:from|import) (\w+)")


def clean_stub(course: Course, exercise: Exercise) -> str:
    path = course.public(exercise, exercise.file)
    source = as_text(path.read_bytes()) or ""
    defined = Source.of(path.name, source).definitions
    if written := [
        name for name in exercise.functions if not defined.get(name, Definition()).unwritten_parts
    ]:
        inside = path.relative_to(course.root).as_posix()
        raise CourseError(
            f"{path} is no longer a stub: {written[0]} has been filled in or changed. Copy that "
            f"work somewhere safe, then get the stub back with `git restore {inside}`, or make "
            "the function's body its docstring and `raise NotImplementedError`."
        )
    return source


def stub_to_hand_out(course: Course, exercise: Exercise, chosen: Sequence[Exercise]) -> str:
    """It says what may be imported, and suggests no earlier work that the student is not given."""
    left_out = course.functions.keys() - {each.id for each in chosen}

    def fitted(comment: re.Match[str]) -> str:
        lines = comment[0].splitlines(keepends=True)
        modules = [(found := _SUGGESTED_IMPORT.match(line)) and found[1] for line in lines]
        if any(modules) and left_out.issuperset(filter(None, modules)):
            return ""
        return "".join(
            line for line, name in zip(lines, modules, strict=True) if name not in left_out
        )

    stub = clean_stub(course, exercise).replace("\r\n", "\n")
    stub = _COMMENT_BLOCK.sub(fitted, stub).lstrip("\n")
    allowed = ", ".join(["the standard library", *course.packages])
    rules = [f"# You may import {allowed} and your own files, and nothing else.\n"]
    if exercise.code and exercise.code.forbid:
        rules.append(f"# In this exercise, do not use: {', '.join(exercise.code.forbid)}.\n")
    gap = "" if stub.startswith("#") else "\n\n" if stub.startswith(("def ", "class ")) else "\n"
    return "".join(rules) + gap + stub


def signatures(source: str | bytes) -> dict[str, str]:
    """Each function's and method's parameters and defaults, without their annotations."""
    found = {}
    for top in ast.parse(source).body:
        owner, nodes = (f"{top.name}.", top.body) if isinstance(top, ast.ClassDef) else ("", [top])
        for function in (node for node in nodes if isinstance(node, ast.FunctionDef)):
            for part in ast.walk(function.args):
                if isinstance(part, ast.arg):
                    part.annotation = None
            found[owner + function.name] = ast.unparse(function.args)
    return found
