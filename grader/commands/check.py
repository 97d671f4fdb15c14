"""Marks one student's work."""

import contextlib
from collections.abc import Sequence
from pathlib import Path

from grader.core.errors import GraderError
from grader.core.files import ANSWERS_FILE
from grader.core.result import Result
from grader.course.asked import Paper
from grader.course.assignment import find_assignment
from grader.course.model import Course
from grader.course.workspace import Workspace, owner_of
from grader.marking.marker import Marker
from grader.marking.rubric import PracticeRubric
from grader.runner.launcher import Launcher
from grader.submission.model import Submission
from grader.submission.reading import read_submission
from grader.submission.tree import Node, on_disk


def issued_workspace(
    path: Path, problem_set: Path, student: str | None, only: Sequence[str]
) -> Workspace:
    """For an instructor: one student's work, against the variant that they were given."""
    assignment = find_assignment(None, problem_set, only)
    assert assignment.manifest
    student = student or owner_of(path)
    if student not in assignment.manifest.students:
        raise GraderError(
            f"{problem_set} has no student '{student}'. Say whose work this is with --student."
        )
    paper, set_id = assignment.manifest.paper(student), assignment.manifest.set_id
    return Workspace(path, assignment.course, assignment.exercises, student, False, paper, set_id)


def check(workspace: Workspace, *, reveal: bool = False) -> Result:
    with Launcher(workspace.outline.environment) as launcher:
        submission = read_work(workspace)
        sources = [piece.text for source in submission.modules.values() for piece in source.pieces]
        launcher.expect(sources)  # on another core, while pytest is imported
        marker, paper = marker_for(workspace, launcher, reveal)
        result, _ = marker.mark(workspace.student, submission, workspace.exercises, paper)
    if result.next_exercise:
        workspace.move_to(result.next_exercise.id)
    if workspace.in_place and not submission.answers.path:
        from grader.commands.start import add_answers_file

        with contextlib.suppress(GraderError):
            add_answers_file(workspace.path)
    return result


def read_work(workspace: Workspace) -> Submission:
    if workspace.is_bare:
        return Submission()
    paths = [workspace.path]
    if workspace.in_place:  # a course's folder may also hold workspaces, handouts and submissions
        paths = [workspace.path / "exercises", *workspace.path.glob(ANSWERS_FILE)]
    nodes = list(map(on_disk, paths))
    submission = read_submission(
        [Node("", children=lambda: nodes)] if workspace.in_place else nodes,
        workspace.outline.functions,
    )
    if isinstance(workspace.outline, Course):
        submission.answers.require_set(workspace.set_id)
    return submission


def marker_for(workspace: Workspace, launcher: Launcher, reveal: bool) -> tuple[Marker, Paper]:
    outline = workspace.outline
    if not isinstance(outline, Course):
        return Marker(
            outline, PracticeRubric(outline.read_practice()), launcher.runner()
        ), outline.paper

    # Only here, since a handout needs no pytest.
    from grader.course.questions import lesson_paper
    from grader.marking.hidden import HiddenRubric

    rubric = HiddenRubric(outline, workspace.exercises)
    paper = workspace.paper
    if paper is None:
        paper = lesson_paper(rubric.solutions, workspace.exercises)
    return Marker(outline, rubric, launcher.runner(), reveal=reveal), paper
