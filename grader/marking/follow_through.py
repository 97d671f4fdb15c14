"""One mistake costs once: a check keeps its marks if it passes with earlier functions put right.

The references run beside the student's code in a throwaway worker. Only pass or fail is kept.
"""

import functools
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from contextlib import closing

from msgspec import structs

from grader.core.practice import Check
from grader.core.result import ExerciseResult, Item, Note
from grader.course.model import Exercise, Outline
from grader.marking.rubric import Loan, Rubric, Verdict
from grader.marking.work import Work
from grader.runner.protocol import Runner
from grader.submission.source import Source


class FollowThrough:
    def __init__(
        self,
        work: Work,
        outline: Outline,
        rubric: Rubric,
        runner: Runner,
        verdicts: Mapping[str, Mapping[str, Verdict]],
    ) -> None:
        self._work, self._outline, self._rubric, self._runner = work, outline, rubric, runner
        self._verdicts = verdicts
        self._tried: dict[tuple[str, str, tuple[Loan, ...]], bool] = {}  # by exercise, check, loans
        self.wait_for_earlier_work: set[tuple[str, str]] = set()  # exercise and check

    def is_held_up(self, exercise: Exercise, stuck: Collection[str]) -> bool:
        """Whether it uses an earlier function, of one of these exercises, that may never end."""
        if not stuck:
            return False
        loans = (loan for name in exercise.functions for loan in self._doubtful(exercise, (name,)))
        return any(loan.exercise in stuck for loan in loans)

    def without_waiting(self, exercise: Exercise) -> dict[str, Verdict]:
        """The checks that need not wait for an earlier function that is known to get stuck.

        They are those that `restore` will pass anyway or, in a handout, all that use it.
        """
        stuck = {
            name
            for name, verdicts in self._verdicts.items()
            if any(each.status == "timeout" for each in verdicts.values())
        }
        if not self.is_held_up(exercise, stuck):
            return {}
        by_loans: dict[tuple[Loan, ...], list[Check]] = defaultdict(list)
        verdicts = {}
        for check in self._rubric.checks(exercise):
            called = self._called_by(exercise, [check])
            verdicts[check.id] = Verdict("timeout", None, called)
            loans = self._doubtful(exercise, self._tested(exercise, called))
            if any(loan.exercise in stuck for loan in loans) and not self._work.unwritten(exercise):
                by_loans[loans].append(check)
        known: dict[str, Verdict] = {}
        for loans, checks in by_loans.items():
            settled = checks if self._rubric.is_practice else self._passing(exercise, loans, checks)
            known |= {check.id: verdicts[check.id] for check in settled}
        return known

    def restore(
        self, exercise: Exercise, failing: list[tuple[Check, Item]], sheet: ExerciseResult
    ) -> set[str]:
        """Returns the checks that are known to show an earlier mistake, and not only their own."""
        by_loans: dict[tuple[Loan, ...], list[tuple[Check, Item]]] = defaultdict(list)
        doubtful = functools.cache(functools.partial(self._doubtful, exercise))
        for check, item in failing:
            # A stub that is called by a written function is a mistake like any other.
            tested = self._tested(exercise, self._verdicts[exercise.id][check.id].called)
            is_written = set(tested).isdisjoint(self._work.unwritten(exercise))
            if is_written and (loans := doubtful(tested)):
                by_loans[loans].append((check, item))
        inherited = set()
        for loans, checks in by_loans.items():
            if self._retry(exercise, loans, checks, sheet):
                inherited |= {check.id for check, _ in checks}
        return inherited

    def _tested(self, exercise: Exercise, called: Collection[str]) -> tuple[str, ...]:
        behind = self._rubric.scenarios(exercise).functions_behind
        used = {name for each in called for name in behind(each) or exercise.functions}
        return tuple(name for name in exercise.functions if name in used)

    def _called_by(self, exercise: Exercise, checks: Sequence[Check]) -> set[str]:
        probes = self._rubric.probes(exercise)
        return {probe.function for check in checks for probe in probes[check.id]}

    def _is_right(self, loan: Loan) -> bool | None:
        """None if this run has not marked that function."""
        exercise = self._outline.exercise(loan.exercise)
        if loan.function in self._work.unwritten(exercise):
            return False
        verdicts = self._verdicts.get(exercise.id, {}).values()
        statuses = {v.status for v in verdicts if loan.function in self._tested(exercise, v.called)}
        return statuses == {"passed"} if statuses else None

    def sound_functions(self, exercise: Exercise) -> list[str]:
        """Its own that are right, and those of other exercises that are not known to be wrong."""
        sound = []
        for each in self._outline.exercises:
            for name in each.functions:
                is_right = self._is_right(Loan(each.id, name))
                if is_right or (is_right is None and each.id != exercise.id):
                    sound.append(name)
        return sound

    def _doubtful(self, exercise: Exercise, tested: tuple[str, ...]) -> tuple[Loan, ...]:
        """The earlier functions that these use, and that are not known to be right."""
        every = [Loan(each.id, name) for each in self._outline.exercises for name in each.functions]
        earlier = every[: every.index(Loan(exercise.id, tested[0]))] if tested else []
        words = self._work.words_near(exercise)
        suspects = [
            loan
            for loan in earlier
            if loan.function in words
            and loan.function not in exercise.functions[exercise.functions.index(tested[0]) :]
            and not self._is_right(loan)
        ]
        used = self._work.usage(exercise, tested).own if suspects else set()
        return tuple(
            loan
            for loan in suspects
            if loan in used
            or (self._work.homes.get(loan.exercise, {}).get(loan.function), loan.function) in used
        )

    def _passing(
        self, exercise: Exercise, loans: tuple[Loan, ...], checks: Sequence[Check]
    ) -> list[Check]:
        references = self._rubric.references(loans)
        # An earlier reference that is built on a later one would give that one away.
        lent = Source.of("", dict(references).get(exercise.id, "")).definitions
        tested = self._tested(exercise, self._called_by(exercise, checks))
        if not references or not lent.keys().isdisjoint(tested):
            return []
        sources = structs.replace(self._work.sources, loans=list(loans), references=references)
        with closing(self._runner.open(sources)) as throwaway:
            call = functools.partial(throwaway.call, exercise.id)
            for check in checks:
                if (key := (exercise.id, check.id, loans)) not in self._tried:
                    self._tried[key] = self._rubric.judge(exercise, check, call).status == "passed"
        return [check for check in checks if self._tried[exercise.id, check.id, loans]]

    def _retry(
        self,
        exercise: Exercise,
        loans: tuple[Loan, ...],
        failing: list[tuple[Check, Item]],
        sheet: ExerciseResult,
    ) -> bool:
        passing = self._passing(exercise, loans, [check for check, _ in failing])
        passed = [item for check, item in failing if check in passing]
        wrong = [loan for loan in loans if self._is_right(loan) is False]
        if passed and not wrong:  # this run has not marked them
            wrong = list(loans)
        names = ", ".join(loan.function for loan in wrong)
        note = (
            f"This is right once your earlier work ({names}) is, so it keeps its marks: "
            "one mistake costs once."
        )
        for item in passed:
            item.status, item.score, item.summary = "passed", item.max_score, note
        if len(passed) < len(failing):
            advice = "until then, what you see here may show that mistake too"
            note = f"Finish your earlier work ({names}) first: {advice}."
        if wrong:
            self.wait_for_earlier_work |= {(exercise.id, check.id) for check, _ in failing}
            if Note(note) not in sheet.notes:
                sheet.notes.append(Note(note))
        return bool(passed)
