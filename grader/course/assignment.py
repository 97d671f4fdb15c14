"""What a class is marked against: a course as it stands, or a generated set."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from grader.classroom.roster import Student
from grader.core.errors import GraderError
from grader.course.loader import load_course
from grader.course.manifest import COURSE_COPY, Manifest, read_manifest
from grader.course.model import Course, Exercise


class Assignment(Struct):
    course: Course
    exercises: list[Exercise]
    manifest: Manifest | None = None

    @property
    def private(self) -> Path:
        """The folder that student code must not be able to read."""
        return self.course.root.parent if self.manifest else self.course.root / "solutions"

    @property
    def set_id(self) -> str | None:
        return self.manifest.set_id if self.manifest else None

    @property
    def students(self) -> list[Student]:
        issued = self.manifest.students if self.manifest else {}
        return [Student(key, each.name, each.email, each.aliases) for key, each in issued.items()]


def find_assignment(
    course: Path | None, problem_set: Path | None, only: Sequence[str]
) -> Assignment:
    if not problem_set:
        loaded = load_course(course)
        return Assignment(loaded, loaded.select(only))
    manifest = read_manifest(problem_set)
    copy = load_course(problem_set / COURSE_COPY)
    exercises = copy.select(only or manifest.exercises)
    for exercise in exercises:
        if exercise.id not in manifest.exercises:
            raise GraderError(
                f"{problem_set} does not hold {exercise.id}. It has: "
                f"{', '.join(manifest.exercises)}."
            )
    return Assignment(copy, exercises, manifest)
