"""Lays the steps of one call out as a table that fits a screen."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from grader.core.expected import is_number
from grader.core.outcome import Step, Trouble
from grader.core.result import Table, Trace, Working
from grader.core.values import Place
from grader.diagnosis.describe import value_text

_FIRST_ROWS, _LAST_ROWS = 8, 4
_LONGEST_CODE, _LONGEST_VALUE, _MOST_CHANGES = 36, 44, 3
_MOST_REMARKS = 2
_AS_SHOWN = 0.00006  # a working has four decimals


class SourceLine(NamedTuple):
    line: int
    text: str
    indent: int


def trace_of(
    steps: Sequence[Step],
    trouble: Trouble | None,
    locate: Callable[[Place], SourceLine | None],
    working: Working | None,
) -> Trace | None:
    located = [(step, where) for step in steps if (where := locate(step.place))]
    rows = [
        [str(where.line), _cut(where.text, _LONGEST_CODE), effect]
        for at, (step, where) in enumerate(located)
        if (effect := _effect(step, where) or _branch(located[at : at + 2]))
    ]
    is_endless = trouble and trouble.kind != "raised"
    if len(rows) > _FIRST_ROWS + _LAST_ROWS + 1 and not is_endless:
        rows = [row for row in rows if row[2] not in ("yes", "no")] or rows
    if len(rows) > _FIRST_ROWS + _LAST_ROWS + 1:
        rows[_FIRST_ROWS:-_LAST_ROWS] = [["...", "", "more steps"]]
    if is_endless and rows:
        rows[_FIRST_ROWS:] = [["...", "", "and so on"]]
    elif not is_endless and trouble and trouble.place and (crash := locate(trouble.place)):
        rows.append([str(crash.line), _cut(crash.text, _LONGEST_CODE), "stops here"])
    for row, above in reversed(list(zip(rows[1:], rows, strict=False))):
        row[1] = "" if row[:2] == above[:2] else row[1]
    if not rows:
        return None
    remarks = list(dict.fromkeys(_remarks(steps, working)))[:_MOST_REMARKS] if working else []
    return Trace(Table(["line", "your code", "what it does"], rows), remarks)


def endless_loop(
    steps: Sequence[Step], locate: Callable[[Place], SourceLine | None]
) -> Place | None:
    """The outermost `while` that is still going round at the end of these steps."""
    lines = {step.place: locate(step.place) for step in steps[len(steps) // 2 :]}
    loops = {
        at: line.indent for at, line in lines.items() if line and line.text.startswith("while")
    }
    return min(loops, key=loops.__getitem__, default=None)


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 4]} ..."


def _effect(step: Step, where: SourceLine) -> str:
    parts = [
        f"{name} {'=' if name.replace('.', '').isidentifier() else 'gives'} {_shown(value)}"
        for name, value in list(step.changed.items())[:_MOST_CHANGES]
    ]
    for value in step.returned[:1]:
        if step.is_part:
            parts.append(f"gives {_shown(value)}")
        elif value is None and "return" not in where.text:
            parts.append("the function ends, and returns None")
        else:
            parts.append(f"returns {_shown(value)}")
    return ", ".join(parts)


def _shown(value: Any) -> str:
    return value_text(value, 4, _LONGEST_VALUE)


def _branch(pair: Sequence[tuple[Step, SourceLine]]) -> str:
    """Whether a test held, which shows in how far the next line is indented."""
    (step, where), (after, next_line) = pair[0], pair[-1]
    if not re.fullmatch(r"(?:if|elif|while)\b.*:\s*(?:#.*)?", where.text) or step is after:
        return ""
    return "yes" if next_line.indent > where.indent else "no"


def _remarks(steps: Sequence[Step], working: Working) -> Iterator[str]:
    """From the end, since the value that is returned tells most."""
    for value in (v for step in reversed(steps) for v in (*step.returned, *step.changed.values())):
        # A round number could be a quantity of the working by chance.
        if is_number(value) and abs(round(value, 2) - value) > _AS_SHOWN:
            is_result = any(value is each for each in steps[-1].returned)
            named = list(working.quantities.items())
            if is_result and working.table:
                named += _in_the_table(working.table)
            for words, quantity in named:
                if abs(value - quantity) < _AS_SHOWN:
                    yield f"{_shown(value)} is {words}."
                    break


def _in_the_table(table: Table) -> Iterator[tuple[str, float]]:
    for at, column in enumerate(table.columns):
        cells = {row[0]: row[at] for row in table.rows if re.fullmatch(r"-?\d+\.\d+", row[at])}
        for label, cell in cells.items():
            yield f"in the working: it is '{column}' for {table.columns[0]} {label}", float(cell)
        if len(table.rows) > 1:
            column_total = sum(float(row[at]) for row in table.rows if row[at] in cells.values())
            yield f"in the working: it is the total of '{column}'", column_total
