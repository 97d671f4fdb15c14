"""A problem set's private record of what each student was asked."""

import hashlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from grader.core.result import Diagnosis
from grader.course.asked import Key, Paper
from grader.course.stored import FORMAT, read_stored

MANIFEST = Path("private", "manifest.json")
COURSE_COPY = Path("private", "course")


class Issued(Struct, omit_defaults=True):
    name: str
    email: str
    aliases: tuple[str, ...]
    paper: msgspec.Raw  # decoded one student at a time
    group: str = ""
    has_left: bool = False  # no longer on the roster


class PackedPaper(Struct):
    data: bytes
    new_wording: dict[str, dict[str, Diagnosis]]


class Manifest(Struct, kw_only=True):
    format: int = FORMAT
    set_id: str
    seed: str
    exercises: list[str]
    tables: dict[str, dict[str, Any]] = {}  # an instructor's own, by exercise and name
    # The wording of each question's diagnoses, kept once and not with every student.
    diagnoses: dict[str, dict[str, Diagnosis]] = {}
    students: dict[str, Issued] = {}
    digests: dict[str, str] = {}  # of each file of the course; format 1 has none
    made_from: list[str] | None = None  # the courses' folders; format 1 does not say
    withdrawn: list[str] = []  # questions, as exercise.question
    amendments: int = 0

    def pack(self, paper: Paper) -> PackedPaper:
        """Quick to send between processes. The paper loses its diagnoses' wording."""
        wording = {}
        for name, key in _keys(paper):
            if name not in self.diagnoses or any(
                self.diagnoses[name].get(each.id) != each for each in key.diagnoses.values()
            ):
                wording[name] = key.diagnoses
            key.diagnoses = {}
        return PackedPaper(msgspec.json.encode(paper), wording)

    def take(self, packed: PackedPaper) -> msgspec.Raw:
        for name, diagnoses in packed.new_wording.items():
            self.diagnoses.setdefault(name, {}).update(diagnoses)
        return msgspec.Raw(packed.data)

    def paper(self, student: str) -> Paper:
        paper = msgspec.json.decode(self.students[student].paper, type=Paper)
        for name, key in _keys(paper):
            key.diagnoses = self.diagnoses[name]
        return paper

    def encoded(self) -> bytes:
        return msgspec.json.encode(msgspec.structs.replace(self, format=FORMAT))


def _keys(paper: Paper) -> list[tuple[str, Key]]:
    return [
        (f"{name}.{q.id}", q.key) for name, questions in paper.items() for q in questions if q.key
    ]


def digests_of(files: Mapping[str, bytes]) -> dict[str, str]:
    """The same after git has changed the line endings."""
    return {
        name: hashlib.sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:16]
        for name, data in files.items()
    }


def changed_files(before: Mapping[str, str], after: Mapping[str, str]) -> list[str]:
    return sorted(name for name in {*before, *after} if before.get(name) != after.get(name))


def read_manifest(folder: Path) -> Manifest:
    return read_stored(
        folder / MANIFEST, Manifest, "Give --set the folder that `grader generate` made, whole."
    )
