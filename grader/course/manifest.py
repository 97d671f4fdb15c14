"""A problem set's private record of what each student was asked."""

from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from grader.classroom.students import Student
from grader.core.result import Diagnosis
from grader.course.asked import Key, Paper
from grader.course.stored import FORMAT, read_stored

MANIFEST = Path("private", "manifest.json")
COURSE_COPY = Path("private", "course")


class Issued(Struct):
    name: str
    email: str
    aliases: tuple[str, ...]
    paper: msgspec.Raw  # decoded one student at a time


class Manifest(Struct, kw_only=True):
    format: int = FORMAT
    set_id: str
    seed: str
    exercises: list[str]
    tables: dict[str, dict[str, Any]] = {}  # an instructor's own, by exercise and name
    # The wording of each question's diagnoses, kept once and not with every student.
    diagnoses: dict[str, dict[str, Diagnosis]] = {}
    students: dict[str, Issued] = {}

    def issue(self, student: Student, paper: Paper) -> None:
        for name, key in _keys(paper):
            self.diagnoses.setdefault(name, {}).update(key.diagnoses)
            key.diagnoses = {}
        packed = msgspec.Raw(msgspec.json.encode(paper))
        self.students[student.id] = Issued(student.name, student.email, student.aliases, packed)

    def paper(self, student: str) -> Paper:
        paper = msgspec.json.decode(self.students[student].paper, type=Paper)
        for name, key in _keys(paper):
            key.diagnoses = self.diagnoses[name]
        return paper


def _keys(paper: Paper) -> list[tuple[str, Key]]:
    return [
        (f"{name}.{q.id}", q.key) for name, questions in paper.items() for q in questions if q.key
    ]


def read_manifest(folder: Path) -> Manifest:
    return read_stored(
        folder / MANIFEST, Manifest, "Give --set the folder that `grader generate` made, whole."
    )
