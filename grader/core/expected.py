"""What counts as a right outcome. Results are compared by content, numbers within a tolerance."""

import math
import sys
from typing import Any

from grader.core.arrays import is_array, is_frame, is_series
from grader.core.codec import FLOAT_INT_BITS
from grader.core.outcome import Outcome, Trouble
from grader.core.values import AnyOf, Between, DictWith, Opaque, Raises

TOLERANCE = 1e-6  # absolute or relative: room for an epsilon inside a logarithm


def satisfies(outcome: Outcome, expected: Any) -> bool:
    value, trouble = outcome.value, outcome.trouble
    if trouble is None:
        if type(expected) is type(value) is float and abs(value - expected) < TOLERANCE:
            return True  # nearly every call ends here
        return matches(value, expected)
    return any(
        isinstance(one, Raises) and one.name in trouble.types and one.saying in trouble.message
        for one in alternatives(expected)
    )


def matches(value: Any, expected: Any) -> bool:
    if type(value) is type(expected) is int:
        return bool(value == expected)  # whole numbers have no rounding to allow for
    if is_number(expected):
        return is_number(value) and math.isclose(
            value, expected, rel_tol=TOLERANCE, abs_tol=TOLERANCE
        )
    match expected:
        case str():
            return type(value) is str and value == expected
        case AnyOf():
            return any(matches(value, option) for option in expected.options)
        case dict():
            return matches(value, DictWith(expected, AnyOf()))
        case DictWith(entries, others):
            return (
                type(value) is dict
                and entries.keys() <= value.keys()
                and all(matches(item, entries.get(key, others)) for key, item in value.items())
            )
        case Between(low, high):
            return is_number(value) and low <= value < high
        case set() | frozenset():
            return isinstance(value, set | frozenset) and unmatched(value, expected) == ([], [])
        case float() if math.isnan(expected):
            return type(value) is float and math.isnan(value)
        case Opaque():  # only a misconception gives one, so this names it and earns no mark
            return type(value) is Opaque and value.description == expected.description
    if is_sequence(expected):
        return is_sequence(value) and _same_items(value, expected)
    if is_series(expected) or is_frame(expected):
        return type(value) is type(expected) and _same_table(value, expected)
    return expected is ... or (type(value) is type(expected) and bool(value == expected))


def is_number(value: Any) -> bool:
    """Whether it is a finite number that arithmetic is safe with. True and False are not."""
    if type(value) is float:
        return math.isfinite(value)
    return type(value) is int and value.bit_length() <= FLOAT_INT_BITS


def is_sequence(value: Any) -> bool:
    return isinstance(value, list | tuple) or (is_array(value) and value.ndim > 0)


def items_of(sequence: Any) -> list[Any]:
    if not is_array(sequence):
        return list(sequence)
    # Dates would become plain numbers.
    return list[Any](sequence if sequence.dtype.kind in "mM" else sequence.tolist())


def _same_items(value: Any, expected: Any) -> bool:
    if len(value) != len(expected):
        return False
    if is_array(value) and is_array(expected):
        if value.shape != expected.shape:
            return bool(value.size == expected.size == 0)
        kinds = {value.dtype.kind, expected.dtype.kind}
        if kinds <= set("iu") or kinds in ({"b"}, {"m"}, {"M"}):
            return bool(sys.modules["numpy"].array_equal(value, expected, equal_nan=True))
        if kinds <= set("iufc"):
            return _close_arrays(value, expected)
    return all(map(matches, items_of(value), items_of(expected)))


def _close_arrays(value: Any, expected: Any) -> bool:
    """`math.isclose` for every cell at once. numpy's own `isclose` has another rule."""
    numpy = sys.modules["numpy"]
    with numpy.errstate(all="ignore"):
        scale = numpy.maximum(1, numpy.maximum(abs(value), abs(expected)))
        close = (abs(value - expected) <= TOLERANCE * scale) & numpy.isfinite(scale)
    both_nan = numpy.isnan(value) & numpy.isnan(expected)
    return bool((close | both_nan | (value == expected)).all())


def unmatched(value: Any, expected: Any) -> tuple[list[Any], list[Any]]:
    """A member that the set lacks, and one that it should not hold; each in a list, or not."""
    members = {member: member for member in value}
    lacking = [one for one in expected if one not in members or not matches(members[one], one)]
    extra = sorted(set(value) - (set(expected) - set(lacking)), key=repr)
    for one in sorted(lacking, key=repr):
        near = next((at for at, member in enumerate(extra) if matches(member, one)), None)
        if near is None:
            return [one], []
        del extra[near]
    return [], extra[:1]


def _same_table(value: Any, expected: Any) -> bool:
    """Labels and their order count. The types of columns and the names of axes do not."""
    return (
        value.shape == expected.shape
        and all(map(matches, map(cells_of, value.axes), map(cells_of, expected.axes)))
        and all(map(matches, columns_of(value), columns_of(expected)))
    )


def columns_of(table: Any) -> list[list[Any]]:
    columns = [table] if is_series(table) else [column for _, column in table.items()]
    return list(map(cells_of, columns))


def cells_of(column: Any) -> list[Any]:
    """With NaN for every kind of missing value."""
    if column.ndim == 1 and getattr(column, "nlevels", 1) > 1:
        return list(column)
    pairs = zip(column.tolist(), column.isna(), strict=True)
    return [math.nan if is_missing else cell for cell, is_missing in pairs]


def alternatives(expected: Any) -> list[Any]:
    if not isinstance(expected, AnyOf):
        return [expected]
    return [one for option in expected.options for one in alternatives(option)]


def instance(expected: Any) -> Any:
    """One value that matches."""
    match expected:
        case AnyOf():
            return instance(expected.options[0])
        case Between(low, high):
            return (low + high) / 2
        case list() | tuple():
            return type(expected)(map(instance, expected))
        case dict(entries) | DictWith(entries):
            return {key: instance(item) for key, item in entries.items()}
    return expected


def as_outcome(expected: Any) -> Outcome:
    """One outcome that satisfies."""
    value = instance(expected)
    if isinstance(value, Raises):
        message = f"{value.name}: {value.saying}"
        return Outcome(trouble=Trouble("raised", message, (value.name, "Exception")))
    return Outcome(value)
