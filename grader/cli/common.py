"""What the commands share: options, exit codes and output."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import click

from grader.core.text import printable

EXIT_SHORT = 1  # short of the pass mark, or a course with faults
EXIT_FAULT = 2
EXIT_INTERRUPTED = 130

EXISTING = click.Path(exists=True, path_type=Path)
EXISTING_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
EXISTING_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
NEW_FILE = click.Path(dir_okay=False, allow_dash=True, path_type=Path)
NEW_FOLDER = click.Path(file_okay=False, path_type=Path)


def _ids(context: click.Context, parameter: click.Parameter, text: str) -> list[str]:
    return text.replace(",", " ").split()


course_option = click.option(
    "--course",
    type=EXISTING_FOLDER,
    help="The course to use. Default: the one you stand in, else the bundled one.",
)
only_option = click.option(
    "--only", metavar="ID,ID", default="", callback=_ids, help="Just these exercises."
)
reveal_option = click.option(
    "--reveal", is_flag=True, help="Add worked answers, and repaired lines."
)
set_option = click.option(
    "--set", "problem_set", type=EXISTING_FOLDER, help="A problem set from `generate`."
)
jobs_option = click.option(
    "--jobs",
    "-j",
    type=click.IntRange(1, 256),
    help="Processes to use. Default: one for each core.",
)


def examples(*lines: str) -> str:
    return "\b\nExamples:\n" + "\n".join(f"  grader {line}" for line in lines)


def say(text: str, *, error: bool = False) -> None:
    """Print text that may quote a user's, so that it cannot drive the terminal."""
    click.echo(printable(text), err=error)


@contextlib.contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Yields a function to call with the number done and the number in all."""
    with contextlib.ExitStack() as stack:
        bars: list[Any] = []

        def advance(done: int, total: int) -> None:
            if not bars:
                hidden = not sys.stderr.isatty()
                bar = click.progressbar(
                    length=total, label=label, file=sys.stderr, hidden=hidden, width=24
                )
                bars.append(stack.enter_context(bar))
            bars[0].update(done - bars[0].pos)

        yield advance


@contextlib.contextmanager
def inert_in_ci() -> Iterator[None]:
    """GitHub obeys commands that it finds in a log, so switch that off around students' text."""
    token = os.urandom(16).hex() if os.environ.get("GITHUB_ACTIONS") else ""
    if token:
        click.echo(f"::stop-commands::{token}")
    try:
        yield
    finally:
        if token:
            click.echo(f"::{token}::")
