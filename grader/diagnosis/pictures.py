"""Runs a course's figures on the student's code."""

from typing import Any

from grader.core.expected import is_number
from grader.core.outcome import LazyCaller
from grader.core.practice import Curve, Diagram
from grader.core.result import Drawing, DrawnNode, Plot
from grader.diagnosis.describe import value_text

_MOST_CHILDREN = (20, 6, 4, 4, 3, 2)  # at each depth
_MAX_LABEL = 40


def picture(figure: Curve | Diagram, caller: LazyCaller) -> Plot | Drawing | None:
    """None where the student's code gives nothing to draw."""
    if isinstance(figure, Diagram):
        [outcome] = caller(figure.batch)
        return (
            Drawing(figure.title, _node(outcome.value, figure, 0))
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


def _node(value: Any, figure: Diagram, depth: int) -> DrawnNode:
    if not (isinstance(value, dict) and isinstance(value.get(figure.children), dict)):
        return DrawnNode(_label(value))
    branches = list(value[figure.children].items())
    drawn = branches[: _MOST_CHILDREN[depth]] if depth < len(_MOST_CHILDREN) else []
    children = [(_label(edge), _node(child, figure, depth + 1)) for edge, child in drawn]
    if left_out := len(branches) - len(drawn):
        children.append(("", DrawnNode(f"{left_out} more")))
    others = (key for key in value if key not in (figure.label, figure.children))
    remark = ", ".join(f"{_label(key)}: {_label(value[key])}" for key in others)
    return DrawnNode(_label(value.get(figure.label)), tuple(children), remark[:_MAX_LABEL])


def _label(value: Any) -> str:
    return (value if isinstance(value, str) else value_text(value))[:_MAX_LABEL]
