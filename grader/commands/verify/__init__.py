"""Proves a course sound. Each fault is returned with its fix."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from grader.commands.verify.checks import CodeInspection
from grader.commands.verify.text import TextInspection
from grader.core.errors import CourseError, GraderError
from grader.course.model import Exercise
from grader.course.trust import find_course
from grader.marking.hidden import HiddenRubric
from grader.runner.launcher import Launcher
from grader.runner.parallel import in_parallel

Step = Callable[[], Iterator[str]]


def verify(
    root: Path | None, only: Sequence[str], seeds: int, jobs: int | None
) -> dict[str, list[str]]:
    course = find_course(root)
    exercises = course.select(only)

    with Launcher(course.environment) as launcher:
        try:
            rubric = HiddenRubric(course, exercises)
        except CourseError as error:
            return {"checks": [str(error)]}
        runner = launcher.runner()

        def faults(exercise: Exercise) -> list[str]:
            steps = TextInspection(exercise, rubric, seeds).steps()
            if exercise.code:
                steps += CodeInspection(exercise, rubric, runner).steps()
            found = dict.fromkeys(fault for step in steps for fault in _outcome(step))
            return [fault.replace(f"{course.root}/", "") for fault in found]

        findings = in_parallel(faults, exercises, jobs, launcher.after_fork)
        return dict(zip((each.id for each in exercises), findings, strict=True))


def _outcome(step: Step) -> Iterator[str]:
    try:
        yield from step()
    except GraderError as error:
        yield str(error)
