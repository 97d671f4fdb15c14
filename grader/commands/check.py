"""Marks one student's work."""

import contextlib
import os
from collections.abc import Sequence
from pathlib import Path

from grader.bundles.questions import add_questions
from grader.classroom.matching import find_student
from grader.classroom.students import issued_students
from grader.core.errors import GraderError
from grader.core.result import Result
from grader.course.assignment import find_assignment
from grader.course.hints import remember_repairs
from grader.course.model import Course
from grader.course.workspace import Workspace, owner_of
from grader.marking.investigation import Detail
from grader.marking.session import Session, read_work
from grader.runner.launcher import Launcher
from grader.runner.protocol import UNCONFINED


def issued_workspace(
    path: Path, problem_set: Path, course: Path | None, student: str | None, only: Sequence[str]
) -> Workspace:
    """For an instructor: one student's work, against the variant that they were given."""
    assignment = find_assignment(course, problem_set, only)
    assert assignment.manifest
    manifest, name = assignment.manifest, student or owner_of(path)
    if not (found := find_student(name, issued_students(manifest))):
        raise GraderError(
            f"{problem_set} has no student '{name}'. Say whose work this is with --student."
        )
    workspace = Workspace(path, assignment.course, assignment.exercises, found.id, is_home=False)
    workspace.paper, workspace.set_id = manifest.paper(found.id), manifest.set_id
    workspace.withdrawn, workspace.private = manifest.withdrawn, assignment.private
    return workspace


def check(workspace: Workspace, detail: Detail) -> Result:
    is_handed_in = bool(workspace.set_id)
    with Launcher(
        workspace.outline.environment, workspace.private, must_confine=is_handed_in
    ) as launcher:
        submission = read_work(workspace)
        # On another core, while pytest is imported.
        launcher.expect(
            [piece.text for each in submission.modules.values() for piece in each.pieces]
        )
        session = Session(workspace, launcher)
        is_chosen = os.environ.get("GRADER_ISOLATION") == UNCONFINED
        if is_handed_in and launcher.why_unconfined and not is_chosen:
            raise GraderError(
                f"This student's code cannot be confined here: {launcher.why_unconfined}. If you "
                "trust it with the solutions and your own files, set GRADER_ISOLATION=none."
            )
        result = session.mark(submission, workspace.exercises, detail)
    if result.next_exercise:
        workspace.move_to(result.next_exercise.id)
    if detail.search:
        remember_repairs(workspace, result)
    if workspace.in_place and not submission.answers.path and isinstance(workspace.outline, Course):
        with contextlib.suppress(GraderError):  # a read-only folder can still be marked
            add_questions(
                workspace.path, workspace.outline, workspace.outline.exercises, sheet=False
            )
    return result
