"""Turns a question and its numbers into what is asked and its key, using the reference."""

import functools
import pickle
import re
from collections.abc import Mapping
from types import CodeType
from typing import Any

from jinja2 import StrictUndefined, Template
from jinja2.sandbox import SandboxedEnvironment

from grader.core import codec
from grader.core.errors import CourseError
from grader.core.expected import alternatives, is_number
from grader.core.result import Diagnosis, Working, rows_as_table
from grader.course.asked import Asked, Key, Paper
from grader.course.model import Exercise, Question, suggestion
from grader.course.parts import Function, Mistake, Worked
from grader.course.solutions import Solutions
from grader.course.tables import is_table, names_a_table, read_data_table

Given = Mapping[str, Any]

_MARKDOWN_SYNTAX = re.compile(r"[\\`*$\[\]<|]|(?<!\w)_|_(?!\w)")


def _as_markdown_text(value: Any) -> Any:
    return _MARKDOWN_SYNTAX.sub(r"\\\g<0>", value) if isinstance(value, str) else value


_PLAIN = SandboxedEnvironment(
    undefined=StrictUndefined,
    comment_start_string="{##",  # `{#` is at home in LaTeX
)
_MARKDOWN = _PLAIN.overlay(finalize=_as_markdown_text)


@functools.cache
def _template(text: str, markdown: bool) -> Template:
    return (_MARKDOWN if markdown else _PLAIN).from_string(text)


def _label(option: Any) -> str:
    return str(option).removesuffix(".0") if isinstance(option, float) else str(option)


@functools.cache
def _compiled(expression: str) -> CodeType:
    return compile(expression.strip(), "<expression>", "eval")


def _copy(value: Any) -> Any:
    """Of the course's own values. It takes a tenth of the time of `copy.deepcopy`."""
    return pickle.loads(pickle.dumps(value))


