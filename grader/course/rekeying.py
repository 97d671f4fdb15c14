"""Works a student's keys out again with a corrected course, from what that student was asked."""

from collections.abc import Mapping
from typing import Any

from grader.core import codec
from grader.core.errors import CourseError
from grader.course.asked import Asked
from grader.course.model import Exercise, Question
from grader.course.questions import Examiner


def key_differs(before: Asked, after: Asked) -> bool:
    assert before.key and after.key
    was = before.key.answer
    was = after.former_options.get(was, was) if isinstance(was, str) else was
    return not after.same(was, after.key.answer, slack=1e-3)


class Rekeyer:
    """For one exercise. An edit that would change what was asked is refused."""

    def __init__(
        self, examiner: Examiner, before: Exercise | None = None, own_tables: Mapping[str, Any] = {}
    ) -> None:
        self._examiner, self._exercise = examiner, examiner.exercise
        self._before = before = before or examiner.exercise
        self._old = {question.id: question for question in before.questions}
        shared = examiner.with_tables(self._exercise.given)
        self._givens = {
            q.id: shared | examiner.with_tables(q.given) for q in self._exercise.questions
        }
        self._drawn = {*before.vary, *own_tables}

    def _refusal(self, question: Question, edit: str) -> CourseError:
        return CourseError(
            f"{self._examiner.where(question)}: {edit}, and what students were asked cannot "
            "change. Undo that, or remove the question."
        )

    def paper(self, before: list[Asked]) -> list[Asked]:
        asked = {each.id: each for each in before}
        questions = self._exercise.questions
        givens = [self._given(question, asked.get(question.id)) for question in questions]
        paper = self._examiner.ask_all(givens)
        for question, given, after in zip(questions, givens, paper, strict=True):
            self._require_the_same(question, asked[question.id], after)
            self._keep_the_order(question, given, asked[question.id], after)
        return paper

    def _given(self, question: Question, asked: Asked | None) -> dict[str, Any]:
        if asked is None or asked.key is None:
            raise self._refusal(question, "it is new")
        stored = codec.decode(asked.key.given)
        drawn = self._drawn.union(self._old.get(question.id, question).vary)
        for name, value in self._givens[question.id].items():
            is_fixed = name in stored and name not in drawn
            if is_fixed and codec.encode(value) != asked.key.given[name]:
                raise self._refusal(question, f"the given value '{name}' is different")
        return {**self._givens[question.id], **stored}

    def _require_the_same(self, question: Question, before: Asked, after: Asked) -> None:
        if (before.is_written, bool(before.options)) != (after.is_written, bool(after.options)):
            raise self._refusal(question, "it is of another kind")
        if before.unit != after.unit:
            raise self._refusal(question, "its unit is different")
        if after.decimals > before.decimals:
            raise self._refusal(question, "it asks for more decimals")
        has_two_versions = self._before is not self._exercise
        is_worded_alike = has_two_versions and self._old[question.id].ask == question.ask
        if is_worded_alike and before.text != after.text:
            raise self._refusal(question, "the reference now puts other values in its text")

    def _keep_the_order(
        self, question: Question, given: dict[str, Any], before: Asked, after: Asked
    ) -> None:
        """Each option keeps its letter, and may still be given in its old words."""
        is_reworded = set(before.options) != set(after.options)
        reworded = self._rewordings(question, given) if is_reworded else {}
        options = [reworded.get(text, text) for text in before.options]
        if sorted(options) != sorted(after.options) or not set(reworded).isdisjoint(options):
            raise self._refusal(question, "it has other options")
        former = {old: reworded.get(now, now) for old, now in before.former_options.items()}
        after.options, after.former_options = options, former | reworded

    def _rewordings(self, question: Question, given: dict[str, Any]) -> dict[str, str]:
        """Each option's old text, with its new."""
        old = self._examiner.options(self._old[question.id], given)
        new = self._examiner.options(question, given)
        if isinstance(question.options, list):  # these have no names, and are told apart by text
            gone = [text for text in old.values() if text not in new.values()]
            come = [text for text in new.values() if text not in old.values()]
            return dict(zip(gone, come, strict=False))
        return {old[name]: new[name] for name in old.keys() & new.keys() if old[name] != new[name]}
