"""Calls, values and expectations as short text."""

from collections.abc import Sequence
from typing import Any

from grader.core.expected import Between, DictWith, Raises, alternatives, instance, matches
from grader.runner.replies import Outcome

MAX_LENGTH = 400


def value_text(value: Any, digits: int = 6) -> str:
    text = _text(value, digits)
    return text if len(text) <= MAX_LENGTH else f"{text[:MAX_LENGTH]} ..."


def _text(value: Any, digits: int) -> str:
    match value:
        case float():
            return repr(float(f"{value:.{digits}g}") + 0)
        case list():
            return f"[{', '.join(_text(item, digits) for item in value)}]"
        case dict():
            return "{" + ", ".join(f"{k!r}: {_text(v, digits)}" for k, v in value.items()) + "}"
    return "..." if value is ... else repr(value)


def call_text(function: str, arguments: Sequence[Any]) -> str:
    return f"{function}({', '.join(map(repr, arguments))})"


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
        case Between(low, high):
            return f"a number from {low:g} to just under {high:g}"
    return "a value" if option is ... else value_text(instance(option), digits)


def first_difference(value: Any, expected: Any) -> str:
    """The subscripts that lead to where a nested value goes wrong; empty if it is at the top."""
    return max(
        (_path(value, option) for option in alternatives(expected)),
        key=lambda path: path.count("["),
        default="",
    )


def _path(value: Any, expected: Any) -> str:
    match value, expected:
        case list(), list() if len(value) == len(expected):
            parts = dict(enumerate(expected))
        case (dict(), dict(entries) | DictWith(entries)) if entries.keys() <= value.keys():
            parts = entries
        case _:
            return ""
    for key, part in parts.items():
        if not matches(value[key], part):
            return f"[{key!r}]{first_difference(value[key], part)}"
    return ""
