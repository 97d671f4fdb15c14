"""Lays out the files that a student works on."""

from collections.abc import Sequence
from pathlib import Path

import msgspec

from grader.bundles.questions import (
    SHEET_FILE,
    add_questions,
    answers_form,
    replace_sheet,
    sheet_page,
)
from grader.bundles.sheets import find_sheet
from grader.core.errors import GraderError
from grader.core.files import keep_copy, write, write_new
from grader.core.paths import ANSWERS_FILE, BUNDLED, HANDOUT_FILE, SHEETS_FILE
from grader.core.text import as_text
from grader.course.handout import read_handout
from grader.course.stubs import stub_to_hand_out
from grader.course.trust import find_course, found_course
from grader.course.workspace import WORKSPACE_FILE, WorkspaceFile, read_marker


def start(folder: Path, root: Path | None, only: Sequence[str]) -> list[str]:
    """Returns the files that were already there."""
    if (folder / HANDOUT_FILE).is_file():
        is_shared = (folder / SHEETS_FILE).is_file()
        advice = " Add --student YOUR-ID to get your questions." if is_shared else ""
        raise GraderError(f"{folder} is a handout, which has its exercises already.{advice}")
    before = read_marker(folder) if (folder / WORKSPACE_FILE).exists() else None
    course = (
        found_course(Path(before.course))
        if before and before.course and not root
        else find_course(root)
    )
    if only and before:  # a second `start` adds exercises, and drops none
        only = [*before.only, *only] if before.only else []
    exercises = course.select(only)
    files: dict[str, str | bytes] = {
        each.file: stub_to_hand_out(course, each, exercises) for each in exercises if each.code
    }
    files |= {name: course.data_files[name] for each in exercises for name in each.files}
    started = (before.only or list(course.functions)) if before else []
    add_questions(folder, course, exercises, started=started)
    kept = write_new(folder, files)
    marker = WorkspaceFile(
        course="" if course.root == BUNDLED else str(course.root),
        made_at=str(folder.resolve()),
        only=[each.id for each in exercises] if only else [],
    )
    write(folder / WORKSPACE_FILE, msgspec.json.encode(marker))
    return kept


def make_own(folder: Path, student: str) -> list[str]:
    """Turns a whole class's handout into one student's. Returns what to tell them."""
    if not (folder / SHEETS_FILE).is_file():
        raise GraderError(
            f"--student is for the handout that a whole class shares, and {folder} is not one. "
            "Unzip handout.zip, change to its folder, and run this there."
        )
    handout = read_handout(folder)
    handout.student = student = student.strip()
    sheet_id, handout.paper = find_sheet(folder, student, handout.set_id)
    form = answers_form(handout.paper, student, handout.set_id) + f"\n# Sheet {sheet_id}\n"
    said = [f"This handout now belongs to {student}. If that is not you, run this again."]
    answers = folder / ANSWERS_FILE
    if not answers.exists() or f"# Sheet {sheet_id}" not in (as_text(answers.read_bytes()) or ""):
        if copy := keep_copy(answers, form.encode(), f"{ANSWERS_FILE}.{{}}.bak"):
            said.append(
                f"The answers that were here are for other questions, and are kept in {copy}."
            )
        write(answers, form)
    page = sheet_page(handout.title, handout.exercises, handout.paper, student, handout.set_id)
    replace_sheet(folder, page)
    write(folder / HANDOUT_FILE, msgspec.json.encode(handout))
    return [*said, f"Your questions are in {SHEET_FILE}. Answer them in {ANSWERS_FILE}."]
