"""Lays out the files that a student works on, and restores one of them."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from grader.core.errors import GraderError
from grader.core.files import ANSWERS_FILE, BUNDLED, keep_copy, write, write_new
from grader.course.asked import Paper, without_keys
from grader.course.loader import load_course
from grader.course.model import Course, Exercise
from grader.course.questions import lesson_paper
from grader.course.solutions import Solutions
from grader.course.stored import read_stored
from grader.course.stubs import clean_stub
from grader.course.workspace import WORKSPACE_FILE, Workspace, WorkspaceFile
from grader.reports.rendering import render

SHEET_FILE = "sheet.html"


def start(folder: Path, root: Path | None, only: Sequence[str]) -> list[str]:
    """Returns the files that were already there."""
    course = load_course(root)
    recorded = "" if course.root == BUNDLED else str(course.root)
    marker = folder / WORKSPACE_FILE
    if only and marker.exists():  # a second `start` adds exercises, and drops none
        before = read_stored(marker, WorkspaceFile, "Delete it, and run this again.").only
        only = [*before, *only] if before else []
    exercises = course.select(only)
    paper = without_keys(lesson_paper(Solutions(course), exercises))
    files = {each.file: clean_stub(course, each) for each in exercises if each.code}
    files |= question_files(course.title, exercises, paper)
    kept = write_new(folder, files)
    workspace = WorkspaceFile(
        course=recorded,
        made_at=str(folder.resolve()),
        only=[each.id for each in exercises] if only else [],
    )
    write(marker, msgspec.json.encode(workspace))
    return kept


def question_files(
    title: str, exercises: Sequence[Exercise], paper: Paper, student: str = "", set_id: str = ""
) -> dict[str, str]:
    values = {
        "title": title,
        "exercises": exercises,
        "paper": paper,
        "student": student,
        "set_id": set_id,
    }
    return {
        SHEET_FILE: render("pages/sheet.html", **values, reveal=False),
        ANSWERS_FILE: render("handout/answers.yaml.j2", **values),
    }


def add_answers_file(root: Path) -> None:
    """For a student who edits a course's stubs in place."""
    course = load_course(root)
    paper = without_keys(lesson_paper(Solutions(course), course.exercises))
    files = question_files(course.title, course.exercises, paper)
    write_new(root, {ANSWERS_FILE: files[ANSWERS_FILE]})


def reset(workspace: Workspace, name: str) -> tuple[Path, Path | None]:
    """Returns the stub's path, and where the work that was there has gone."""
    exercise = workspace.outline.exercise(name)
    if not exercise.code:
        raise GraderError(
            f"{exercise.id} has no code to restore. Its answers are in {ANSWERS_FILE}."
        )
    outline = workspace.outline
    stub = (
        clean_stub(outline, exercise) if isinstance(outline, Course) else outline.stubs[exercise.id]
    )
    path = workspace.file_of(exercise)
    # Not named .py, or it would be marked in place of the fresh stub.
    copy = keep_copy(path, stub.encode(), f"{path.name}.{{}}.bak")
    write(path, stub)
    return path, copy
