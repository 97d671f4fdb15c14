"""An instructor's own marks and comments, laid over the computed ones on every run."""

from collections import defaultdict
from collections.abc import Collection
from pathlib import Path

from grader.classroom.overrides import Override, read_overrides
from grader.core.errors import GraderError
from grader.core.result import SCORE_DECIMALS, Adjustment, ExerciseResult, Result, points, total
from grader.course.assignment import Assignment
from grader.course.model import suggestion

OVERRIDES_FILE = "overrides.csv"
BLANK_OVERRIDES = "student,exercise,score,comment\n"
_TOTAL = ""


class Overrides:
    def __init__(self, path: Path, students: Collection[str], assignment: Assignment) -> None:
        self._worth = {each.id: each.points for each in assignment.exercises}
        self._worth[_TOTAL] = total(list(self._worth.values()))
        self._by_student: dict[str, dict[str, Override]] = defaultdict(dict)
        known = {name.casefold(): name for name in students} | {name: name for name in students}
        for override in read_overrides(path) if path.exists() else []:
            where, exercise = f"{path}, line {override.line}", override.exercise.lower()
            if not (
                student := known.get(override.student) or known.get(override.student.casefold())
            ):
                raise GraderError(
                    f"{where}: there is no student '{override.student}'. "
                    "Use the id in the gradebook."
                )
            if exercise not in self._worth:
                if exercise in assignment.course.functions:
                    continue  # left out of this run by --only
                raise GraderError(
                    f"{where}: there is no exercise '{exercise}'. "
                    f"{suggestion(exercise, assignment.course.functions)}"
                )
            if not 0 <= (override.score or 0) <= self._worth[exercise]:
                raise GraderError(
                    f"{where}: the score is out of range. "
                    f"Give one from 0 to {points(self._worth[exercise])}."
                )
            self._by_student[student][exercise] = override

    def apply(self, result: Result) -> bool:
        """Returns whether the instructor has settled the whole mark."""
        overrides = self._by_student.get(result.student, {})
        for exercise in result.exercises:
            self._adjust(exercise, overrides.get(exercise.id), self._worth[exercise.id])
        result.add_up()
        self._adjust(result, overrides.get(_TOTAL), self._worth[_TOTAL])
        scored = {name for name, override in overrides.items() if override.score is not None}
        return _TOTAL in scored or len(scored) == len(result.exercises)

    @staticmethod
    def _adjust(part: Result | ExerciseResult, override: Override | None, worth: float) -> None:
        if override:
            part.adjustment = Adjustment(part.score, override.comment)
            if override.score is not None:
                part.score, part.max_score = round(override.score, SCORE_DECIMALS), worth