class Examiner:
    """Sets the questions of one exercise."""

    def __init__(self, solutions: Solutions, exercise: Exercise) -> None:
        self.solutions, self.exercise = solutions, exercise
        self._names = solutions.namespace(exercise)
        self._keys = solutions.choice_keys(exercise)
        self._sources = solutions.course.lineage(exercise)
        self._mistakes: dict[str, list[Mistake]] = {}

    def where(self, question: Question) -> str:
        path = self.solutions.course.public(self.exercise, "exercise.yaml")
        return f"{path}: question '{question.id}'"

    def with_tables(self, given: Given) -> dict[str, Any]:
        """The values as written in the YAML, with each CSV's name replaced by its table."""
        return {
            name: read_data_table(self.solutions.course.public(self.exercise, value))
            if names_a_table(value)
            else value
            for name, value in given.items()
        }

    def lesson(self) -> list[Asked]:
        """The questions with the lesson's own numbers."""
        shared = self.with_tables(self.exercise.given)
        return self.ask_all([shared | self.with_tables(q.given) for q in self.exercise.questions])

    def ask_all(self, givens: list[dict[str, Any]]) -> list[Asked]:
        paper = []
        shown: list[Any] = []
        for question, given in zip(self.exercise.questions, givens, strict=True):
            with self.solutions.blamed(self.where(question)):
                asked = self.keyed(question, given, self.mistakes(question))
                assert asked.key
                asked.key.working = self._working(question, given)
                asked.text = self._fill(question.ask, given, markdown=True)
            fresh = [value for value in given.values() if is_table(value) and value not in shown]
            asked.tables = [table for each in fresh if (table := rows_as_table(each["rows"]))]
            shown += fresh
            paper.append(asked)
        return paper

    def _fill(self, text: str, given: Given, *, markdown: bool = False) -> str:
        if "{{" in text:
            text = _template(text, markdown).render(self._names | dict(given))
        return text.strip()

    def evaluate(self, expression: str, given: Given, **replaced: Function) -> Any:
        fresh = _copy(given)
        return eval(_compiled(expression), self._names | replaced | fresh)

    def keyed(self, question: Question, given: Given, mistakes: list[Mistake]) -> Asked:
        """The options, the answer and the traps: enough to judge whether a draw is sound."""
        stored = codec.encode(dict(given))
        if question.kind == "written":
            key = Key("", given=stored)
            return Asked(question.id, question.points, "", key=key, is_written=True)
        options = self.options(question, given)
        key = (
            self._computed_key(question, given, mistakes)
            if question.answer
            else self._listed_key(question, options)
        )
        texts = list(options.values())
        if len({text.casefold() for text in texts}) < len(texts):
            raise CourseError(f"{self.where(question)}: two options read the same. Change one.")
        if texts and key.answer not in texts:
            raise CourseError(
                f"{self.where(question)}: the answer '{key.answer}' is not one of the options. "
                f"{suggestion(str(key.answer), texts)}"
            )
        key.given = stored
        return Asked(
            question.id, question.points, "", [], texts, question.unit, question.decimals, key
        )

    def options(self, question: Question, given: Given) -> dict[str, str]:
        match question.options:
            case "":
                return {}
            case str(expression):
                return {text: text for text in map(_label, self.evaluate(expression, given))}
            case dict(named):
                return {name: self._fill(str(text), given) for name, text in named.items()}
        return {str(text): self._fill(str(text), given) for text in question.options}

    def _listed_key(self, question: Question, options: Mapping[str, str]) -> Key:
        path = self.solutions.course.private(self.exercise, "key.yaml")
        if not (key := self._keys.get(question.id)):
            raise CourseError(
                f"{path} has no '{question.id}'. Add `{question.id}: {{answer: ...}}`."
            )
        for name in map(str, (key.answer, *key.why_not)):
            if name not in options:
                raise CourseError(
                    f"{path}: '{question.id}' has no option '{name}'. {suggestion(name, options)}"
                )
        written = Key(options[str(key.answer)])
        for option, why in key.why_not.items():
            diagnosis = Diagnosis(f"{question.id}_{option}", why.strip(), "choice")
            written.add_trap(options[str(option)], [diagnosis])
        return written

    def _computed_key(self, question: Question, given: Given, mistakes: list[Mistake]) -> Key:
        answer = codec.as_result(self.evaluate(question.answer, given))
        if not question.options and not is_number(answer):
            raise CourseError(
                f"{self.where(question)}: 'answer' gives {answer!r:.80}, which is no number. "
                "Mend it, or add 'options'."
            )
        convert = _label if question.options else float
        key = Key(convert(answer))
        for mistake in mistakes:
            try:
                wrong = codec.as_result(
                    self.evaluate(question.answer, given, **{mistake.of: mistake.behaviour})
                )
            except Exception:  # it crashes here, so it leads to no answer on paper
                continue
            for one in alternatives(wrong):
                if is_number(one) or (question.options and isinstance(one, str)):
                    key.add_trap(convert(one), mistake.diagnoses)
        return key

    def _owners(self, question: Question) -> list[Exercise]:
        """The exercises whose functions the answer calls."""
        return [
            each for each in self._sources if each is self.exercise or question.uses(each.functions)
        ]

    def mistakes(self, question: Question) -> list[Mistake]:
        if question.id not in self._mistakes:
            listed = (m for each in self._owners(question) for m in self.solutions.mistakes(each))
            self._mistakes[question.id] = [m for m in listed if question.uses([m.of])]
        return self._mistakes[question.id]

    def _working(self, question: Question, given: Given) -> list[Working]:
        steps: list[Working] = []

        def traced(worked: Worked, *arguments: Any, **named: Any) -> Any:
            steps.append(worked.explain(*_copy(arguments), **named))
            return self._names[worked.of](*arguments, **named)

        tracers = {
            name: functools.partial(traced, worked)
            for each in self._owners(question)
            for name, worked in self.solutions.workings(each).items()
        }
        if question.answer:
            self.evaluate(question.answer, given, **tracers)
        return steps


def lesson_paper(solutions: Solutions, exercises: list[Exercise]) -> Paper:
    return {each.id: Examiner(solutions, each).lesson() for each in exercises if each.questions}
