"""Lays text out for a terminal of any width, with or without colour or Unicode."""

import os
import shutil
import sys
import textwrap
from collections.abc import Sequence
from typing import Any

import click

from grader.core.result import Table
from grader.core.text import printable

_WIDEST = 100
_UNICODE = {"done": "✓", "in progress": "✗", "not started": "·", "full": "█", "empty": "░"}
_ASCII = {"done": "+", "in progress": "x", "not started": "-", "full": "#", "empty": "."}
_COLOURS = {"done": "green", "in progress": "red"}


class Screen:
    """Collects lines. All text goes through here, to be made safe and to fit."""

    def __init__(self) -> None:
        self.width = max(20, min(shutil.get_terminal_size().columns, _WIDEST))
        self._symbols = _UNICODE if "utf" in (sys.stdout.encoding or "").lower() else _ASCII
        self._lines: list[str] = []

    def __str__(self) -> str:
        return "".join(f"{line}\n" for line in self._lines)

    def blank(self) -> None:
        self._lines.append("")

    def text(self, text: object, indent: int = 0, label: str = "", **style: Any) -> None:
        """Wrapped, with the lines after the first hanging under it."""
        first = " " * indent + label
        hang = " " * (len(first) if len(first) + 20 <= self.width else indent + 2)
        wrapper = textwrap.TextWrapper(self.width, first, hang, break_on_hyphens=False)
        lines = "\n".join(wrapper.wrap(printable(str(text))))
        self._lines.append(click.style(lines, **style) if any(style.values()) else lines)

    def code(self, line: str, indent: int = 0, **style: Any) -> None:
        """With its spaces as they are."""
        self._lines.append(click.style(printable(" " * indent + line)[: self.width], **style))

    def marked(self, state: str, text: str, **style: Any) -> None:
        self.text(text, label=f"{self._symbols[state]} ", fg=_COLOURS.get(state), **style)

    def row(self, state: str, cells: Sequence[str]) -> None:
        """One line, of as many cells as fit."""
        lines = (f"{self._symbols[state]} {'  '.join(cells[:n])}" for n in range(len(cells), 0, -1))
        line = next((each for each in lines if len(each) <= self.width), cells[0])
        self._lines.append(click.style(printable(line).rstrip(), fg=_COLOURS.get(state)))

    def bar(self, share: float) -> str:
        full = int(10 * share)
        return self._symbols["full"] * full + self._symbols["empty"] * (10 - full)

    def table(self, table: Table, indent: int = 4) -> None:
        rows = [[printable(cell) for cell in row] for row in (table.columns, *table.rows)]
        widths = [max(map(len, column)) for column in zip(*rows, strict=False)]
        fits = indent + sum(widths[:-1]) + 2 * len(widths[:-1]) + min(widths[-1], 20) <= self.width
        for number, row in enumerate(rows):
            if fits:  # the last column may wrap
                start = "".join(f"{cell}  " for cell in map(str.ljust, row[:-1], widths))
                self.text(row[-1] or "\N{NO-BREAK SPACE}", indent, start, dim=number == 0)
            else:
                self.text(" | ".join(row), indent, dim=number == 0)


def show(text: str, *, fresh: bool = False) -> None:
    colour = (
        sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    )
    if fresh:
        click.clear()
    click.echo(text, nl=False, color=colour)
