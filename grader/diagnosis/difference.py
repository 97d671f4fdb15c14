"""Finds the first place at which a result differs from the right one, and says how."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from grader.core.arrays import is_array, is_frame, is_series
from grader.core.expected import (
    alternatives,
    cells_of,
    columns_of,
    instance,
    is_number,
    is_sequence,
    items_of,
    matches,
    unmatched,
)
from grader.core.result import WRONG_VALUE
from grader.core.values import DictWith, Opaque
from grader.diagnosis.describe import expected_text, value_text

_BRIEFLY = 80


class _Difference(NamedTuple):
    path: list[str]  # subscripts
    how: str


def first_difference(value: Any, expected: Any) -> str:
    path, how = _deepest(value, expected)
    if path:
        return f"The result is wrong at {''.join(path)}: it {how or 'is not right'}."
    return f"The result {how}." if how else WRONG_VALUE


def _deepest(value: Any, expected: Any) -> _Difference:
    """Among several right results, the one that the student's follows the furthest."""
    found = (_difference(value, option) for option in alternatives(expected))
    return max(found, key=lambda difference: len(difference.path), default=_Difference([], ""))


def _difference(value: Any, expected: Any) -> _Difference:
    if how := _of_kind(value, expected) or _of_outline(value, expected):
        return _Difference([], how)
    for subscript, got, wanted in _parts(value, expected):
        if not matches(got, wanted):
            path, how = _deepest(got, wanted)
            return _Difference([subscript, *path], how or _of_value(got, wanted))
    return _Difference([], "")


def _of_value(got: Any, wanted: Any) -> str:
    digits = 6 if value_text(got) != expected_text(wanted) else 12
    return f"is {value_text(got, digits, _BRIEFLY)}, and should be {expected_text(wanted, digits)}"


def _kind(value: Any) -> str:
    kinds = {
        "a number": is_number(value),
        "True or False": isinstance(value, bool),
        "text": isinstance(value, str),
        "a set": isinstance(value, set | frozenset),
        "a dict": isinstance(value, dict | DictWith),
        "a Series": is_series(value),
        "a DataFrame": is_frame(value),
        "a list, tuple or array": is_sequence(value),
        "something else": isinstance(value, Opaque),
    }
    return next((kind for kind, fits in kinds.items() if fits), "")


def _of_kind(value: Any, expected: Any) -> str:
    got, wanted = _kind(value), _kind(expected)
    if not got or not wanted or got == wanted:
        return ""
    if is_sequence(value):
        got = "an array" if is_array(value) else f"a {type(value).__name__}"
    return f"is {value if isinstance(value, Opaque) else got}, where {wanted} is expected"


def _of_outline(value: Any, expected: Any) -> str:
    """A difference in shape, labels, keys or members."""
    if not _kind(value) or _kind(value) != _kind(expected):
        return ""
    if is_frame(value) or is_series(value):
        axes = list(zip(("row labels", "columns"), value.axes, expected.axes, strict=False))
        for name, got, wanted in reversed(axes):
            if not matches(labels := cells_of(got), right := cells_of(wanted)):
                return f"has the {name} {value_text(labels)}, and should have {value_text(right)}"
    elif is_array(value) and is_array(expected) and value.shape != expected.shape:
        return f"has the shape {value.shape}, and should have {expected.shape}"
    elif is_sequence(value) and len(value) != len(expected):
        return f"has length {len(value)}, and should have length {len(expected)}"
    elif isinstance(value, set | frozenset):
        lacking, extra = unmatched(value, expected)
        if lacking:
            return f"lacks {value_text(lacking[0], 9, _BRIEFLY)}"
        if extra:
            return f"should not hold {value_text(extra[0], 9, _BRIEFLY)}"
    elif isinstance(value, dict):
        entries = instance(expected)
        if lacking := [key for key in entries if key not in value]:
            return f"lacks the key {value_text(lacking[0])}"
        if isinstance(expected, dict) and (extra := [key for key in value if key not in entries]):
            return f"should not have the key {value_text(extra[0], length=_BRIEFLY)}"
    return ""


def _parts(value: Any, expected: Any) -> Iterator[tuple[str, Any, Any]]:
    """Each subscript, with what is there and what should be."""
    if _kind(value) != _kind(expected):
        return
    if is_sequence(value):
        rows = (
            each if is_array(each) and each.ndim > 1 else items_of(each)
            for each in (value, expected)
        )
        yield from (
            (f"[{at}]", got, wanted) for at, (got, wanted) in enumerate(zip(*rows, strict=True))
        )
    elif isinstance(value, dict):
        entries = expected.entries if isinstance(expected, DictWith) else expected
        yield from ((f"[{value_text(key)}]", value[key], part) for key, part in entries.items())
    elif is_frame(value) or is_series(value):
        columns = [f", column {value_text(name)}" for name in getattr(expected, "columns", [])]
        got, wanted = columns_of(value), columns_of(expected)
        for row, label in enumerate(expected.index):
            for at, column in enumerate(columns if is_frame(value) else [""]):
                if not matches(got[at][row], wanted[at][row]):
                    yield f"row {value_text(label)}{column}", got[at][row], wanted[at][row]
