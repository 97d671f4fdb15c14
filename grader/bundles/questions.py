"""The two files from which a student answers questions."""

from collections.abc import Sequence

from grader.core.files import ANSWERS_FILE
from grader.course.asked import Paper
from grader.course.model import Exercise
from grader.reports.rendering import render

SHEET_FILE = "sheet.html"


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
