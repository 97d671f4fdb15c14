"""Builds the course as one page, from the same briefs and questions as everything else."""

from collections.abc import Sequence

from grader.bundles.lesson import illustrations
from grader.course.handout import Handout
from grader.course.model import Course, Exercise
from grader.course.solutions import Solutions
from grader.reports.rendering import render


def lesson_page(outline: Course | Handout, exercises: Sequence[Exercise], *, reveal: bool) -> str:
    if isinstance(outline, Course):
        parts = outline.taught_with(exercises)
        shown = illustrations(Solutions(outline), parts, reveal=reveal)
    else:
        parts, shown = outline.lesson or list(exercises), outline.illustrations
    to_write = {each.id for each in exercises if each.code}
    values = {"exercises": parts, "to_write": to_write, "illustrations": shown}
    return render("pages/lesson.html", title=outline.title, **values)
