"""Restores one stub, and keeps a copy of the work that was there."""

from pathlib import Path

from grader.core.errors import GraderError
from grader.core.files import keep_copy, write
from grader.core.paths import ANSWERS_FILE
from grader.course.model import Course
from grader.course.stubs import stub_to_hand_out
from grader.course.workspace import Workspace


def reset(workspace: Workspace, name: str) -> tuple[Path, Path | None]:
    """Returns the stub's path, and where the work that was there has gone."""
    exercise = workspace.outline.exercise(name)
    if not exercise.code:
        raise GraderError(
            f"{exercise.id} has no code to restore. Its answers are in {ANSWERS_FILE}."
        )
    outline = workspace.outline
    stub = (
        stub_to_hand_out(outline, exercise, workspace.exercises)
        if isinstance(outline, Course)
        else outline.stubs[exercise.id]
    )
    path = workspace.file_of(exercise)
    # Not named .py, or it would be marked in place of the fresh stub.
    copy = keep_copy(path, stub.encode(), f"{path.name}.{{}}.bak")
    write(path, stub)
    return path, copy
