"""Marks one submission: course and submission in, Result out.

Workers are kept apart by what they have seen. The first loads the code and draws the pictures,
and from the moment it is given a hidden case, only statuses leave it. Feedback comes from a
second that sees practice cases alone. Follow-through uses a third, which holds references.
"""

import functools
import itertools
from collections.abc import Iterator, Sequence

from msgspec import structs

from grader.course.asked import Paper
from grader.course.model import Exercise, Outline, suggestion
from grader.errors import GraderError
from grader.marking.answers import mark_answers
from grader.marking.describe import outcome_text
from grader.marking.feedback import Feedback
from grader.marking.misconceptions import Catalogue
from grader.marking.pictures import picture
from grader.marking.rubric import Rubric, Verdict
from grader.marking.student import Caller, MismatchError
from grader.marking.work import Work
from grader.result import (
    SCORE_DECIMALS,
    Diagnosis,
    Evidence,
    ExerciseResult,
    Item,
    Note,
    Result,
    total,
)
from grader.sandbox.launcher import Launcher
from grader.sandbox.process import SandboxError
from grader.sandbox.program import Code, Program
from grader.submission.model import Answers, Submission

_ATTEMPTS = 3
_MAX_NOTES = 5


class Marker:
    def __init__(
        self, outline: Outline, rubric: Rubric, launcher: Launcher, *, reveal: bool = False
    ) -> None:
        self.outline, self.rubric, self.launcher, self.reveal = outline, rubric, launcher, reveal
        self.catalogues: dict[str, dict[str, Catalogue]] = {}

    def mark(
        self, student: str, submission: Submission, exercises: Sequence[Exercise], paper: Paper
    ) -> tuple[Result, Evidence]:
        for attempt in itertools.count(1):
            try:
                marking = _Marking(self, submission, exercises)
                marking.mark_code()
                break
            except SandboxError as error:
                if attempt == _ATTEMPTS:
                    raise GraderError(
                        f"Not marked: {error}, {_ATTEMPTS} times. Run the command again."
                    ) from None
                self.launcher.restart()
        answers = submission.answers
        for sheet in marking.sheets.values():
            for item, diagnoses in mark_answers(sheet.id, paper, answers, reveal=self.reveal):
                sheet.items.append(item)
                sheet.diagnoses += diagnoses
            _finish(sheet)
        result = self.result(student, list(marking.sheets.values()))
        result.notes = [
            *submission.notes,
            *itertools.islice(_strays(answers, self.outline, paper), _MAX_NOTES),
        ]
        return result, marking.evidence

    def result(self, student: str, sheets: list[ExerciseResult]) -> Result:
        result = Result(
            student=student,
            course=self.outline.title,
            isolation=self.launcher.isolation,
            practice=self.rubric.is_practice,
            exercises=sheets,
        )
        result.add_up()
        return result


