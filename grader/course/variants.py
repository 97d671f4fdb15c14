"""Draws each student's own numbers, and keeps only draws that make a good question."""

import random
from collections.abc import Mapping
from typing import Any

from grader.core.errors import CourseError
from grader.core.expected import TOLERANCE
from grader.course.asked import Asked
from grader.course.model import Question, suggestion
from grader.course.parts import Mistake
from grader.course.questions import Examiner, Given

CLEAR_LEAD = 0.02  # of the best option's score over the next
_TRAP_DISTANCE = 3  # in tolerances: a misconception, roughly rounded, must still miss
_TRIES = 2000
_TRIES_ON_SHARED_VALUES = 50


class Variants:
    """Variants of one exercise's questions."""

    def __init__(self, examiner: Examiner, displayed: set[float], fixed: Given) -> None:
        """`displayed` are answers that practice gives away; `fixed` values are not redrawn."""
        self._examiner, self._exercise = examiner, examiner.exercise
        self._fixed = fixed
        self._shared = examiner.with_tables(self._exercise.given) | dict(fixed)
        self._own = {q.id: examiner.with_tables(q.given) for q in self._exercise.questions}
        self._vary = {name: how for name, how in self._exercise.vary.items() if name not in fixed}
        answers = [asked.key.answer for asked in examiner.lesson() if asked.key]
        self._lesson = dict(zip(self._own, answers, strict=True))
        self._displayed = {round(answer / TOLERANCE) for answer in displayed}
        self._generators = examiner.solutions.part(self._exercise, "inputs.py")
        self._listed = {q.id: self._listed_mistakes(q) for q in self._exercise.questions}

    def _listed_mistakes(self, question: Question) -> list[Mistake]:
        known: dict[str, Mistake] = {}
        for mistake in self._examiner.mistakes(question):
            if len(mistake.diagnoses) == 1:  # the first form of each is the one made on paper
                known.setdefault(mistake.diagnoses[0].id, mistake)
        for name in question.mistakes:
            if name not in known:
                raise CourseError(
                    f"{self._examiner.where(question)}: 'mistakes' lists '{name}', which is no "
                    f"mistake of a function in 'answer'. {suggestion(name, known)}"
                )
        return [known[name] for name in question.mistakes]

    def draw(self, seed: str, student: str) -> list[Asked]:
        rng = random.Random(f"{seed}\0{student}\0{self._exercise.id}")
        flaw = ""
        for _ in range(_TRIES if self._vary else 1):
            shared = self._shared | self._generate(self._vary, rng)
            givens = []
            for question in self._exercise.questions:
                given, flaw = self._sound_draw(question, shared, rng)
                if flaw:
                    break
                givens.append(given)
            else:
                paper = self._examiner.ask_all(givens)
                for asked in paper:
                    rng.shuffle(asked.options)
                return paper
        raise CourseError(flaw)

    def _sound_draw(
        self, question: Question, shared: Given, rng: random.Random
    ) -> tuple[dict[str, Any], str]:
        vary = {name: how for name, how in question.vary.items() if name not in self._fixed}
        tries = (_TRIES_ON_SHARED_VALUES if self._vary else _TRIES) if vary else 1
        redrawn = bool(vary) or question.uses(self._vary)
        fixed = {name: value for name, value in self._fixed.items() if name in question.given}
        for _ in range(tries):
            given = {**shared, **self._own[question.id], **fixed, **self._generate(vary, rng)}
            with self._examiner.solutions.blamed(self._examiner.where(question)):
                flaw = self._tie(question, given) or (
                    self._flaw(question, given) if redrawn else ""
                )
            if not flaw:
                return given, ""
        fix = "Widen its generator in inputs.py." if redrawn else "Change the data."
        return given, f"{self._examiner.where(question)} is not sound: {flaw}. {fix}"

    def _generate(self, vary: Mapping[str, str], rng: random.Random) -> dict[str, Any]:
        solutions = self._examiner.solutions
        path = solutions.course.private(self._exercise, "inputs.py")
        for how in vary.values():
            if how not in self._generators:
                raise CourseError(
                    f"{path} has no '{how}', which 'vary' names. Add `def {how}(rng)`."
                )
        with solutions.blamed(path):
            return {name: self._generators[how](rng) for name, how in vary.items()}

    def _tie(self, question: Question, given: Given) -> str:
        if not question.scores:
            return ""
        scores = self._examiner.evaluate(question.scores, given)
        best, second, *_ = sorted(scores, key=scores.get, reverse=True)
        if scores[best] - scores[second] >= CLEAR_LEAD:
            return ""
        return (
            f"{best} ({scores[best]:.3f}) and {second} ({scores[second]:.3f}) tie, or nearly; "
            f"the best must lead by {CLEAR_LEAD}"
        )

    def _flaw(self, question: Question, given: Given) -> str:
        asked = self._examiner.keyed(question, given, self._listed[question.id])
        assert asked.key
        answer = asked.key.answer
        if isinstance(answer, float) and question.answer:
            is_the_lessons = asked.same(answer, self._lesson[question.id], _TRAP_DISTANCE)
            if is_the_lessons or round(answer / TOLERANCE) in self._displayed:
                return "its answer is one that the lesson or a practice case shows"
        for name in question.mistakes:
            traps = [t.answer for t in asked.key.traps if name in t.causes]
            if not traps or any(asked.same(trap, answer, _TRAP_DISTANCE) for trap in traps):
                return f"the mistake '{name}' cannot be told from the right answer"
        return ""
