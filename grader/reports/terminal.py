"""Reports for a terminal of any width, with or without colour or Unicode."""

import os
import shutil
import sys
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from grader.core.result import Result, Table
from grader.reports.rendering import environment
from grader.reports.text import printable

if TYPE_CHECKING:
    from grader.classroom.report import ClassReport

_WIDEST = 100
_UNICODE = {"done": "✓", "in progress": "✗", "not started": "·", "full": "█", "empty": "░"}
_ASCII = {"done": "+", "in progress": "x", "not started": "-", "full": "#", "empty": "."}
_COLOURS = {"done": "green", "in progress": "red"}


class _Screen:
    """All text in the terminal templates goes through here, to be made safe and laid out."""

    def __init__(self) -> None:
        self.width = max(20, min(shutil.get_terminal_size().columns, _WIDEST))
        self._symbols = _UNICODE if "utf" in (sys.stdout.encoding or "").lower() else _ASCII

    def text(self, text: object, indent: int = 0, label: str = "", **style: Any) -> str:
        """Wrapped, with the lines after the first hanging under it."""
        first = " " * indent + label
        hang = " " * (len(first) if len(first) * 2 < self.width else indent + 2)
        wrapper = textwrap.TextWrapper(self.width, first, hang, break_on_hyphens=False)
        lines = "\n".join(wrapper.wrap(printable(str(text))))
        return click.style(lines, **style) if any(style.values()) else lines

    def marked(self, state: str, text: str, **style: Any) -> str:
        return self.text(text, label=f"{self._symbols[state]} ", fg=_COLOURS.get(state), **style)

    def row(self, state: str, cells: Sequence[str]) -> str:
        """One line, of as many cells as fit."""
        lines = (f"{self._symbols[state]} {'  '.join(cells[:n])}" for n in range(len(cells), 0, -1))
        line = next((each for each in lines if len(each) <= self.width), cells[0])
        return click.style(printable(line).rstrip(), fg=_COLOURS.get(state))

    def bar(self, result: Result) -> str:
        full = int(10 * result.score / (result.max_score or 1))
        return self._symbols["full"] * full + self._symbols["empty"] * (10 - full)

    def table(self, table: Table, indent: int = 4) -> str:
        rows = [[printable(cell) for cell in row] for row in (table.columns, *table.rows)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=False)]
        fits = indent + sum(widths) + 2 * (len(widths) - 1) <= self.width
        lines = (
            "  ".join(map(str.ljust, row, widths)) if fits else " | ".join(row) for row in rows
        )
        return "\n".join(
            self.text(line, indent, dim=True if n == 0 else None) for n, line in enumerate(lines)
        )


def _render(template: str, **values: Any) -> str:
    return environment().get_template(f"terminal/{template}.txt").render(screen=_Screen(), **values)


def report(
    result: Result,
    elsewhere: str,
    *,
    everything: bool = False,
    reveal: bool = False,
    watching: str | None = None,
    news: str = "",
    brief: bool = False,
) -> str:
    """The score, then the one most useful thing to fix, with its working if that fits."""
    focus = next((each for each in result.exercises if each.id == watching), result.next_exercise)
    values: dict[str, Any] = {
        "result": result,
        "focus": focus,
        "elsewhere": elsewhere,
        "news": news,
    }
    values |= {"everything": everything, "reveal": reveal, "watching": watching is not None}
    text = _render("report", **values, working=not brief)
    if (
        sys.stdout.isatty()
        and not everything
        and text.count("\n") + 2 > shutil.get_terminal_size().lines
    ):
        return _render("report", **values, working=False)
    return text


def progress(result: Result) -> str:
    return _render("progress", result=result)


def watching(body: str, messages: Sequence[str]) -> str:
    return _render("watch", body=body, messages=messages)


def class_summary(marked: "ClassReport", out: Path) -> str:
    return _render("class", report=marked, out=out)


def show(text: str, *, fresh: bool = False) -> None:
    colour = (
        sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    )
    if fresh:
        click.clear()
    click.echo(text, nl=False, color=colour)
