"""A Result as Gradescope's `results.json`."""

from collections.abc import Mapping, Sequence
from typing import Any

import msgspec

from grader.core.result import Item, Result
from grader.core.text import plain_prose, printable


def results(result: Result, readable: Mapping[str, Sequence[Item]]) -> bytes:
    """`readable` is the questions marked with no key: all that a student sees of them at first."""
    tests = [
        {
            "name": printable(f"{exercise.id}: {plain_prose(item.title)}"),
            "score": item.score,
            "max_score": item.max_score,
            "status": "failed" if item.needs_work else "passed",
            "output": printable(
                "\n".join([item.message, *(each.conclusion for each in item.working)])
            ),
            "visibility": "after_due_date" if item.kind == "question" else "visible",
        }
        for exercise in result.exercises
        for item in exercise.items
    ]
    notes = [
        f"{note.location or exercise.id}: {note.message}"
        for exercise in result.exercises
        for note in exercise.notes
    ]
    unread = [
        f"{name}, {item.id}: {item.summary}"
        for name, items in readable.items()
        for item in items
        if item.needs_work
    ]
    waiting = ["Marks for the questions are shown after the due date."] if readable else []
    output = [*filter(None, [result.problem]), *waiting, *result.notes, *notes, *unread]
    return _document(
        result.score, "\n".join(output), tests=tests, extra_data={"isolation": result.isolation}
    )


def refusal(reason: str) -> bytes:
    return _document(0, f"Nothing could be marked. {reason}")


def _document(score: float, output: str, **more: Any) -> bytes:
    plain = {"output_format": "text", "test_output_format": "text", "test_name_format": "text"}
    return msgspec.json.encode(
        {"score": score, "output": printable(output), "stdout_visibility": "hidden"} | plain | more
    )
