"""Runs a course's figures on the student's code."""

from typing import Any

from grader.core.expected import is_number
from grader.core.outcome import Caller
from grader.core.practice import Curve, Diagram
from grader.core.result import Drawing, Node, Plot
from grader.diagnosis.describe import value_text

_MAX_DEPTH = 6
_MAX_CHILDREN = 8
_MAX_LABEL = 40


def picture(figure: Curve | Diagram, caller: Caller) -> Plot | Drawing | None:
    """None where the student's code gives nothing to draw."""
    if isinstance(figure, Diagram):
        [outcome] = caller(figure.batch)
        return (
            Drawing(figure.title, _node(outcome.value, figure, _MAX_DEPTH))
            if outcome.value is not None
            else None
        )
    outcomes = caller(figure.batch)
    yours = [round(float(each.value), 6) if is_number(each.value) else None for each in outcomes]
    if all(value is None for value in yours):
        return None
    xs = [x for x, _ in figure.points]
    return Plot(
        figure.title,
        figure.x_label,
        figure.y_label,
        tuple(xs),
        tuple(figure.expected),
        tuple(yours),
    )


def _node(value: Any, figure: Diagram, depth: int) -> Node:
    if not (isinstance(value, dict) and isinstance(value.get(figure.children), dict) and depth):
        return Node(_label(value))
    children = list(value[figure.children].items())[:_MAX_CHILDREN]
    return Node(
        _label(value.get(figure.label)),
        tuple((_label(edge), _node(child, figure, depth - 1)) for edge, child in children),
    )


def _label(value: Any) -> str:
    return (value if isinstance(value, str) else value_text(value))[:_MAX_LABEL]
