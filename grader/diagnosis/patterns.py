"""The second tier of diagnosis: regularities in wrong outcomes, whatever the subject."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from grader.core.arrays import is_frame, is_series
from grader.core.expected import (
    TOLERANCE,
    columns_of,
    is_number,
    is_sequence,
    items_of,
    matches,
    satisfies,
)
from grader.core.outcome import Outcome
from grader.core.practice import Probe
from grader.core.result import Diagnosis
from grader.core.text import counted
from grader.core.values import Between
from grader.diagnosis.describe import call_text, value_text

_EVIDENCE = 3  # different cases that a claim needs behind it
_MOST_DECIMALS = 5  # rounding to more is within the tolerance


def _pattern(name: str, message: str) -> Diagnosis:
    return Diagnosis(name, message, "pattern")


ROUNDED = _pattern(
    "rounded", "You round the result. Return every digit, and round only when you print."
)


class Trial(NamedTuple):
    probe: Probe
    outcome: Outcome

    @property
    def right(self) -> bool:
        return satisfies(self.outcome, self.probe.expected)


def find_pattern(
    trials: Sequence[Trial], mirror: Callable[[], Sequence[Trial]]
) -> Diagnosis | None:
    """`mirror` repeats the trials with their lists reversed, where the order should not matter."""
    if all(trial.right for trial in trials):
        return None
    return (
        _same_every_time(trials)
        or _arithmetic(trials)
        or _one_family(trials)
        or _out_of_bounds(trials)
        or _order_matters(trials, mirror())
    )


def _numbers(value: Any) -> Iterator[float]:
    if is_number(value):
        yield value
    elif not isinstance(value, str):
        for item in _inside(value):
            yield from _numbers(item)


def _inside(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return list(value.values())
    if is_sequence(value):
        return items_of(value)
    return columns_of(value) if is_frame(value) or is_series(value) else []


def decimals_kept(values: Sequence[Any]) -> int | None:
    """The few decimals that all these numbers have, if they look rounded."""
    numbers = list(_numbers(list(values)))
    places = range(_MOST_DECIMALS + 1) if numbers else ()
    return next((n for n in places if all(abs(round(x, n) - x) < 1e-12 for x in numbers)), None)


def widened(expected: Any, decimals: int | None) -> Any:
    """An expectation that also allows its numbers rounded."""
    if decimals is None:
        return expected
    if is_sequence(expected):
        return [widened(item, decimals) for item in items_of(expected)]
    if isinstance(expected, dict):
        return {key: widened(item, decimals) for key, item in expected.items()}
    half = 0.5 * 10.0**-decimals + TOLERANCE
    return Between(expected - half, expected + half) if is_number(expected) else expected


def _same_every_time(trials: Sequence[Trial]) -> Diagnosis | None:
    first = trials[0].outcome
    if any(outcome.trouble or not matches(outcome.value, first.value) for _, outcome in trials):
        return None
    if first.value is None and any(outcome.printed for _, outcome in trials):
        return _pattern(
            "prints_instead_of_returning",
            "Your function prints, but returns nothing. Hand the result back with `return`.",
        )
    if first.value is None:
        return _pattern("returns_nothing", "Your function returns nothing. Is a `return` missing?")
    if len(trials) < _EVIDENCE:
        return None
    value = value_text(first.value)
    return _pattern(
        "constant",
        f"You return {value} for every input tried. The result should depend on the input.",
    )


def _pairs(value: Any, expected: Any) -> list[tuple[Any, Any]]:
    """The numbers of two results side by side, as far as the two have one shape."""
    if type(value) is type(expected) is dict and value.keys() == expected.keys():
        value = {key: value[key] for key in expected}
    elif dict in (type(value), type(expected)):
        return [(value, expected)]
    got, wanted = _inside(value), _inside(expected)
    if len(got) != len(wanted) or not wanted:
        return [] if is_sequence(expected) and matches(value, expected) else [(value, expected)]
    return [pair for parts in zip(got, wanted, strict=True) for pair in _pairs(*parts)]


def _arithmetic(trials: Sequence[Trial]) -> Diagnosis | None:
    pairs = [pair for probe, outcome in trials for pair in _pairs(outcome.value, probe.expected)]
    if not all(is_number(got) and is_number(wanted) for got, wanted in pairs):
        return None
    if len({round(wanted, 4) for _, wanted in pairs} - {0}) < _EVIDENCE:
        return None

    def always(rule: Callable[[float], Any]) -> bool:
        return all(matches(got, rule(wanted)) for got, wanted in pairs)

    got, wanted = max(pairs, key=lambda pair: abs(pair[1]))
    factor, offset = got / wanted, got - wanted
    decimals = decimals_kept([got for got, _ in pairs])
    if always(lambda right: -right):
        return _pattern("sign_flipped", "Your values have the right size and the wrong sign.")
    if decimals is not None and always(lambda right: widened(right, decimals)):
        return _pattern(ROUNDED.id, f"The idea is right. {ROUNDED.message}")
    if math.isfinite(factor) and always(lambda right: right * factor):
        return _pattern(
            "factor",
            f"Each of your values is {factor:.6g} times the right one. Look for a constant factor.",
        )
    if always(lambda right: right + offset):
        side = "high" if offset > 0 else "low"
        return _pattern(
            "offset", f"Each of your values is {abs(offset):.6g} too {side}. Look for a stray term."
        )
    return None


def _traits(probe: Probe) -> Iterator[str]:
    """Ways to describe a case: the author's first, then what can be seen in any input."""
    if probe.when:
        yield probe.when
    numbers = list(_numbers(list(probe.arguments)))
    if 0 in numbers:
        yield "the input holds a 0"
    if any(number < 0 for number in numbers):
        yield "the input holds a negative number"
    if any(number % 1 for number in numbers):
        yield "the input holds a number that is not whole"
    if probe.arguments and isinstance(first := probe.arguments[0], list):
        for length in range(1, min(len(first), 10)):
            yield f"the list has more than {counted(length, 'item')}"
        yield f"the list has {'an odd' if len(first) % 2 else 'an even'} number of items"


