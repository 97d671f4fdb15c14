"""What a lesson has besides its briefs: widgets and worked examples, made with the references."""

from collections.abc import Sequence

from jinja2 import StrictUndefined
from jinja2.sandbox import SandboxedEnvironment
from markupsafe import Markup

from grader.course.model import Exercise, Question
from grader.course.questions import Examiner, lesson_paper
from grader.course.solutions import Solutions
from grader.reports.rendering import render

WIDGET_FILE = "widget.html"


def illustrations(
    solutions: Solutions, exercises: Sequence[Exercise], *, reveal: bool = False
) -> dict[str, str]:
    """HTML for each exercise, on the lesson's own numbers."""
    paper = lesson_paper(solutions, list(exercises))
    made = {}
    for exercise in exercises:
        pairs = zip(exercise.questions, paper.get(exercise.id, []), strict=True)
        examples = [asked for question, asked in pairs if reveal or is_redrawn(exercise, question)]
        values = {"widget": widget(solutions, exercise), "examples": examples}
        made[exercise.id] = render("pages/illustrations.html", **values)
    return made


def is_redrawn(exercise: Exercise, question: Question) -> bool:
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
