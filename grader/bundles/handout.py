"""Builds what a student is given: nothing in it comes from the private half but practice data."""

from collections.abc import Sequence

import msgspec
from msgspec import structs

from grader.bundles.engine import engine_files
from grader.bundles.questions import question_files
from grader.core.files import HANDOUT_FILE
from grader.course.asked import Paper, without_keys
from grader.course.handout import Handout
from grader.course.model import Exercise
from grader.course.stubs import stub_to_hand_out
from grader.marking.hidden import HiddenRubric
from grader.reports.rendering import render


class Handouts:
    def __init__(self, rubric: HiddenRubric, exercises: Sequence[Exercise]) -> None:
        course = rubric.solutions.course
        coded = [each for each in exercises if each.code]
        practice = {each.id: rubric.practice(each).encoded() for each in coded}
        self._handout = Handout(
            course.title,
            course.packages,
            course.limits,
            list(map(_without_questions, exercises)),
            student="",
            paper={},
            stubs={each.id: stub_to_hand_out(course, each, exercises) for each in coded},
            files={name: course.data_files[name] for each in coded for name in each.files},
            lesson=list(map(_without_questions, course.taught_with(exercises))),
            practice=msgspec.Raw(msgspec.json.encode(practice)),
        )
        self._common = engine_files(course.packages) | {
            each.file: self._handout.stubs[each.id] for each in coded
        }
        self._common |= self._handout.files
        self._common["README.md"] = render("handout/README.md.j2", title=course.title)
        self._common[".gitignore"] = ".venv/\n.grader/\n__pycache__/\nuv.lock\n"

    def files(self, paper: Paper, student: str = "", set_id: str = "") -> dict[str, str | bytes]:
        handout = structs.replace(self._handout, student=student, paper=without_keys(paper))
        own = question_files(handout.title, handout.exercises, handout.paper, student, set_id)
        return {**self._common, **own, HANDOUT_FILE: msgspec.json.encode(handout)}


def _without_questions(exercise: Exercise) -> Exercise:
    """Their expressions say how each answer is reached."""
    return structs.replace(exercise, questions=[], given={}, vary={})
