"""Builds what a student is given: nothing in it comes from the private half but practice data."""

from collections.abc import Sequence

import msgspec
from msgspec import structs

from grader.bundles.engine import engine_files
from grader.bundles.lesson import illustrations
from grader.bundles.questions import SHEET_FILE, answers_form, sheet_page
from grader.bundles.sheets import sheets_file
from grader.classroom.students import issued_students
from grader.core.paths import ANSWERS_FILE, HANDOUT_FILE, SHEETS_FILE
from grader.core.zips import zipped
from grader.course.asked import Paper, without_keys
from grader.course.handout import Handout
from grader.course.manifest import Manifest
from grader.course.model import Exercise
from grader.course.stubs import stub_to_hand_out
from grader.marking.hidden import HiddenRubric
from grader.reports.rendering import render


def handout_for_anyone(
    rubric: HiddenRubric, exercises: Sequence[Exercise], manifest: Manifest | None
) -> Handout:
    """With no student and no questions in it yet."""
    course = rubric.solutions.course
    coded = [each for each in exercises if each.code]
    taught = course.taught_with(exercises)
    practice = {each.id: rubric.practice(each).encoded() for each in coded}
    return Handout(
        course.title,
        course.packages,
        course.limits,
        list(map(_without_questions, exercises)),
        student="",
        paper={},
        set_id=manifest.set_id if manifest else "",
        withdrawn=manifest.withdrawn if manifest else [],
        stubs={each.id: stub_to_hand_out(course, each, exercises) for each in coded},
        files={name: course.data_files[name] for each in coded for name in each.files},
        lesson=list(map(_without_questions, taught)),
        # With no set, students are asked the lesson's own numbers, which these work out.
        illustrations=illustrations(rubric.solutions, taught) if manifest else {},
        practice=msgspec.Raw(msgspec.json.encode(practice)),
    )


class Handouts:
    def __init__(
        self, rubric: HiddenRubric, exercises: Sequence[Exercise], manifest: Manifest | None = None
    ) -> None:
        self._handout = handout = handout_for_anyone(rubric, exercises, manifest)
        stubs = {each.file: handout.stubs[each.id] for each in exercises if each.code}
        self.common = engine_files(handout.packages) | stubs | handout.files
        self.common["README.md"] = render("handout/README.md.j2", title=handout.title, shared=False)
        self.common[".gitignore"] = ".venv/\n.grader/\n__pycache__/\nuv.lock\n"

    def own_files(self, paper: Paper, student: str = "") -> dict[str, str | bytes]:
        handout = structs.replace(self._handout, student=student, paper=without_keys(paper))
        return {
            SHEET_FILE: sheet_page(
                handout.title, handout.exercises, handout.paper, student, handout.set_id
            ),
            ANSWERS_FILE: answers_form(handout.paper, student, handout.set_id),
            HANDOUT_FILE: msgspec.json.encode(handout),
        }

    def for_the_class(self, manifest: Manifest) -> bytes:
        """One zip, which becomes a student's own when they give their id."""
        shared: dict[str, str | bytes] = {
            "README.md": render("handout/README.md.j2", title=self._handout.title, shared=True),
            HANDOUT_FILE: msgspec.json.encode(self._handout),
            SHEETS_FILE: class_sheets(manifest),
        }
        return zipped({**self.common, **shared})


def class_sheets(manifest: Manifest) -> bytes:
    papers = (
        (student, msgspec.json.encode(without_keys(manifest.paper(student.id))))
        for student in issued_students(manifest)
    )
    return sheets_file(papers, manifest.set_id)


def _without_questions(exercise: Exercise) -> Exercise:
    """Their expressions say how each answer is reached."""
    return structs.replace(exercise, questions=[], given={}, vary={})
