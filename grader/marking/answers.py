"""Marks hand answers against what was asked."""

import math
import unicodedata
from collections.abc import Iterable, Sequence

from msgspec import structs

from grader.core.paths import ANSWERS_FILE
from grader.core.result import Diagnosis, Item, Location, Status
from grader.course.asked import Asked, Paper
from grader.diagnosis.misconceptions import simplest
from grader.submission.model import Answer, Answers
from grader.submission.numbers import Number, read_number

_MAX_QUOTED = 80
_Verdict = tuple[Status, str, list[Diagnosis]]


def mark_answers(
    exercise: str, paper: Paper, answers: Answers, *, reveal: bool = False
) -> list[tuple[Item, list[Diagnosis]]]:
    given = answers.given.get(exercise, {})
    return [
        _marked(asked, given.get(asked.id), answers.path, reveal=reveal)
        for asked in paper.get(exercise, [])
    ]


def best_fitting(papers: Sequence[Paper], answers: Answers) -> Paper:
    """A group answers one member's sheet, and need not say whose."""

    def score(paper: Paper) -> float:
        return sum(item.score for name in paper for item, _ in mark_answers(name, paper, answers))

    return max(papers, key=score) if len(papers) > 1 else papers[0]


def _marked(
    asked: Asked, answer: Answer | None, path: str, *, reveal: bool
) -> tuple[Item, list[Diagnosis]]:
    status, summary, diagnoses = _judge(asked, answer, path or ANSWERS_FILE)
    worth = 0.0 if status == "ungraded" else asked.points
    score = worth if status == "passed" else 0.0
    item = Item(asked.id, "question", status, score, worth, "", asked.text, summary)
    item.location = Location(answer.path or path, answer.line) if answer else None
    if reveal and asked.key:
        item.summary += f" The answer is: {asked.right_answer}"
        item.working = asked.key.working
    return item, [structs.replace(diagnosis, items=[asked.id]) for diagnosis in diagnoses]


def _judge(asked: Asked, answer: Answer | None, path: str) -> _Verdict:
    if answer is None:
        return "missing", f"Not answered yet. Write your answer after `{asked.id}:` in {path}.", []
    if asked.is_written:
        return "ungraded", "Your instructor marks this answer.", []
    if answer.problem:
        return "unreadable", answer.problem, []
    quoted = f'"{answer.text[:_MAX_QUOTED]}"'
    if asked.options:
        if choice := read_choice(asked, answer.text):
            return _compare(asked, choice, f'"{choice}"')
        how = ", ".join(asked.letters or asked.options)
        return "unreadable", f"{quoted} is not one of the options. Write one of: {how}.", []
    if number := read_number(answer.text):
        return _judge_number(asked, number, quoted)
    return "unreadable", f"{quoted} is not a number. Write the number alone, such as 0.123.", []


def read_choice(asked: Asked, text: str) -> str | None:
    """By its text, its letter, both, or as another spelling of the same number."""
    if text in asked.options:  # x² and x2 differ, though they are the same when bare
        return text
    spellings: list[Iterable[str]] = [
        asked.options,
        asked.letters,
        map(asked.labelled, asked.options),
    ]
    for spelling in spellings:
        for option, written in zip(asked.options, spelling, strict=False):
            if _bare(written) == _bare(text):
                return option
    for former, option in asked.former_options.items():
        if _bare(text) in (_bare(former), _bare(asked.labelled(option).replace(option, former))):
            return option
    if not (number := read_number(text)) or number.decimals is None:
        return None
    values = {other.value: option for option in asked.options if (other := read_number(option))}
    return values.get(number.value)


def _bare(text: str) -> str:
    text = unicodedata.normalize("NFKC", text)
    return "".join(text.casefold().replace(")", ".").split()).lstrip("(").rstrip(".")


def _judge_number(asked: Asked, number: Number, quoted: str) -> _Verdict:
    verdict = status, _, diagnoses = _compare(asked, number.value, quoted)
    unit = "%" if number.percent and asked.unit else number.unit
    if unit and unit.rstrip("s") != asked.unit.lower().rstrip("s") and not diagnoses:
        wanted = f"in {asked.unit}" if asked.unit else "with no unit"
        return (
            "unreadable",
            f"{quoted} is in '{unit}', and the question asks for a number {wanted}.",
            [],
        )
    if status != "failed" or not asked.key or isinstance(right := asked.key.answer, str):
        return verdict
    if number.maybe_thousands and abs(right) >= 1000:
        return "unreadable", f"{quoted} can be read in two ways. Write it with no comma.", []
    typed = number.decimals
    if typed is None or typed >= asked.decimals:
        return verdict
    cut_short = math.trunc(right * 10**typed) / 10**typed if typed else math.nan
    if not any(math.isclose(number.value, each) for each in (round(right, typed), cut_short)):
        return verdict
    # It is the right answer, roughly rounded: a misconception that also fits would be a guess.
    advice = f"More decimals are needed: give {asked.decimals}, and round only at the end."
    rough = [Diagnosis("too_few_decimals", advice, "pattern")] if number.value else []
    return "failed", verdict[1], rough


def _compare(asked: Asked, value: float | str, quoted: str) -> _Verdict:
    if asked.key is None:
        return (
            "ungraded",
            f"{quoted} is readable. Whether it is right is marked after you hand in.",
            [],
        )
    if asked.same(value, asked.key.answer):
        return "passed", f"{quoted} is right.", []
    causes = [trap.causes for trap in asked.key.traps if asked.same(value, trap.answer)]
    named = simplest([asked.key.diagnoses[cause] for cause in each] for each in causes)
    # Among a few options, a slip of the pen hits a computed trap as often as the mistake does.
    if asked.options:
        named = [
            each
            if each.kind == "choice"
            else structs.replace(each, message=f"This mistake leads to that choice: {each.message}")
            for each in named
        ]
    return "failed", f"{quoted} is not right.", named
