"""Marks one student of a class. Whatever goes wrong stays in that student's row."""

from typing import Literal

from grader.classroom.copying import traces_of
from grader.classroom.decisions import TOTAL, Decisions, set_mark
from grader.classroom.entries import Entry
from grader.classroom.lateness import days_late
from grader.classroom.marks_folder import MarksFolder
from grader.classroom.report import Findings, Row
from grader.classroom.written import WRITTEN_FILE, WrittenSheet
from grader.core.errors import GraderError, SubmissionError
from grader.core.files import write
from grader.core.result import ExerciseResult, Item, Result, total
from grader.course.asked import Paper
from grader.course.assignment import Assignment
from grader.course.questions import lesson_paper
from grader.marking.answers import best_fitting
from grader.marking.hidden import HiddenRubric
from grader.marking.marker import Marker
from grader.reports import formats
from grader.submission.model import Submission
from grader.submission.reading import read_submission

_FAULT = "The grader failed, through no fault of yours. Ask your instructor to run it again."
_WAITING = "There is no total yet: your instructor has a written answer to mark."


def worth_of(assignment: Assignment, rubric: HiddenRubric) -> dict[str, float]:
    """The points of the whole, of each exercise, and of each `exercise.item`."""
    worth = {TOTAL: total([each.points for each in assignment.exercises])}
    for each in assignment.exercises:
        checks = rubric.shares(each) if each.code else {}
        items = checks | {question.id: question.points for question in each.questions}
        worth |= {each.id: each.points} | {f"{each.id}.{name}": n for name, n in items.items()}
    return worth


class StudentMarker:
    def __init__(
        self,
        assignment: Assignment,
        marker: Marker,
        rubric: HiddenRubric,
        decisions: Decisions,
        written: WrittenSheet,
        folder: MarksFolder,
    ) -> None:
        self._assignment, self._marker, self._rubric = assignment, marker, rubric
        self._decisions, self._written, self._folder = decisions, written, folder
        self._lesson = lesson_paper(rubric.solutions, assignment.exercises)

    def row_of(self, entry: Entry) -> tuple[Row, Findings | None]:
        """Also writes the student's report."""
        student, settings = entry.student.id, self._folder.settings
        row = Row(entry.student, "not on roster" if entry.unknown else "marked")
        findings = None
        try:
            result, findings = self._mark(entry, row)
        except SubmissionError as error:
            row.status, row.notes = "refused" if entry.files else "missing", [str(error)]
            result = self._unmarked(student, str(error))
        except Exception as error:
            row.status = "grader fault"
            row.notes = [str(error) if isinstance(error, GraderError) else repr(error)]
            result = self._unmarked(student, _FAULT)  # the cause may quote the course

        row.days_late = days_late(entry, settings.due, self._decisions.extension(student))
        has_work = findings is not None or row.status == "grader fault"
        if self._decisions.apply(result, row.days_late, settings.late_penalty, has_work=has_work):
            row.score, row.max_score = result.score, result.max_score
            row.status = "marked" if row.status in ("unread", "to mark") else row.status
            if result.problem and findings is None:
                result.notes.append(result.problem)
            result.problem = ""
        row.decisions = result.decisions
        row.scores = {
            sheet.id: sheet.score
            for sheet, exercise in zip(result.exercises, self._assignment.exercises, strict=True)
            if sheet.max_score == exercise.points and (findings or sheet.adjustment or sheet.score)
        }
        if entry.files or self._decisions.names(student):
            report = self._folder.report_of(student)
            write(report.with_name("result.json"), formats.as_json(result))
            write(report, formats.as_html(result))
            row.has_report = True
        return row, findings

    def _mark(self, entry: Entry, row: Row) -> tuple[Result, Findings]:
        if not entry.files:
            raise SubmissionError("Nothing was handed in.")
        submission = read_submission(entry.files, self._assignment.course.functions)
        paper, no_variant = self._paper(entry, submission)
        exercises = self._assignment.exercises
        result, evidence = self._marker.mark(entry.student.id, submission, exercises, paper)
        if result.problem:
            row.notes.append(result.problem)
            row.status = "unread" if row.status == "marked" else row.status
        row.notes += [note for note in submission.file_notes if note not in result.problem]
        if no_variant and any(each.questions for each in exercises):
            for sheet, exercise in zip(result.exercises, exercises, strict=True):
                sheet.items += [_ungraded(q.id, "question", no_variant) for q in exercise.questions]
            row.notes.append(no_variant)
            result.problem = f"{result.problem} {no_variant}".strip()
        findings = Findings.of(result, evidence)
        findings.traces = traces_of(submission, exercises, paper, result)
        if self._add_written_marks(result, submission, paper, findings):
            row.status = "to mark" if row.status == "marked" else row.status
            row.notes.append(f"A written answer waits in {WRITTEN_FILE}.")
            result.problem = result.problem or _WAITING
        return result, findings

    def _paper(self, entry: Entry, submission: Submission) -> tuple[Paper, str]:
        """What the student was asked; or nothing, and why."""
        manifest, answers = self._assignment.manifest, submission.answers
        if not manifest:
            if not answers.set_id:
                return self._lesson, ""
            why = f"{answers.path} is for a problem set and no --set was given"
            return {}, f"{why}, so only the code was marked."
        owners = [name for name in entry.group or [entry.student.id] if name in manifest.students]
        if not owners:
            why = "This student has no variant in the problem set"
            return {}, f"{why}, so only the code was marked."
        if answers.set_id not in (None, manifest.set_id):
            note = f"{answers.path} names another problem set. It was marked against this one."
            submission.file_notes.append(note)
        answers.drop(manifest.withdrawn)
        return best_fitting(list(map(manifest.paper, owners)), answers), ""

    def _add_written_marks(
        self, result: Result, submission: Submission, paper: Paper, findings: Findings
    ) -> bool:
        """Returns whether any are still to come."""
        waiting = False
        for sheet in result.exercises:
            given = submission.answers.given.get(sheet.id, {})
            for asked in paper.get(sheet.id, []):
                if asked.is_written and asked.id in given:
                    name, text = f"{sheet.id}.{asked.id}", given[asked.id].prose
                    findings.written[name] = text
                    item = next(each for each in sheet.items if each.id == asked.id)
                    if mark := self._written.mark_of(result.student, name, text):
                        set_mark(item, mark.score or 0, asked.points, mark.comment)
                    waiting |= not mark
        return waiting

    def _unmarked(self, student: str, problem: str) -> Result:
        sheets = []
        for exercise in self._assignment.exercises:
            checks = self._rubric.checks(exercise) if exercise.code else []
            items = [_ungraded(check.id, "check", problem) for check in checks]
            items += [_ungraded(each.id, "question", problem) for each in exercise.questions]
            sheets.append(ExerciseResult(exercise.id, exercise.title, 0.0, 0.0, items))
        result = self._marker.result(student, sheets)
        result.problem = problem
        return result


def _ungraded(name: str, kind: Literal["check", "question"], why: str) -> Item:
    return Item(name, kind, "ungraded", 0.0, 0.0, why, name, why)
