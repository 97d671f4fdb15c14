"""One failing call, laid out for its student."""

from typing import Any

from grader.core.expected import instance
from grader.core.outcome import Outcome
from grader.core.practice import Practice, Probe
from grader.core.result import Example, Table, rows_as_table
from grader.core.values import Call, Opaque
from grader.diagnosis.describe import (
    argument_text,
    as_table,
    call_text,
    expected_text,
    value_text,
)


def example_of(probe: Probe, outcome: Outcome, practice: Practice) -> Example:
    parameters = practice.parameters[probe.function]
    names = [
        *parameters,
        *(f"argument{n + 1}" for n in range(len(parameters), len(probe.arguments))),
    ]
    named = dict(zip(names, probe.arguments, strict=False)) | probe.arguments.keywords
    tables = {name: table for name, value in named.items() if (table := _table(value, name))}
    if scenario := practice.scenarios.by_name.get(probe.function):
        given = [f"{name} = {argument_text(named[name])}" for name in named if name not in tables]
        call = "\n".join([*given, *scenario.lines])
    else:
        shown = [Opaque(name) if name in tables else value for name, value in named.items()]
        count = len(probe.arguments)
        keywords = dict(zip(probe.arguments.keywords, shown[count:], strict=True))
        call = call_text(probe.function, Call(*shown[:count], **keywords))

    digits = 6 if value_text(outcome.value) != expected_text(probe.expected) else 12
    results = {"returned": outcome.value, "expected": instance(probe.expected)}
    outputs = {name: table for name, value in results.items() if (table := as_table(value, name))}

    def unless_tabled(name: str, text: str) -> str:
        return f"{_shape_text(results[name])}, shown below" if name in outputs else text

    expected = unless_tabled("expected", expected_text(probe.expected, digits))
    if probe.perhaps is not None:
        expected += " (others may be right too)"
    returned = unless_tabled("returned", value_text(outcome.value, digits))
    return Example(
        call=call,
        returned="" if outcome.trouble else returned,
        expected=expected,
        inputs=list(tables.values()),
        outputs=list(outputs.values()),
        printed=outcome.printed.strip(),
    )


def _table(value: Any, name: str) -> Table | None:
    return rows_as_table(value, name) or as_table(value, name)


def _shape_text(value: Any) -> str:
    return f"{'a DataFrame' if hasattr(value, 'columns') else 'an array'} of shape {value.shape}"
