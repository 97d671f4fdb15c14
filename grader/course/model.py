"""The schema of `course.yaml`, `exercise.yaml` and `key.yaml`."""

import difflib
import functools
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from grader.core.errors import GraderError
from grader.core.paths import files_under
from grader.core.result import total
from grader.runner.protocol import Environment, Limits

Id = Annotated[str, Meta(pattern=r"^[a-z][a-z0-9_]*$")]
DottedName = Annotated[str, Meta(pattern=r"^\w+(\.\w+)*$")]
# A path that stays inside its folder, on every system.
FileName = Annotated[str, Meta(pattern=r"^(?:\w[\w .-]*/)*\w[\w .()-]*\Z")]
Points = Annotated[float, Meta(gt=0, le=1e6)]
Label = str | int | float | bool


class Schema(Struct, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Question(Schema):
    id: Id
    points: Points
    ask: str
    kind: Literal["computed", "written"] = "computed"  # a written answer is marked by staff
    given: dict[str, Any] = {}
    vary: dict[str, str] = {}  # name in `given` -> generator in inputs.py
    answer: str = ""  # an expression; a choice may have its answer in key.yaml instead
    options: str | list[Label] | dict[str, Label] = ""  # an expression, texts, or named texts
    scores: str = ""  # an expression giving each option's score, where the highest is right
    unit: str = ""
    decimals: Annotated[int, Meta(ge=0, le=6)] = 3
    mistakes: list[str] = []  # misconceptions that every variant must tell from the right answer

    def uses(self, names: Iterable[str]) -> bool:
        """Whether the answer's expression holds any of these names, as a whole word."""
        return not set(re.findall(r"\w+", self.answer)).isdisjoint(names)


class CodeTask(Schema):
    points: Points
    functions: Annotated[list[str], Meta(min_length=1)]  # or classes
    files: list[FileName] = []  # beside the stub
    forbid: list[DottedName] = []


class Exercise(Schema):
    title: str
    brief: str = ""
    needs: list[str] = []
    code: CodeTask | None = None
    given: dict[str, Any] = {}  # shared by all the questions
    vary: dict[str, str] = {}
    questions: list[Question] = []
    hints: list[str] = []
    id: str = ""  # the folder's name

    @property
    def functions(self) -> list[str]:
        return self.code.functions if self.code else []

    @property
    def files(self) -> list[str]:
        return self.code.files if self.code else []

    @property
    def points(self) -> float:
        return total([part.points for part in (self.code, *self.questions) if part])

    @property
    def file(self) -> str:
        return f"{self.id}.py"


class ChoiceKey(Schema):
    answer: Label
    why_not: dict[Label, str] = {}


class CourseFile(Schema):
    title: str
    order: list[Id] = []
    packages: list[str] = []
    limits: Limits = field(default_factory=Limits)
    max_constant_percent: Annotated[float, Meta(ge=0, le=100)] = 15


class Outline(Struct, dict=True):
    """What a course and a handout have in common."""

    title: str
    packages: list[str]
    limits: Limits
    exercises: list[Exercise]

    def exercise(self, name: str) -> Exercise:
        for exercise in self.exercises:
            if exercise.id == name.strip().lower().removesuffix(".py"):
                return exercise
        known = [exercise.id for exercise in self.exercises]
        raise GraderError(f"There is no exercise called '{name}'. {suggestion(name, known)}")

    def select(self, names: Sequence[str]) -> list[Exercise]:
        """The named exercises in teaching order; all of them if none is named."""
        chosen = {self.exercise(name).id for name in names}
        return [exercise for exercise in self.exercises if not chosen or exercise.id in chosen]

    def foundations(self, exercise: Exercise) -> list[Exercise]:
        """Every exercise that this one needs, directly or not, in teaching order."""
        needed = set(exercise.needs)
        for earlier in reversed(self.exercises):
            if earlier.id in needed:
                needed.update(earlier.needs)
        return [earlier for earlier in self.exercises if earlier.id in needed]

    def taught_with(self, chosen: Sequence[Exercise]) -> list[Exercise]:
        """A choice of exercises with their foundations, which a lesson cannot leave out."""
        needed = {each.id for exercise in chosen for each in self.lineage(exercise)}
        return [each for each in self.exercises if each.id in needed]

    def lineage(self, exercise: Exercise) -> list[Exercise]:
        """An exercise, after its foundations."""
        return [*self.foundations(exercise), exercise]

    @property
    def data_files(self) -> dict[str, bytes]:
        """What the exercises list under `files`, by name."""
        raise NotImplementedError

    @property
    def environment(self) -> Environment:
        return Environment(self.packages, self.limits, self.data_files, isinstance(self, Course))

    @property
    def functions(self) -> dict[str, list[str]]:
        return {exercise.id: exercise.functions for exercise in self.exercises}


class Course(Outline):
    root: Path
    max_constant_percent: float

    def public(self, exercise: Exercise, name: str) -> Path:
        return self.root / "exercises" / exercise.id / name

    def private(self, exercise: Exercise, name: str) -> Path:
        return self.root / "solutions" / exercise.id / name

    @functools.cached_property
    def data_files(self) -> dict[str, bytes]:
        return {name: self.public(e, name).read_bytes() for e in self.exercises for name in e.files}

    def files(self) -> dict[str, bytes]:
        halves = {half: files_under(self.root / half) for half in ("exercises", "solutions")}
        return {f"{half}/{name}": data for half in halves for name, data in halves[half].items()}


def suggestion(name: str, known: Iterable[str]) -> str:
    choices = list(known)
    if near := difflib.get_close_matches(name.lower(), choices, n=1):
        return f"Did you mean '{near[0]}'?"
    return f"Choose from: {', '.join(choices)}." if choices else "There are none yet."
