"""Answers the page's requests. Each takes and gives JSON, and feedback goes as HTML."""

import os
from pathlib import Path
from typing import Any

import jinja2
import msgspec
from markupsafe import Markup, escape

from grader.core.errors import GraderError
from grader.core.files import write_new
from grader.core.paths import ANSWERS_FILE, SITE_FILE, SITE_TEMPLATES
from grader.core.result import ExerciseResult, out_of
from grader.course.handout import Site, read_handout
from grader.marking.answers import mark_answers
from grader.marking.investigation import Detail
from grader.marking.marker import Marker
from grader.marking.rubric import PracticeRubric
from grader.reports import formats
from grader.reports.rendering import environment, render
from grader.runner.in_page import InPageRunner
from grader.submission.choosing import submission_of


class Workbench:
    def __init__(self, folder: str) -> None:
        self._folder = Path(folder)
        self._handout = handout = read_handout(self._folder)
        self._paper = handout.paper
        site = msgspec.json.decode((self._folder / SITE_FILE).read_bytes(), type=Site)
        environment().loader = jinja2.ModuleLoader(self._folder / SITE_TEMPLATES)
        for name in ("maths", "inline_markdown"):
            environment().filters[name] = lambda text: Markup(site.typeset.get(text, escape(text)))
        self._runner = InPageRunner(handout.packages, site.modules, handout.limits)
        self._marker = Marker(
            handout, PracticeRubric(handout.read_practice()), self._runner, withholds=False
        )
        (self._folder / "work").mkdir()
        os.chdir(self._folder / "work")

    def handle(self, action: str, arguments: str) -> str:
        try:
            reply = getattr(self, action)(**msgspec.json.decode(arguments))
        except GraderError as error:
            reply = {"error": str(error)}
        return msgspec.json.encode(reply).decode()

    def start(self) -> dict[str, Any]:
        """Nothing is asked yet, so that Python is ready by the time that something is."""
        return {}

    def sheet(self, student: str) -> dict[str, Any]:
        from grader.bundles.sheets import find_sheet  # only for a problem set

        sheet, self._paper = find_sheet(self._folder, student, self._handout.set_id)
        forms = {
            name: render("site/questions.html", exercise=name, questions=questions, worked=())
            for name, questions in self._paper.items()
        }
        return {"sheet": sheet, "forms": forms}

    def code(
        self, exercise: str, files: dict[str, str], search: bool, trace: bool
    ) -> dict[str, Any]:
        write_new(Path(), self._handout.files)
        self._runner.printed.clear()
        self._marker.detail = Detail(search=search, search_when_named=True, always_trace=trace)
        submission = submission_of(files, self._handout.functions)
        result, _ = self._marker.mark("", submission, self._handout.select([exercise]), {})
        [sheet] = result.exercises
        printed = self._runner.printed.get(exercise, "")
        return {
            "html": render(
                "site/feedback.html", exercise=sheet, printed=printed, figure=formats.figure
            ),
            "state": sheet.state,
            "verdict": _verdict(sheet),
            "marks": _marks(sheet, f"{exercise}.py"),
            "diagnoses": [each.id for each in sheet.diagnoses],
        }

    def answers(self, exercise: str, text: str) -> dict[str, Any]:
        from grader.submission.answers import answers_in  # PyYAML is slow to import

        given, _ = answers_in(text, ANSWERS_FILE, self._handout.functions)
        return {
            "verdicts": [
                {
                    "question": item.id,
                    "needsWork": item.needs_work,
                    "html": render("site/verdict.html", item=item, diagnoses=diagnoses),
                }
                for item, diagnoses in mark_answers(exercise, self._paper, given)
            ]
        }

    def load(self, name: str) -> dict[str, Any]:
        from grader.workbench.loading import loaded

        return loaded(Path("/loaded", name), self._handout, self._paper)


def _verdict(sheet: ExerciseResult) -> str:
    if sheet.state == "not started":
        return "Nothing to check yet."
    if not sheet.next_item:
        return f"Every check passes: {out_of(sheet)}."
    passed = sum(not item.needs_work for item in sheet.items)
    return f"{passed} of {len(sheet.items)} checks pass: {out_of(sheet)}."


def _marks(sheet: ExerciseResult, file: str) -> list[dict[str, Any]]:
    """The lines to mark in the editor."""
    return [
        {"line": each.line, "part": each.part}
        for each in sheet.places_at_fault
        if each.file == file
    ]
