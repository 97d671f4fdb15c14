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
            if (
                name not in drawn
                and name in stored
                and codec.encode(value) != asked.key.given[name]
            ):
                raise self._refusal(question, f"the given value '{name}' is different")
        return {**self._givens[question.id], **stored}

    def _require_the_same(self, question: Question, before: Asked, after: Asked) -> None:
        edits = {
            "it is of another kind": (before.is_written, bool(before.options))
            != (after.is_written, bool(after.options)),
            "its unit is different": before.unit != after.unit,
            "it asks for more decimals": after.decimals > before.decimals,
            "the reference now puts other values in its text": before.text != after.text
            and self._before is not self._exercise
            and self._old[question.id].ask == question.ask,
        }
        for edit in filter(edits.get, edits):
            raise self._refusal(question, edit)

    def _keep_the_order(
        self, question: Question, given: dict[str, Any], before: Asked, after: Asked
    ) -> None:
        """Each option keeps its letter, and may still be given in its old words."""
        reworded = {}
        if set(before.options) != set(after.options):
            old = self._examiner.options(self._old[question.id], given)
            new = self._examiner.options(question, given)
            if isinstance(
                question.options, list
            ):  # these have no names, and are told apart by text
                gone, come = (
                    [t for t in a.values() if t not in b.values()]
                    for a, b in ((old, new), (new, old))
                )
                reworded = dict(zip(gone, come, strict=False))
            else:
                reworded = {
                    old[name]: new[name]
                    for name in old.keys() & new.keys()
                    if old[name] != new[name]
                }
        options = [reworded.get(text, text) for text in before.options]
        if sorted(options) != sorted(after.options) or not set(reworded).isdisjoint(options):
            raise self._refusal(question, "it has other options")
        former = {old: reworded.get(now, now) for old, now in before.former_options.items()}
        after.options, after.former_options = options, former | reworded
