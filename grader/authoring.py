"""The names that a course's `checks.py`, `mistakes.py`, `inputs.py` and `working.py` import."""

from grader.core.practice import Curve, Diagram
from grader.core.result import Table, Working
from grader.core.values import AnyOf, Between, Call, DictWith, Raises
from grader.course.parts import Family, mistake, table, working
from grader.marking.student import expect_raises, expect_same

__all__ = [
    "AnyOf",
    "Between",
    "Call",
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
