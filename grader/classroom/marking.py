"""Marks a class's submissions in parallel. Whatever goes wrong stays in that student's row."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Literal

from grader.classroom.decisions import Overrides
from grader.classroom.entries import Entry
from grader.classroom.report import ClassReport, Findings, Row
from grader.core.errors import GraderError, SubmissionError
from grader.core.files import claim, write
from grader.core.result import Evidence, ExerciseResult, Item, Result
from grader.course.asked import Paper
from grader.course.assignment import Assignment
from grader.course.questions import lesson_paper
from grader.marking.hidden import HiddenRubric
from grader.marking.marker import Marker
from grader.reports import formats
from grader.runner.launcher import Launcher
from grader.runner.parallel import in_parallel
from grader.submission.reading import read_submission


def mark_class(
    entries: Sequence[Entry],
    assignment: Assignment,
    launcher: Launcher,
    out: Path,
    overrides_file: Path,
    reveal: bool,
    jobs: int | None,
    advance: Callable[[int, int], None],
) -> ClassReport:
    course, exercises = assignment.course, assignment.exercises
    report = ClassReport(course.title, [each.id for each in exercises], launcher.runner().isolation)
    overrides = Overrides(overrides_file, [entry.student.id for entry in entries], assignment)

    rubric = HiddenRubric(course, exercises)
    clerk = _Clerk(
        assignment,
        Marker(course, rubric, launcher.runner(), reveal=reveal),
        lesson_paper(rubric.solutions, exercises),
        overrides,
        out,
    )
    claim(out, "marks")
    if launcher.runner().isolation.startswith("uid"):  # only its mode keeps a worker out of it
        out.chmod(0o700)
    rubric.prepare(exercises)
    for row, findings in in_parallel(clerk.process, entries, jobs, launcher.after_fork):
        report.add(row, findings)
        advance(len(report.rows), len(entries))

    return report


class _Clerk:
    def __init__(
        self, assignment: Assignment, marker: Marker, lesson: Paper, overrides: Overrides, out: Path
    ) -> None:
        self.assignment, self.marker, self.lesson = assignment, marker, lesson
        self.overrides, self.out = overrides, out

    def process(self, entry: Entry) -> tuple[Row, Findings | None]:
        student = entry.student.id
        row = Row(entry.student, "not on roster" if entry.unknown else "marked", entry.late)
        findings = None
        try:
            result, evidence = self.mark(entry, row)
            findings = Findings.of(result, evidence)
        except SubmissionError as error:
            row.status, row.note = "refused" if entry.files else "missing", str(error)
            result = self.unmarked(student, row.note)
        except Exception as error:
            row.status = "grader fault"
            row.note = str(error) if isinstance(error, GraderError) else repr(error)
            # The cause may quote the course, so the student is told none of it.
            problem = (
                "The grader failed, through no fault of yours. Ask your instructor to run it again."
            )
            result = self.unmarked(student, problem)
        complete = not result.problem and not any(
            item.status == "ungraded" for each in result.exercises for item in each.items
        )
        settled = self.overrides.apply(result)
        if complete or settled:
            row.score, row.max_score = result.score, result.max_score
        if not result.problem or settled:
            row.scores = {each.id: each.score for each in result.exercises if each.max_score}
        if entry.files or settled:
            folder = self.out / "students" / student
            write(folder / "result.json", formats.as_json(result))
            write(folder / "report.html", formats.as_html(result))
            row.has_report = True
        return row, findings

    def mark(self, entry: Entry, row: Row) -> tuple[Result, Evidence]:
        if not entry.files:
            raise SubmissionError("Nothing was handed in.")
        manifest, student = self.assignment.manifest, entry.student.id
        submission = read_submission(entry.files, self.assignment.course.functions)
        named = submission.answers.set_id
        paper = self.lesson
        if manifest and student in manifest.students:
            paper = manifest.paper(student)
            if named and named != manifest.set_id:
                row.note = (
                    f"{submission.answers.path} names another problem set. "
                    "It was marked against this one."
                )
                submission.notes.append(row.note)
        elif manifest or named:
            row.note = (
                "This student has no variant in the problem set, so only the code was marked."
                if manifest
                else f"{submission.answers.path} is for a problem set and no --set was given, "
                "so only the code was marked."
            )
            submission.notes.append(row.note)
            result, evidence = self.marker.mark(student, submission, self.assignment.exercises, {})
            for sheet in result.exercises:
                sheet.items += [
                    _ungraded(asked.id, "question", row.note) for asked in paper.get(sheet.id, [])
                ]
            return result, evidence
        return self.marker.mark(student, submission, self.assignment.exercises, paper)

    def unmarked(self, student: str, problem: str) -> Result:
        sheets = []
        for exercise in self.assignment.exercises:
            checks = self.marker.rubric.checks(exercise) if exercise.code else []
            items = [_ungraded(check.id, "check", problem) for check in checks]
            items += [
                _ungraded(question.id, "question", problem) for question in exercise.questions
            ]
            sheets.append(ExerciseResult(exercise.id, exercise.title, 0.0, 0.0, items))
        result = self.marker.result(student, sheets)
        result.problem = problem
        return result


def _ungraded(name: str, kind: Literal["check", "question"], why: str) -> Item:
    return Item(name, kind, "ungraded", 0.0, 0.0, why, name, why)
