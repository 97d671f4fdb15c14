"""Leaves a mark blank where a number might be too low through no fault of the student's."""

from collections.abc import Iterator

from grader.core.result import ExerciseResult, Item
from grader.course.model import Exercise
from grader.marking.work import Work
from grader.submission.model import Submission
from grader.submission.newer_python import version_needed


def doubtful_items(
    sheet: ExerciseResult, exercise: Exercise, work: Work, submission: Submission
) -> Iterator[tuple[Item, list[str]]]:
    """Each with the reasons, all of which name a file."""
    checks = [item for item in sheet.items if item.kind == "check" and item.needs_work]
    if checks and (found := _unread_code(exercise, work, submission) or _newer(exercise, work)):
        yield from ((item, found) for item in checks)
    gave_any = any(submission.answers.given.values())
    for item in sheet.items:
        if item.kind == "question" and item.status == "missing":
            places = (u for u in submission.unread if u.may_answer(item.id, gave_any=gave_any))
            if found := [each.why for each in places]:
                yield item, found


def withhold(item: Item, reason: str) -> None:
    item.status, item.max_score = "ungraded", 0.0
    item.summary, item.example, item.working = f"Not marked yet. {reason}", None, []


def _unread_code(exercise: Exercise, work: Work, submission: Submission) -> list[str]:
    if not submission.unread:
        return []
    unwritten = work.unwritten(exercise)
    found = [each for each in submission.unread if any(map(each.may_define, unwritten))]
    if not found and (lacking := work.usage(exercise, exercise.functions).unknown_modules):
        found = [each for each in submission.unread if any(map(each.may_be_module, lacking))]
    return [each.why for each in found]


def _newer(exercise: Exercise, work: Work) -> list[str]:
    if not version_needed(work.broken_text, work.words):  # a quick look, which rules out most
        return []
    usage = work.usage(exercise, exercise.functions)
    broken = [each for each in usage.reached if each.node is None]
    names = usage.outside_names()
    if not (version := version_needed("\n".join(each.text for each in broken), names)):
        return []
    where = work.locate((usage.reached[0].piece, 1)) if usage.reached else None
    return [
        f"{where.file if where else exercise.file} needs Python {version}, and the grader runs on "
        f"an older one. Staff can mark it by installing the grader with `--python {version}`."
    ]
