"""Lays staff's decisions over the computed marks, on every run.

Questions are set first, then exercises, then the total. Lateness comes off next, and adjustments
are last. A row for one student takes the place of the same row for everyone.
"""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime

from grader.classroom.lateness import instant_text
from grader.classroom.matching import find_student
from grader.classroom.overrides import EVERYONE, Override
from grader.classroom.students import Student
from grader.core.errors import GraderError
from grader.core.result import (
    MARKED_BY_STAFF,
    Adjustment,
    ExerciseResult,
    Item,
    Result,
    points,
    total,
)
from grader.core.text import counted
from grader.course.model import suggestion

TOTAL = ""


def set_mark(item: Item, score: float, worth: float, comment: str) -> None:
    item.score, item.max_score = total([score]), worth
    item.status = "passed" if item.score >= worth else "failed"
    item.summary = item.message = f"{MARKED_BY_STAFF} {comment}".strip()
    item.example = None


class Decisions:
    def __init__(
        self,
        overrides: Sequence[Override],
        students: Sequence[Student],
        worth: Mapping[str, float],
        left_out: Collection[str],
    ) -> None:
        """`worth` has the total, each exercise and each of its items."""
        self._worth = worth
        self._rows: dict[str, list[Override]] = defaultdict(list)
        ids = {student.id for student in students}
        for row in overrides:
            found = None if row.student in (EVERYONE, *ids) else find_student(row.student, students)
            student = found.id if found else row.student
            if student != EVERYONE and student not in ids:
                raise GraderError(
                    f"{row.where}: there is no student '{row.student}'. Use the gradebook's id."
                )
            if row.part.partition(".")[0] not in left_out:
                self._check(row, self._rows[student])
                self._rows[student].append(row)

    def _check(self, row: Override, earlier: Sequence[Override]) -> None:
        if row.part not in self._worth:
            exercise = row.part.partition(".")[0]
            items = [name for name in self._worth if name.startswith(f"{exercise}.")]
            near = items or [name for name in self._worth if name and "." not in name]
            raise GraderError(
                f"{row.where}: there is no '{row.part}' to mark. {suggestion(row.part, near)}"
            )
        if (row.score or 0) > self._worth[row.part]:
            raise GraderError(
                f"{row.where}: the score is out of range. "
                f"Give one from 0 to {points(self._worth[row.part])}."
            )
        for other in (each for each in earlier if each.part == row.part):
            if None not in (row.score, other.score) or (row.due and other.due):
                raise GraderError(
                    f"{row.where}: {row.part or 'the total'} for {row.student} is already set on "
                    f"{other.where.rpartition(', ')[2]}. Keep one of the two rows."
                )

    def names(self, student: str) -> bool:
        return bool(self._rows.get(student))

    def extension(self, student: str) -> datetime | None:
        rows = (*self._rows.get(student, []), *self._rows.get(EVERYONE, []))
        return next((row.due for row in rows if row.due), None)

    def apply(self, result: Result, days_late: int, penalty: float, *, has_work: bool) -> bool:
        """Returns whether staff have supplied every mark that was lacking."""
        own = self._rows.get(result.student, [])
        rows = [*(self._rows.get(EVERYONE, []) if has_work else []), *own]
        scores = {row.part: row for row in rows if row.score is not None}
        rows = [row for row in rows if row.score is None or scores[row.part] is row or row.adjust]
        comments = _comments(rows)
        for exercise in result.exercises:
            self._set_exercise(exercise, scores, comments)
        is_whole = all(each.max_score == self._worth[each.id] for each in result.exercises)
        # With nothing handed in, what staff do not mark is worth nothing.
        is_settled = is_whole or TOTAL in scores or (bool(scores) and not has_work)
        if is_settled:
            for exercise in result.exercises:
                exercise.max_score = self._worth[exercise.id]
        result.add_up()
        if TOTAL in comments:
            result.adjustment = Adjustment(result.score, comments[TOTAL])
        if row := scores.get(TOTAL):
            result.score = total([row.score or 0])
        penalty = 0 if TOTAL in scores or not is_settled else min(100, penalty * days_late)
        lost = total([result.score * penalty / 100])
        result.score -= lost
        result.decisions = _lateness(days_late, penalty, lost, self.extension(result.student))
        result.decisions += self._adjusted(result, rows, scores, is_settled)
        return is_settled

    def _set_exercise(
        self, exercise: ExerciseResult, scores: Mapping[str, Override], comments: Mapping[str, str]
    ) -> None:
        for item in exercise.items:
            if row := scores.get(f"{exercise.id}.{item.id}"):
                set_mark(item, row.score or 0, self._worth[row.part], row.comment)
        exercise.add_up()
        if exercise.id in comments:
            exercise.adjustment = Adjustment(exercise.score, comments[exercise.id])
        if row := scores.get(exercise.id):
            exercise.score, exercise.max_score = total([row.score or 0]), self._worth[exercise.id]

    def _adjusted(
        self,
        result: Result,
        rows: Sequence[Override],
        scores: Mapping[str, Override],
        is_settled: bool,
    ) -> list[str]:
        """Makes the adjustments, and returns every row in words."""
        sheets = {each.id: each for each in result.exercises}
        earned = {TOTAL: result.score} | {name: each.score for name, each in sheets.items()}
        earned |= {f"{e.id}.{item.id}": item.score for e in result.exercises for item in e.items}
        said = []
        for row in rows:
            what = []
            if scores.get(row.part) is row:
                what.append(f"set to {points(row.score or 0)} of {points(self._worth[row.part])}")
            if row.adjust and not is_settled:
                what.append("to be adjusted, once marked")
            elif adjust := row.adjust:
                change = total([adjust.value * (earned[row.part] if adjust.percent else 1)])
                sheet = sheets.get(row.part.partition(".")[0])
                result.score += _move(sheet, change) if sheet else change
                share = f"{100 * adjust.value:+g}% ({change:+g})"
                what.append(f"adjusted by {share if adjust.percent else f'{change:+g}'}")
            if what or row.comment:
                said.append(_in_words(row, what))
        unbounded = total([result.score])
        result.score = min(max(0.0, unbounded), result.max_score)
        if result.score != unbounded:
            said.append(f"The total stays between 0 and {points(result.max_score)}.")
        return said


def _in_words(row: Override, what: Sequence[str]) -> str:
    if not what:
        return f"{row.part or 'Comment'}: {row.comment}"
    who = " for everyone" if row.student == EVERYONE else ""
    return f"{row.part or 'Total'}{who}: {', and '.join(what)}. {row.comment}".strip()


def _move(sheet: ExerciseResult, change: float) -> float:
    """Returns how far it could move."""
    before = sheet.score
    sheet.score = total([min(max(0.0, before + change), sheet.max_score)])
    return sheet.score - before


def _comments(rows: Sequence[Override]) -> dict[str, str]:
    found: dict[str, list[str]] = defaultdict(list)
    for row in rows:
        found[row.part].append(row.comment)
    return {part: " ".join(filter(None, each)) for part, each in found.items()}


def _lateness(days: int, penalty: float, lost: float, extension: datetime | None) -> list[str]:
    said = [f"Extension to {instant_text(extension)}."] if extension else []
    if days:
        cost = f": {penalty:g}% is taken off, which is {points(lost)}" if penalty else ""
        said.append(f"Late by {counted(days, 'day')}{cost}.")
    return said
