"""Reads the synthetic samples in `samples/`, and marks them with the real grader.

A file holds one exercise. Its opening lines are shared by all its samples, and each sample starts
at a heading, `## verdict: style`. The verdict is `right`, or `unnamed` for wrong code that no
misconception describes, or the ids of the diagnoses that it must get, joined by ` + `.
"""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from grader.core.result import ExerciseResult
from grader.course.loader import load_course
from grader.course.model import Exercise
from grader.course.solutions import Solutions
from grader.marking.hidden import HiddenRubric
from grader.marking.investigation import Detail
from grader.marking.marker import Marker
from grader.runner.launcher import Launcher
from grader.submission.choosing import submission_of

ROOT = Path(__file__).parents[2]


class Sample(NamedTuple):
    exercise: str
    verdict: str
    style: str
    source: str

    def __str__(self) -> str:
        return f"{self.exercise}: {self.verdict}: {self.style}"


def _read(exercise: Exercise) -> list[Sample]:
    path = Path(__file__).with_name("samples") / f"{exercise.id}.txt"
    shared, *sections = re.split(r"(?m)^## (.+?): (.+)$", path.read_text("utf-8"))
    return [
        Sample(exercise.id, verdict, style, shared + source)
        for verdict, style, source in zip(*[iter(sections)] * 3, strict=True)
    ]


def _slips_of_any_function(exercise: Exercise) -> Iterator[Sample]:
    for name in exercise.functions:
        bodies = {
            ("prints_instead_of_returning", "prints"): "print(right(*arguments))",
            ("returns_nothing", "has no return"): "right(*arguments)",
            ("unnamed", "always crashes"): "return right(*argumnets)",
        }
        for (verdict, style), body in bodies.items():
            source = f"right = {name}\ndef {name}(*arguments):\n    {body}\n"
            yield Sample(exercise.id, verdict, f"{name} {style}", source)


SAMPLES = [
    sample
    for exercise in load_course(ROOT).exercises
    if exercise.code
    for sample in (*_read(exercise), *_slips_of_any_function(exercise))
]


def files_of(sample: Sample, solutions: Solutions) -> dict[str, str]:
    """Each sample is handed in beside right answers to the earlier exercises."""
    exercise = solutions.course.exercise(sample.exercise)
    sources = {
        name: source
        for each in (*solutions.course.foundations(exercise), exercise)
        for name, source in solutions.sources(each).items()
    }
    # A wrong sample replaces one function, and the reference supplies the exercise's others.
    rest = "" if sample.verdict == "right" else sources[exercise.id]
    return sources | {exercise.id: rest + sample.source}


def mark_samples(root: Path, samples: list[Sample], detail: Detail) -> dict[Sample, ExerciseResult]:
    course = load_course(root)

    def mark(marker: Marker, rubric: HiddenRubric, sample: Sample) -> ExerciseResult:
        submission = submission_of(files_of(sample, rubric.solutions), course.functions)
        result, _ = marker.mark("", submission, [course.exercise(sample.exercise)], {})
        return result.exercises[0]

    with Launcher(course.environment) as launcher:
        rubric = HiddenRubric(course, course.exercises)
        marker = Marker(course, rubric, launcher.runner(), detail=detail)
        return {sample: mark(marker, rubric, sample) for sample in samples}
