"""Builds the course as one page, from the same briefs and questions as everything else."""

from collections.abc import Sequence

from jinja2 import StrictUndefined
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup

from grader.course.asked import Paper
from grader.course.handout import Handout
from grader.course.model import Course, Exercise, Question
from grader.course.questions import Examiner, lesson_paper
from grader.course.solutions import Solutions
from grader.reports.rendering import render

WIDGET_FILE = "widget.html"


def lesson_page(outline: Course | Handout, exercises: Sequence[Exercise], *, reveal: bool) -> str:
    paper: Paper = {}
    widgets = {}
    if isinstance(outline, Course):
        solutions = Solutions(outline)
        paper = lesson_paper(solutions, list(exercises))
        widgets = {each.id: widget(solutions, each) for each in exercises}
        for exercise in exercises:
            for question, asked in zip(exercise.questions, paper.get(exercise.id, []), strict=True):
                if not reveal and not _is_redrawn(exercise, question):
                    asked.key = None
    parts = (
        outline.taught_with(exercises)
        if isinstance(outline, Course)
        else outline.lesson or exercises
    )
    return render(
        "pages/lesson.html",
        title=outline.title,
        exercises=parts,
        to_write={each.id for each in exercises if each.code},
        paper=paper,
        widgets=widgets,
    )


def _is_redrawn(exercise: Exercise, question: Question) -> bool:
    """Any other question is the same in every problem set, so its answer stays private."""
    return bool(question.answer and question.vary) or question.uses(exercise.vary)


def widget(solutions: Solutions, exercise: Exercise) -> Markup:
    """An exercise's own interactive part, whose numbers the references work out beforehand."""
    path = solutions.course.public(exercise, WIDGET_FILE)
    if not path.is_file():
        return Markup()
    names = {
        key: value
        for each in solutions.course.exercises
        for key, value in solutions.namespace(each).items()
    }
    given = Examiner(solutions, exercise).with_tables(exercise.given)
    with solutions.blamed(path):
        template = SandboxedEnvironment(autoescape=True, undefined=StrictUndefined).from_string(
            path.read_text("utf-8-sig")
        )
        return Markup(template.render(names | given))