def _one_family(trials: Sequence[Trial]) -> Diagnosis | None:
    wrong = [list(_traits(trial.probe)) for trial in trials if not trial.right]
    right = [set(_traits(trial.probe)) for trial in trials if trial.right]
    if min(len(wrong), len(right)) < _EVIDENCE:
        return None
    # A case with the trait may be right by luck, as when the answer is 0 either way.
    shared = [trait for trait in wrong[0] if all(trait in traits for traits in wrong)]
    lucky = {trait: sum(trait in traits for traits in right) for trait in shared}
    best = min(shared, key=lucky.__getitem__, default=None)
    if best is None or lucky[best] > len(wrong) or len(right) - lucky[best] < _EVIDENCE:
        return None
    return _pattern("one_family", f"In the practice cases it goes wrong only when {best}.")


def _out_of_bounds(trials: Sequence[Trial]) -> Diagnosis | None:
    wanted = [probe.expected for probe, _ in trials]
    if len(wanted) < _EVIDENCE or not all(map(is_number, wanted)):
        return None
    for probe, outcome in trials:
        if is_number(got := outcome.value):
            gives = (
                f"but your {call_text(probe.function, probe.arguments)} gives {value_text(got)}."
            )
            if got < -TOLERANCE < min(wanted):
                return _pattern("out_of_bounds", f"No practice case has a negative answer, {gives}")
            if got > 1 + TOLERANCE > max(wanted):
                return _pattern("out_of_bounds", f"No practice case has an answer above 1, {gives}")
    return None


def _order_matters(trials: Sequence[Trial], mirrors: Sequence[Trial]) -> Diagnosis | None:
    for pair in zip(trials, mirrors, strict=False):
        one, other = (outcome.value for _, outcome in pair)
        if (
            all(is_number(probe.expected) for probe, _ in pair)
            and is_number(one)
            and is_number(other)
            and not matches(one, other)
        ):
            calls = [
                f"{call_text(p.function, p.arguments)} gives {value_text(o.value)}" for p, o in pair
            ]
            return _pattern(
                "asymmetric", f"The order should not matter, but your {calls[0]} and {calls[1]}."
            )
    return None
