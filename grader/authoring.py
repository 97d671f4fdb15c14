"""The names that a course's `checks.py`, `mistakes.py`, `inputs.py` and `working.py` import."""

from grader.core.expected import AnyOf, Between, DictWith, Raises
from grader.core.result import Table, Working
from grader.course.parts import Curve, Diagram, Family, mistake, table, working
from grader.marking.student import expect_raises, expect_same

__all__ = [
    "AnyOf",
    "Between",
    "Curve",
    "Diagram",
    "DictWith",
    "Family",
    "Raises",
    "Table",
    "Working",
    "expect_raises",
    "expect_same",
    "mistake",
    "table",
    "working",
]
