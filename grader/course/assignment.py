"""What a class is marked against: a course as it stands, or a generated set."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from grader.core.errors import GraderError
from grader.core.text import as_typed_in_a_shell
from grader.course.loader import load_course
from grader.course.manifest import COURSE_COPY, Manifest, changed_files, digests_of, read_manifest
from grader.course.model import Course, Exercise
from grader.course.questions import Examiner
from grader.course.rekeying import Rekeyer, key_differs
from grader.course.solutions import Solutions
from grader.course.trust import find_course, known_courses


class Identity(Struct, frozen=True):
    """What an output folder belongs to."""

    name: str  # such as "problem set s1a2b3c"
    only: tuple[str, ...]  # empty for a whole set, from which an amendment may take exercises

    def __str__(self) -> str:
        return f"{self.name} with --only {','.join(self.only)}" if self.only else self.name


class Assignment(Struct):
    course: Course
    exercises: list[Exercise]
    manifest: Manifest | None = None

    @property
    def private(self) -> list[Path]:
        """The folders that student code must not be able to read."""
        if not self.manifest:
            return [self.course.root / "solutions"]
        sources = known_courses() if self.manifest.made_from is None else self.manifest.made_from
        return [self.course.root.parent, *(Path(each, "solutions") for each in sources)]

    @property
    def set_id(self) -> str | None:
        return self.manifest.set_id if self.manifest else None

    @property
    def identity(self) -> Identity:
        chosen = tuple(each.id for each in self.exercises)
        if not self.manifest:
            return Identity(f"the course '{self.course.title}'", chosen)
        is_whole = set(chosen) == set(self.manifest.exercises)
        return Identity(f"problem set {self.manifest.set_id}", () if is_whole else chosen)


def find_assignment(
    course: Path | None, problem_set: Path | None, only: Sequence[str]
) -> Assignment:
    if not problem_set:
        loaded = find_course(course)
        return Assignment(loaded, loaded.select(only))
    manifest = read_manifest(problem_set)
    copy = load_course(problem_set / COURSE_COPY)
    digests = digests_of(copy.files())
    if edited := _edits(copy, manifest, digests):
        raise _not_amended(
            f"{problem_set / COURSE_COPY / edited} has been edited",
            problem_set,
            problem_set / COURSE_COPY,
        )
    if course:
        named = find_course(course)
        if changed := changed_files(digests, digests_of(named.files())):
            fault = f"{course / changed[0]} differs from the set's copy"
            raise _not_amended(fault, problem_set, course)
        manifest.made_from = [*(manifest.made_from or []), str(named.root)]
    exercises = copy.select(only or manifest.exercises)
    for exercise in exercises:
        if exercise.id not in manifest.exercises:
            raise GraderError(
                f"{problem_set} does not hold {exercise.id}. It has: "
                f"{', '.join(manifest.exercises)}."
            )
    return Assignment(copy, exercises, manifest)


def _edits(copy: Course, manifest: Manifest, digests: dict[str, str]) -> str:
    """A file or folder of the set's course that is not as the keys were made from; or nothing."""
    if manifest.digests:
        return next(iter(changed_files(manifest.digests, digests)), "")
    # Format 1 kept no digests, so one student's keys are worked out again.
    solutions = Solutions(copy)
    for name, before in manifest.paper(next(iter(manifest.students))).items():
        after = Rekeyer(Examiner(solutions, copy.exercise(name))).paper(before)
        if len(after) != len(before) or any(
            key_differs(a, b) or a.points != b.points for a, b in zip(before, after, strict=True)
        ):
            return f"solutions/{name}"
    return ""


def _not_amended(fault: str, problem_set: Path, course: Path) -> GraderError:
    command = (
        f"grader amend {as_typed_in_a_shell(problem_set)} --course {as_typed_in_a_shell(course)}"
    )
    return GraderError(
        f"{fault}, and a set is marked as it was made. To carry the change into it, run: {command}"
    )
