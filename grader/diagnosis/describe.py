"""Calls, values and expectations as short text, however large they are."""

import math
from collections.abc import Iterable, Iterator
from typing import Any

from grader.core.arrays import is_array, is_frame, is_series
from grader.core.codec import FLOAT_INT_BITS
from grader.core.expected import alternatives, cells_of, instance
from grader.core.outcome import Outcome
from grader.core.result import Table
from grader.core.values import Between, Call, DictWith, Raises

MAX_LENGTH = 400
EVERY_DIGIT = 17
_MOST_ITEMS = 30
_ITEMS_OF_MANY = 6
_MOST_ROWS, _MOST_COLUMNS = 20, 10


def value_text(value: Any, digits: int = 6, length: int = MAX_LENGTH) -> str:
    text = ""
    for piece in _pieces(value, digits):
        text += piece
        if len(text) > length:
            return f"{text[:length]} ..."
    return text


def _pieces(value: Any, digits: int) -> Iterator[str]:
    """A little at a time, so that a million numbers cost no more than the few that are shown."""
    match value:
        case float():
            yield repr(float(f"{value:.{digits}g}") + 0)
        case int() if value.bit_length() > FLOAT_INT_BITS:
            yield f"an enormous whole number ending in {abs(value) % 10**6:06}"
        case list():
            yield from _listed("[", value, "]", digits)
        case tuple():
            yield from _listed("(", value, ",)" if len(value) == 1 else ")", digits)
        case set() | frozenset():
            members = sorted(value, key=value_text)
            yield from _listed("{", members, "}", digits) if members else ["set()"]
        case dict():
            yield from _mapped(value.items(), digits)
        case _ if is_array(value):
            yield "array("
            yield from _cells(value, digits)
            yield ")"
        case _ if is_series(value):
            yield "Series("
            yield from _mapped(zip(value.index, cells_of(value), strict=True), digits)
            yield ")"
        case _ if is_frame(value):
            yield f"a DataFrame of shape {value.shape}"
        case _:
            yield "..." if value is ... else repr(value)


def _cells(array: Any, digits: int) -> Iterator[str]:
    return _listed("[", array, "]", digits) if array.ndim else _pieces(array.item(), digits)


def _listed(opening: str, items: Any, closing: str, digits: int) -> Iterator[str]:
    shown = items[:_ITEMS_OF_MANY] if len(items) > _MOST_ITEMS else items
    in_rows = is_array(items) and items.ndim > 1
    yield opening
    for at, item in enumerate(shown.tolist() if is_array(shown) and not in_rows else shown):
        yield ", " if at else ""
        yield from _cells(item, digits) if in_rows else _pieces(item, digits)
    yield closing if shown is items else f", ... {len(items):,} in all{closing}"


def _mapped(entries: Iterable[tuple[Any, Any]], digits: int) -> Iterator[str]:
    yield "{"
    for at, (key, item) in enumerate(entries):
        yield ", " if at else ""
        yield from _pieces(key, EVERY_DIGIT)
        yield ": "
        yield from _pieces(item, digits)
    yield "}"


def as_table(value: Any, title: str, digits: int = 6) -> Table | None:
    """The top left corner of a DataFrame or a matrix; None for any other value."""
    if is_frame(value):
        labels, header = list(value.index[:_MOST_ROWS]), list(value.columns[:_MOST_COLUMNS])
        corner = value.iloc[:_MOST_ROWS, :_MOST_COLUMNS].to_numpy(object)
    elif is_array(value) and value.ndim == 2 and value.size > _ITEMS_OF_MANY:
        corner = value[:_MOST_ROWS, :_MOST_COLUMNS]
        labels, header = (list(range(length)) for length in corner.shape)
    else:
        return None

    def cell(item: Any) -> str:
        return item[:40] if isinstance(item, str) else value_text(item, digits, 40)

    if corner.shape != value.shape:
        title += f" (the start of {value.shape[0]:,} rows by {value.shape[1]:,} columns)"
    rows = [[label, *row] for label, row in zip(labels, corner.tolist(), strict=True)]
    return Table(["", *map(cell, header)], [list(map(cell, row)) for row in rows], title)


def argument_text(value: Any) -> str:
    """With every digit, so that the call can be copied and run."""
    return value_text(value, EVERY_DIGIT, 3 * MAX_LENGTH)


def call_text(function: str, call: Call) -> str:
    named = (f"{name}={argument_text(value)}" for name, value in call.keywords.items())
    return f"{function}({', '.join([*map(argument_text, call), *named])})"


def outcome_text(outcome: Outcome) -> str:
    return outcome.trouble.message if outcome.trouble else value_text(outcome.value, 9)


def expected_text(expected: Any, digits: int = 6) -> str:
    options = alternatives(expected)
    if any(isinstance(option, dict | DictWith) for option in options):
        return value_text(instance(expected), digits) + " (or as good)" * (len(options) > 1)
    return " or ".join(_option_text(option, digits) for option in options)


def _option_text(option: Any, digits: int) -> str:
    match option:
        case Raises():
            return f"{option.name} to be raised"
        case Between(low, high) if math.isfinite(low + high):
            return f"a number from {low:g} to just under {high:g}"
        case Between(low, high):
            return f"a number below {high:g}" if high < math.inf else f"at least {low:g}"
    return "a value" if option is ... else value_text(instance(option), digits)