class _Marking:
    """One attempt at marking one submission's code."""

    def __init__(
        self, marker: Marker, submission: Submission, exercises: Sequence[Exercise]
    ) -> None:
        self.marker, self.rubric = marker, marker.rubric
        self.work = Work(submission)
        self.coded = [each for each in exercises if each.code]
        self.sheets = {each.id: ExerciseResult(each.id, each.title, 0, 0, []) for each in exercises}
        self.verdicts: dict[str, dict[str, Verdict]] = {}
        self.evidence = Evidence()

    def program(self, code: Code) -> Program:
        return Program(
            self.marker.launcher,
            structs.replace(code, fatal=dict(code.fatal)),
            self.marker.outline.limits,
        )

    def mark_code(self) -> None:
        present = [each for each in self.coded if self.work.has(each)]
        with self.program(self.work.code) as program:
            self.look_before_hidden_cases(present, program)
            for exercise in present:
                self.verdicts[exercise.id] = self.judge(exercise, program, None)
        rescued = {each.id: self.follow_through(each) for each in present}
        with self.program(self.work.code) as clean:
            for exercise in self.coded:
                self.report(exercise, rescued.get(exercise.id, {}), clean)

    def look_before_hidden_cases(self, exercises: Sequence[Exercise], program: Program) -> None:
        for exercise in exercises:
            program.load(exercise.id)
            glance = functools.partial(program.call, exercise.id, glance=True)
            drawn = [picture(figure, glance) for figure in self.rubric.figures(exercise)]
            self.sheets[exercise.id].pictures = [each for each in drawn if each]
        self.work.code.fatal = dict(program.fatal)
        for trouble in program.skipped:
            owner = next(
                (each for each in exercises if self.work.owns(each, trouble.place)), exercises[0]
            )
            what = "could not be read" if trouble.kind == "syntax" else "was skipped"
            notes = self.sheets[owner.id].notes
            if len(notes) < _MAX_NOTES:
                notes.append(
                    Note(f"This line {what}. {trouble.message}", self.work.locate(trouble.place))
                )

    def judge(
        self, exercise: Exercise, program: Program, only: Sequence[str] | None
    ) -> dict[str, Verdict]:
        caller: Caller = functools.partial(program.call, exercise.id)
        checks = [
            check for check in self.rubric.checks(exercise) if only is None or check.id in only
        ]
        return {check.id: self.rubric.judge(exercise, check, caller) for check in checks}

    def wrong(self, exercise: Exercise) -> list[str]:
        verdicts = self.verdicts.get(exercise.id, {})
        return [
            name
            for name, verdict in verdicts.items()
            if verdict.status not in ("passed", "missing")
        ]

    def is_right(self, name: str) -> bool:
        return name in self.verdicts and all(
            each.status == "passed" for each in self.verdicts[name].values()
        )

    def follow_through(self, exercise: Exercise) -> dict[str, str]:
        """The failed checks that pass once earlier exercises are right, each with the reason."""
        if not (wrong := self.wrong(exercise)) or not (loans := self.rubric.loans(exercise)):
            return {}
        used = self.work.names_used(exercise)
        doubtful = [
            name
            for name, _, functions in loans
            if used & set(functions) and not self.is_right(name)
        ]
        if not doubtful:
            return {}
        with self.program(structs.replace(self.work.code, loans=loans)) as throwaway:
            again = self.judge(exercise, throwaway, wrong)
        reason = (
            f"Right once your earlier work ({', '.join(doubtful)}) is right, "
            "so it keeps its marks: "
            "one mistake costs once."
        )
        return {name: reason for name, verdict in again.items() if verdict.status == "passed"}

    def report(self, exercise: Exercise, rescued: dict[str, str], clean: Program) -> None:
        assert exercise.code
        sheet, checks = self.sheets[exercise.id], self.rubric.checks(exercise)
        verdicts = self.verdicts.get(exercise.id, {})
        for check, worth in zip(
            checks, _shares(exercise.code.points, [c.weight for c in checks]), strict=True
        ):
            status = (
                "passed"
                if check.id in rescued
                else verdicts.get(check.id, Verdict("missing")).status
            )
            summary = rescued.get(
                check.id, "Right." if verdicts else f"No {exercise.file} was found."
            )
            sheet.items.append(
                Item(
                    check.id,
                    "check",
                    status,
                    worth * (status == "passed"),
                    worth,
                    "",
                    check.title,
                    summary,
                )
            )
        sheet.notes += map(Note, set(rescued.values()))
        failed = [
            (check, item)
            for check, item in zip(checks, sheet.items, strict=True)
            if item.needs_work
        ]
        if not failed or not verdicts:
            return
        stuck = any(item.status == "timeout" for _, item in failed)
        feedback = Feedback(
            exercise,
            self.rubric,
            functools.partial(clean.call, exercise.id, one_by_one=True, glance=stuck),
        )
        wrong = [check.id for check, item in failed if item.status in ("failed", "error")]
        sheet.diagnoses = feedback.diagnose(
            wrong, self.marker.catalogues.setdefault(exercise.id, {})
        )
        fingerprint = feedback.fingerprint()
        for check, item in failed:
            feedback.illustrate(check, item, self.work, search=not sheet.diagnoses)
            if (
                isinstance(failure := verdicts[check.id].failure, MismatchError)
                and item.status != "missing"
            ):
                self.evidence.hidden_failures[exercise.id, check.id] = (
                    failure.case,
                    outcome_text(failure.outcome),
                )
        example = next(
            (item.example for _, item in failed if item.id in wrong and item.example), None
        )
        if example and not any(each.kind == "misconception" for each in sheet.diagnoses):
            gives = (
                f"{example.call} gives {example.returned or 'an error'}; expected "
                f"{example.expected}"
            )
            self.evidence.unexplained[exercise.id] = fingerprint, gives


def _shares(points: float, weights: Sequence[float]) -> list[float]:
    """Each weight's share, rounded so that the shares still add up to the whole."""
    marks = [
        round(points * part / sum(weights), SCORE_DECIMALS)
        for part in itertools.accumulate(weights, initial=0)
    ]
    return [round(upto - before, SCORE_DECIMALS) for before, upto in itertools.pairwise(marks)]


def _finish(sheet: ExerciseResult) -> None:
    merged: dict[str, Diagnosis] = {}
    for diagnosis in sheet.diagnoses:
        if (first := merged.setdefault(diagnosis.id, diagnosis)) is not diagnosis:
            first.items += diagnosis.items
    sheet.diagnoses = list(merged.values())
    for item in sheet.items:
        item.message = "\n".join(_message_lines(item, sheet.diagnoses_of(item)))
    sheet.score = total([item.score for item in sheet.items])
    sheet.max_score = total([item.max_score for item in sheet.items])


def _message_lines(item: Item, diagnoses: Sequence[Diagnosis]) -> Iterator[str]:
    yield item.summary
    yield from (diagnosis.message for diagnosis in diagnoses)
    if example := item.example:
        yield f"Call:     {example.call}"
        for table in example.inputs:
            yield (
                f"{table.title}: "
                f"{' | '.join(', '.join(row) for row in [table.columns, *table.rows])}"
            )
        if example.returned:
            yield f"Returned: {example.returned}"
        yield f"Expected: {example.expected}"
    if item.location and item.needs_work:
        yield f"At {item.location}" + f": {item.location.text}" * bool(item.location.text)


def _strays(answers: Answers, outline: Outline, paper: Paper) -> Iterator[str]:
    """Answers under a mistyped id, which would otherwise be lost without a word."""
    for name, given in answers.given.items():
        known = [asked.id for asked in paper.get(name, [])]
        for question, answer in given.items():
            where = f"{answers.path}, line {answer.line}:"
            if name not in outline.functions:
                yield (
                    f"{where} there is no exercise '{name[:40]}'. "
                    f"{suggestion(name, outline.functions)}"
                )
                break
            if name in paper and question not in known:
                yield (
                    f"{where} {name} has no question '{question[:40]}'. "
                    f"{suggestion(question, known)}"
                )
