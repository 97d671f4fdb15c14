"""A handout's `practice.json`: a course with everything private left out."""

from pathlib import Path

import msgspec

from grader.core.files import HANDOUT_FILE
from grader.core.practice import Practice
from grader.course.asked import Paper
from grader.course.model import Outline
from grader.course.stored import read_stored


class Handout(Outline, kw_only=True):
    format: int = 1
    student: str
    paper: Paper  # with no keys
    stubs: dict[str, str]
    practice: msgspec.Raw  # the same in every handout, and not needed for a hint

    def read_practice(self) -> dict[str, Practice]:
        from grader.core.expected import from_json

        stored = msgspec.json.decode(self.practice, type=dict[str, Practice])
        return {name: practice.converted(from_json) for name, practice in stored.items()}


def read_handout(folder: Path) -> Handout:
    return read_stored(folder / HANDOUT_FILE, Handout, "Copy it again from your handout.")
