"""One Result as a file."""

import functools
import sys
from collections.abc import Callable
from pathlib import Path

import msgspec
from markupsafe import Markup

from grader.core.files import write
from grader.core.result import Drawing, ExerciseResult, Plot, Result
from grader.reports import charts, ci
from grader.reports.rendering import render


def as_json(result: Result) -> bytes:
    return msgspec.json.format(msgspec.json.encode(result), indent=1) + b"\n"


def as_html(result: Result) -> str:
    return render("pages/report.html", result=result, section=_section)


def _section(exercise: ExerciseResult) -> Markup:
    return _section_of(msgspec.json.encode(exercise))


@functools.lru_cache(256)  # much of a class gets the same feedback on an exercise
def _section_of(encoded: bytes) -> Markup:
    exercise = msgspec.json.decode(encoded, type=ExerciseResult)
    return Markup(render("pages/exercise.html", exercise=exercise, figure=figure))


@functools.lru_cache(256)  # everyone who is right has the same picture
def figure(picture: Plot | Drawing) -> Markup:
    name = "plot" if isinstance(picture, Plot) else "drawing"
    return Markup(render(f"pages/{name}.html", picture=picture, charts=charts))


_FORMATS: dict[str, Callable[[Result], str | bytes]] = {
    "json": as_json,
    "html": as_html,
    "markdown": ci.markdown,
    "junit": lambda result: ci.junit([result]),
}


def save(result: Result, kind: str, path: Path) -> None:
    """The path `-` is standard output."""
    content = _FORMATS[kind](result)
    if path == Path("-"):
        sys.stdout.buffer.write(content.encode() if isinstance(content, str) else content)
    else:
        write(path, content)
