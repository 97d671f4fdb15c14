"""Marks one submission: course and submission in, Result out."""

import itertools
from collections.abc import Iterator, Sequence

from grader.core.errors import GraderError, SandboxError
from grader.core.result import Diagnosis, Evidence, ExerciseResult, Item, Result
from grader.course.asked import Paper
from grader.course.model import Exercise, Outline, suggestion
from grader.marking.answers import mark_answers
from grader.marking.attempt import Attempt, Catalogues
from grader.marking.investigation import Detail
from grader.marking.rubric import Rubric
from grader.marking.withholding import doubtful_items, withhold
from grader.marking.work import Work
from grader.runner.protocol import Runner
from grader.submission.model import Answers, Submission

_ATTEMPTS = 3
_MOST_STRAYS = _MOST_REASONS = 5


class Marker:
    def __init__(
        self,
        outline: Outline,
        rubric: Rubric,
        runner: Runner,
        *,
        detail: Detail = Detail(),
        withholds: bool = True,
    ) -> None:
        self.outline, self.rubric, self.runner, self.detail = outline, rubric, runner, detail
        self.withholds = withholds  # False for a student's own practice, where no mark is at stake
        self._catalogues: Catalogues = {}

    def mark(
        self, student: str, submission: Submission, exercises: Sequence[Exercise], paper: Paper
    ) -> tuple[Result, Evidence]:
        work = Work(submission, self.outline)
        attempt = self._mark_code(work, exercises)
        reasons = []
        for exercise in exercises:
            sheet = attempt.sheets[exercise.id]
            for item, diagnoses in mark_answers(
                sheet.id, paper, submission.answers, reveal=self.detail.reveal
            ):
                sheet.items.append(item)
                sheet.diagnoses += diagnoses
            for item, why in doubtful_items(sheet, exercise, work, submission):
                reasons += why
                if self.withholds:
                    withhold(item, why[0])
            _finish(sheet)
        result = self.result(student, list(attempt.sheets.values()))
        named = list(dict.fromkeys(reasons))[:_MOST_REASONS]
        if named and self.withholds:
            result.problem = " ".join(
                ["There is no score yet, since some work may be unread.", *named]
            )
        strays = itertools.islice(_strays(submission.answers, self.outline, paper), _MOST_STRAYS)
        notes = dict.fromkeys([*named, *submission.file_notes, *submission.notes, *strays])
        result.notes = [note for note in notes if note not in result.problem]
        return result, attempt.evidence

    def result(self, student: str, sheets: list[ExerciseResult]) -> Result:
        result = Result(
            student=student,
            course=self.outline.title,
            isolation=self.runner.isolation,
            practice=self.rubric.is_practice,
            exercises=sheets,
        )
        result.add_up()
        return result

    def _mark_code(self, work: Work, exercises: Sequence[Exercise]) -> Attempt:
        """If the sandbox fails part way, nothing of that attempt is kept."""
        for _ in range(_ATTEMPTS):
            attempt = Attempt(
                work, self.outline, self.rubric, self.runner, self._catalogues, self.detail
            )
            try:
                attempt.mark(exercises)
            except SandboxError as error:
                cause = str(error)
                self.runner.restart()
            else:
                return attempt
        raise GraderError(f"Not marked: {cause}, {_ATTEMPTS} times. Run the command again.")


def _finish(sheet: ExerciseResult) -> None:
    merged: dict[str, Diagnosis] = {}
    for diagnosis in sheet.diagnoses:
        if (first := merged.setdefault(diagnosis.id, diagnosis)) is not diagnosis:
            first.items += diagnosis.items
    sheet.diagnoses = list(merged.values())
    for item in sheet.items:
        item.message = "\n".join(_message_lines(item, sheet.diagnoses_of(item)))
    sheet.add_up()


def _message_lines(item: Item, diagnoses: Sequence[Diagnosis]) -> Iterator[str]:
    yield item.summary
    yield from (diagnosis.message for diagnosis in diagnoses)
    if example := item.example:
        yield "Call:     " + example.call.replace("\n", "\n          ")
        for table in [*example.inputs, *example.outputs]:
            rows = (", ".join(row) for row in [table.columns, *table.rows])
            yield f"{table.title}: {' | '.join(rows)}"
        if example.returned:
            yield f"Returned: {example.returned}"
        yield f"Expected: {example.expected}"
    if item.trace:
        yield from (f"  {line}: {effect}" for line, _, effect in item.trace.table.rows)
        yield from item.trace.remarks
    if item.location and item.needs_work:
        yield f"At {item.location}  {item.location.text}".strip()


def _strays(answers: Answers, outline: Outline, paper: Paper) -> Iterator[str]:
    """Answers under a mistyped id, which would otherwise be lost without a word."""
    exercises = outline.functions
    for name, given in answers.given.items():
        questions = [asked.id for asked in paper.get(name, [])]
        for question, answer in given.items():
            where = f"{answer.path}, line {answer.line}"
            if name not in exercises:
                yield f"{where}: there is no exercise '{name[:40]}'. {suggestion(name, exercises)}"
                break
            if name in paper and question not in questions:
                advice = suggestion(question, questions)
                yield f"{where}: {name} has no question '{question[:40]}'. {advice}"
