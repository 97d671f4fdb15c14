"""A problem set's private record of what each student was asked."""

from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from grader.course.asked import Paper
from grader.course.stored import read_stored

MANIFEST = Path("private", "manifest.json")
COURSE_COPY = Path("private", "course")


class Issued(Struct):
    name: str
    email: str
    aliases: tuple[str, ...]
    paper: msgspec.Raw  # decoded one student at a time


class Manifest(Struct, kw_only=True):
    format: int = 1
    set_id: str
    seed: str
    exercises: list[str]
    tables: dict[str, dict[str, Any]] = {}  # an instructor's own, by exercise and name
    students: dict[str, Issued] = {}

    def paper(self, student: str) -> Paper:
        return msgspec.json.decode(self.students[student].paper, type=Paper)


def read_manifest(folder: Path) -> Manifest:
    return read_stored(
        folder / MANIFEST, Manifest, "Give --set the folder that `grader generate` made, whole."
    )
