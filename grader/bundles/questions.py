"""The two files from which a student answers questions."""

import re
from collections.abc import Collection, Sequence
from pathlib import Path

from grader.core.files import write
from grader.core.outputs import is_earlier_output
from grader.core.paths import ANSWERS_FILE
from grader.core.text import as_text
from grader.course.asked import Paper, without_keys
from grader.course.model import Course, Exercise
from grader.course.questions import lesson_paper
from grader.course.solutions import Solutions
from grader.reports.rendering import render

SHEET_FILE = "sheet.html"


def sheet_page(
    title: str,
    exercises: Sequence[Exercise],
    paper: Paper,
    student: str = "",
    set_id: str = "",
    *,
    reveal: bool = False,
) -> str:
    values = {"title": title, "exercises": exercises, "paper": paper, "student": student}
    return render("pages/sheet.html", **values, set_id=set_id, reveal=reveal)


def answers_form(paper: Paper, student: str = "", set_id: str = "", *, opening: bool = True) -> str:
    values = {"paper": paper, "student": student, "set_id": set_id, "opening": opening}
    return render("handout/answers.yaml.j2", **values)


def replace_sheet(folder: Path, page: str) -> None:
    path = folder / SHEET_FILE
    if not path.exists() or is_earlier_output(path.read_bytes()):
        write(path, page)


def add_questions(
    folder: Path,
    course: Course,
    exercises: Sequence[Exercise],
    *,
    sheet: bool = True,
    started: Collection[str] = (),
) -> None:
    """With the lesson's numbers. Answers that are already there are kept as they are."""
    paper = without_keys(lesson_paper(Solutions(course), list(exercises)))
    if sheet:
        replace_sheet(folder, sheet_page(course.title, exercises, paper))
    path = folder / ANSWERS_FILE
    if not path.exists():
        write(path, answers_form(paper))
        return
    typed = as_text(path.read_bytes())
    absent = {
        name: each
        for name, each in paper.items()
        if name not in started and not re.search(rf"(?im)^\W*{name}\b\W*$", typed or "")
    }
    if typed is not None and absent:
        write(path, typed.rstrip("\r\n") + "\n" + answers_form(absent, opening=False))
