"""Reads an exercise's `scenarios.py`: public functions that drive the student's code."""

import ast
import textwrap

from grader.core.errors import CourseError
from grader.core.practice import Scenario, Scenarios
from grader.course.model import Course, Exercise
from grader.course.slices import needed_for

SCENARIOS_FILE = "scenarios.py"


def read_scenarios(course: Course, exercise: Exercise) -> Scenarios:
    path = course.public(exercise, SCENARIOS_FILE)
    if not path.is_file():
        return Scenarios()
    source = path.read_text("utf-8-sig")
    scenarios = Scenarios(source)
    for node in ast.parse(source, path).body:
        if not isinstance(node, ast.FunctionDef) or node.name.startswith("_"):
            continue
        where = f"{path}, line {node.lineno}"
        if node.name in exercise.functions:
            raise CourseError(f"{where}: the student writes {node.name}. Rename the scenario.")
        if not node.args.args:
            raise CourseError(
                f"{where}: a scenario is given the student's module first. Write "
                f"{node.name}(code), or start a helper's name with _."
            )
        mentioned = {
            name for each in needed_for([node.name], {"": source}) for name in each.mentions
        }
        used = [name for name in exercise.functions if name in mentioned]
        scenarios.by_name[node.name] = Scenario(_body(node, source), used)
    return scenarios


def _body(function: ast.FunctionDef, source: str) -> list[str]:
    skips_a_docstring = ast.get_docstring(function) and len(function.body) > 1
    first = function.body[1 if skips_a_docstring else 0]
    lines = source.split("\n")[first.lineno - 1 : function.end_lineno]
    return textwrap.dedent("\n".join(lines)).splitlines()
