"""One attempt at marking one submission's code.

Workers are kept apart by what they have seen. The first loads the code and tries some practice
cases, and from the moment that it is given a hidden case, only statuses leave it. Follow-through
uses a second, which holds references. Any further feedback comes from a third, which sees neither.
"""

import functools
import itertools
from collections.abc import Iterable, Sequence
from contextlib import closing

from msgspec import structs

from grader.core.practice import Check
from grader.core.result import SCORE_DECIMALS, Evidence, ExerciseResult, Item, Location, Note
from grader.course.model import Exercise
from grader.diagnosis.describe import outcome_text
from grader.diagnosis.feedback import Feedback
from grader.diagnosis.misconceptions import Catalogue
from grader.diagnosis.pictures import picture
from grader.marking.early_outcomes import EarlyOutcomes
from grader.marking.rubric import Rubric, Verdict
from grader.marking.student import MismatchError
from grader.marking.work import Work
from grader.runner.protocol import Program, Runner
from grader.submission.model import Submission

Catalogues = dict[str, dict[str, Catalogue]]  # by exercise and function, kept between students

_MOST_NOTES = 5
_CANNOT_TELL = (
    "Your result is not the model answer's, and more than one may be right. Practice cannot "
    "tell, so this check is marked after you hand in."
)


class Attempt:
    def __init__(
        self, submission: Submission, rubric: Rubric, runner: Runner, catalogues: Catalogues
    ) -> None:
        self._work, self._early = Work(submission), EarlyOutcomes()
        self._rubric, self._runner, self._catalogues = rubric, runner, catalogues
        self._verdicts: dict[str, dict[str, Verdict]] = {}
        self._inherits_a_mistake: set[str] = set()
        self.sheets: dict[str, ExerciseResult] = {}
        self.evidence = Evidence()

    def mark(self, exercises: Sequence[Exercise]) -> None:
        self.sheets = {each.id: ExerciseResult(each.id, each.title, 0, 0, []) for each in exercises}
        coded = [each for each in exercises if each.code]
        present = [each for each in coded if self._work.has_started(each)]
        self._work.code.scenarios = {each.id: self._rubric.scenarios(each) for each in present}
        with closing(self._runner.open(self._work.code)) as first:
            self._take_first_outcomes(present, first)
            for exercise in present:
                self._verdicts[exercise.id] = self._judge(
                    exercise, self._rubric.checks(exercise), first
                )
        for exercise in coded:
            self._list_items(exercise)
        for exercise in present:
            self._follow_through(exercise)
        with closing(self._runner.open(self._work.code)) as clean:
            for exercise in present:
                self._explain(exercise, clean, crashes=first.has_lost_a_worker)

    def _take_first_outcomes(self, exercises: Sequence[Exercise], program: Program) -> None:
        """All that is shown of the first worker, taken before it has seen a hidden case."""
        for exercise in exercises:
            program.load(exercise.id)
            call = functools.partial(program.call, exercise.id, short_wait=True)
            drawn = [picture(figure, call) for figure in self._rubric.figures(exercise)]
            self.sheets[exercise.id].pictures = [each for each in drawn if each]
            self._early.take(exercise.id, self._rubric.probes(exercise), program)
        self._work.code.fatal = dict(program.fatal)
        for trouble in program.skipped:
            owners = (each for each in exercises if self._work.owns(each, trouble.place))
            notes = self.sheets[next(owners, exercises[0]).id].notes
            preface = "" if trouble.kind == "syntax" else "This line was skipped. "
            if len(notes) < _MOST_NOTES:
                notes.append(Note(preface + trouble.message, self._work.locate(trouble.place)))

    def _judge(
        self, exercise: Exercise, checks: Iterable[Check], program: Program
    ) -> dict[str, Verdict]:
        caller = functools.partial(program.call, exercise.id)
        return {check.id: self._rubric.judge(exercise, check, caller) for check in checks}

    def _list_items(self, exercise: Exercise) -> None:
        assert exercise.code
        checks, verdicts = self._rubric.checks(exercise), self._verdicts.get(exercise.id)
        summary, location = ("Right.", None) if verdicts else self._unstarted(exercise)
        shares = _shares(exercise.code.points, [check.weight for check in checks])
        for check, worth in zip(checks, shares, strict=True):
            status = verdicts[check.id].status if verdicts else "missing"
            score = worth if status == "passed" else 0.0
            item = Item(check.id, "check", status, score, worth, "", check.title, summary, location)
            if status == "ungraded":
                item.max_score, item.summary = 0.0, _CANNOT_TELL
                self.sheets[exercise.id].notes.append(Note(f'"{check.title}" {_CANNOT_TELL}'))
            self.sheets[exercise.id].items.append(item)

    def _unstarted(self, exercise: Exercise) -> tuple[str, Location | None]:
        if not self._work.has(exercise):
            return f"No {exercise.file} was found.", None
        first = exercise.functions[0]
        return f"{first} is not written yet.", self._work.definition(first)

    def _failing(self, exercise: Exercise) -> list[tuple[Check, Item]]:
        pairs = zip(self._rubric.checks(exercise), self.sheets[exercise.id].items, strict=True)
        return [(check, item) for check, item in pairs if item.needs_work]

    def _is_right(self, exercise: str) -> bool:
        statuses = {verdict.status for verdict in self._verdicts.get(exercise, {}).values()}
        return statuses == {"passed"}

    def _follow_through(self, exercise: Exercise) -> None:
        """Restore the marks of checks that pass once the earlier exercises are right."""
        wrong = [
            (check, item) for check, item in self._failing(exercise) if item.status != "missing"
        ]
        if not wrong or not (loans := self._rubric.loans(exercise)):
            return
        used = self._work.names_used(exercise)
        doubtful = [
            name for name, _, lent in loans if used & set(lent) and not self._is_right(name)
        ]
        if not doubtful:
            return
        with closing(self._runner.open(structs.replace(self._work.code, loans=loans))) as throwaway:
            verdicts = self._judge(exercise, (check for check, _ in wrong), throwaway)
        rescued = [item for check, item in wrong if verdicts[check.id].status == "passed"]
        reason = (
            f"This is right once your earlier work ({', '.join(doubtful)}) is, so it keeps its "
            "marks: one mistake costs once."
        )
        for item in rescued:
            item.status, item.score, item.summary = "passed", item.max_score, reason
        if len(rescued) < len(wrong):
            advice = "until then, what you see here may show that mistake too"
            reason = f"Finish your earlier work ({', '.join(doubtful)}) first: {advice}."
        self.sheets[exercise.id].notes.append(Note(reason))
        if rescued:
            self._inherits_a_mistake.add(exercise.id)

    def _explain(self, exercise: Exercise, clean: Program, *, crashes: bool) -> None:
        if not (failing := self._failing(exercise)):
            return
        sheet = self.sheets[exercise.id]
        stuck = any(item.status == "timeout" for _, item in failing)
        caller = functools.partial(clean.call, exercise.id, one_by_one=crashes, short_wait=stuck)
        feedback = Feedback(
            self._rubric.practice(exercise), self._early.caller(exercise.id, caller)
        )
        wrong = [item for _, item in failing if item.status in ("failed", "error")]
        if (
            exercise.id not in self._inherits_a_mistake
        ):  # or an earlier mistake would be named as its own
            catalogues = self._catalogues.setdefault(exercise.id, {})
            sheet.diagnoses = feedback.diagnose([item.id for item in wrong], catalogues)
        feedback.illustrate(failing, self._work, functools.partial(self._rubric.search, exercise))
        for item in wrong:
            if isinstance(failure := self._verdicts[exercise.id][item.id].failure, MismatchError):
                seen = failure.case, outcome_text(failure.outcome)
                self.evidence.hidden_failures[exercise.id, item.id] = seen
        example = next((item.example for item in wrong if item.example), None)
        if example and not any(each.kind == "misconception" for each in sheet.diagnoses):
            gives = f"{example.call.splitlines()[-1]} gives {example.returned or 'an error'}"
            self.evidence.unexplained[exercise.id] = feedback.fingerprint(), gives


def _shares(points: float, weights: Sequence[float]) -> list[float]:
    """Each weight's share, rounded so that the shares still add up to the whole."""
    running = itertools.accumulate(weights, initial=0)
    marks = [round(points * part / sum(weights), SCORE_DECIMALS) for part in running]
    return [round(upto - before, SCORE_DECIMALS) for before, upto in itertools.pairwise(marks)]
