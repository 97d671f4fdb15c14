"""What CI systems read: JUnit XML, a Markdown summary and GitHub's annotations."""

from collections.abc import Iterable
from pathlib import Path

from grader.core.result import Result
from grader.core.text import plain_prose, printable
from grader.reports.rendering import render

_MOST_ANNOTATIONS = 10  # GitHub drops the rest
_LONGEST_ANNOTATION = 4000


def junit(results: Iterable[Result]) -> str:
    return render("ci/junit.xml", results=results)


def markdown(result: Result) -> str:
    return render("ci/summary.md", result=result)


def annotations(result: Result, folder: Path) -> str:
    """The most useful failure of each exercise first, since only a few are shown."""
    failures = [
        (item is not exercise.next_item, exercise.id, item)
        for exercise in result.exercises
        for item in exercise.items
        if item.needs_work and item.status != "missing"
    ]
    lines = []
    for _, exercise, item in sorted(failures, key=lambda failure: failure[0])[:_MOST_ANNOTATIONS]:
        properties = {}
        if place := item.location:
            properties["file"] = (folder / place.file if folder.is_dir() else folder).as_posix()
            if place.cell is None:
                properties["line"] = str(place.line)
        properties["title"] = f"{exercise}: {plain_prose(item.title)[:200]}"
        head = ",".join(
            f"{key}={_escaped(value).replace(':', '%3A').replace(',', '%2C')}"
            for key, value in properties.items()
        )
        lines.append(f"::error {head}::{_escaped(item.message[:_LONGEST_ANNOTATION])}\n")
    return "".join(lines)


def _escaped(text: str) -> str:
    return printable(text).replace("%", "%25").replace("\n", "%0A")
