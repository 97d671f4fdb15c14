"""Lays out the files that a student works on."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from grader.bundles.questions import question_files
from grader.core.files import ANSWERS_FILE, BUNDLED, write, write_new
from grader.course.asked import without_keys
from grader.course.loader import load_course
from grader.course.questions import lesson_paper
from grader.course.solutions import Solutions
from grader.course.stored import read_stored
from grader.course.stubs import stub_to_hand_out
from grader.course.workspace import WORKSPACE_FILE, WorkspaceFile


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
    files: dict[str, str | bytes] = {
        each.file: stub_to_hand_out(course, each, exercises) for each in exercises if each.code
    }
    files |= {name: course.data_files[name] for each in exercises for name in each.files}
    files |= question_files(course.title, exercises, paper)
    kept = write_new(folder, files)
    workspace = WorkspaceFile(
        course=recorded,
        made_at=str(folder.resolve()),
        only=[each.id for each in exercises] if only else [],
    )
    write(marker, msgspec.json.encode(workspace))
    return kept


def add_answers_file(root: Path) -> None:
    """For a student who edits a course's stubs in place."""
    course = load_course(root)
    paper = without_keys(lesson_paper(Solutions(course), course.exercises))
    files = question_files(course.title, course.exercises, paper)
    write_new(root, {ANSWERS_FILE: files[ANSWERS_FILE]})
