"""Marks one student's work."""

import contextlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from grader.core.errors import GraderError
from grader.core.files import ANSWERS_FILE
from grader.core.result import Result
from grader.course.model import Course
from grader.course.workspace import Desk, owner_of
from grader.runner.launcher import Launcher
from grader.submission.model import Submission
from grader.submission.reading import Origin, read_submission

if TYPE_CHECKING:
    from grader.course.asked import Paper
    from grader.marking.marker import Marker

T = TypeVar("T")


def issued_desk(path: Path, problem_set: Path, student: str | None, only: Sequence[str]) -> Desk:
    """For an instructor: one student's work, against the variant that they were given."""
    from grader.course.assignment import find_assignment

    assignment = find_assignment(None, problem_set, only)
    assert assignment.manifest
    student = student or owner_of(path)
    if student not in assignment.manifest.students:
        raise GraderError(
            f"{problem_set} has no student '{student}'. Say whose work this is with --student."
        )
    paper, set_id = assignment.manifest.paper(student), assignment.manifest.set_id
    return Desk(path, assignment.course, assignment.exercises, student, False, paper, set_id)


def check(desk: Desk, *, reveal: bool = False) -> Result:
    with Launcher(desk.outline.packages, [], desk.outline.limits) as launcher:
        submission = read_work(desk)
        sources = [cell.source for source in submission.modules.values() for cell in source.cells]
        launcher.expect(sources)  # on another core, while pytest is imported
        return with_marker(
            desk, launcher, reveal, lambda marker, paper: _mark(desk, submission, marker, paper)
        )


def _mark(desk: Desk, submission: Submission, marker: "Marker", paper: "Paper") -> Result:
    result, _ = marker.mark(desk.student, submission, desk.exercises, paper)
    if result.next_exercise:
        desk.move_to(result.next_exercise.id)
    if desk.in_place and not submission.answers.path:
        from grader.commands.start import add_answers_file

        with contextlib.suppress(GraderError):
            add_answers_file(desk.path)
    return result


def read_work(desk: Desk) -> Submission:
    if desk.is_bare:
        return Submission()
    origin = Origin.of(desk.path)
    if desk.in_place:  # a course's folder may also hold workspaces, handouts and submissions
        origin = Origin.of(desk.path / "exercises", *desk.path.glob(ANSWERS_FILE))
    submission = read_submission(origin, desk.outline.functions)
    if isinstance(desk.outline, Course):
        submission.answers.require_set(desk.set_id)
    return submission


def with_marker(
    desk: Desk, launcher: Launcher, reveal: bool, body: Callable[["Marker", "Paper"], T]
) -> T:
    from grader.marking.marker import Marker

    outline = desk.outline
    if not isinstance(outline, Course):
        from grader.marking.rubric import PracticeRubric

        return body(
            Marker(outline, PracticeRubric(outline.read_practice()), launcher), outline.paper
        )

    from grader.course.questions import lesson_paper
    from grader.marking.hidden import HiddenRubric, with_rubric

    def marked(rubric: HiddenRubric) -> T:
        paper = lesson_paper(rubric.solutions, desk.exercises) if desk.paper is None else desk.paper
        return body(Marker(outline, rubric, launcher, reveal=reveal), paper)

    return with_rubric(outline, desk.exercises, marked)
