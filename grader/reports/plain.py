"""A Result as plain text, for places that show no page."""

import textwrap

from grader.core.result import ExerciseResult, Item, Result, out_of
from grader.core.text import plain_prose, printable

_WIDTH = 96
_LONGEST_COMMENT = 1500


def headline(result: Result) -> str:
    return result.problem or f"Score {out_of(result)}."


def comment(result: Result) -> str:
    """One paragraph, for a gradebook's comments column."""
    marks = [f"{each.id} {out_of(each)}" for each in result.exercises if each.max_score]
    advice = [f"{each.id}: {d.message}" for each in result.exercises for d in each.diagnoses[:1]]
    by_exercise = f"{', '.join(marks)}." if marks else ""
    text = " ".join([headline(result), *result.decisions, by_exercise, *advice])
    return textwrap.shorten(printable(text), _LONGEST_COMMENT, placeholder=" ...")


def feedback_lines(result: Result, *, with_total: bool = True) -> list[str]:
    """No line holds a line break or a control code, so each can be made a comment."""
    lines = [f"Feedback on {result.course}"]
    lines += [headline(result), *result.decisions] if with_total else []
    lines += result.notes
    for sheet in result.exercises:
        if sheet.max_score:
            lines += ["", f"{sheet.title}: {out_of(sheet)}" if with_total else sheet.title]
            lines += [f"  {note.location or 'Note'}: {note.message}" for note in sheet.notes]
            for item in sheet.items:
                has_feedback = item.needs_work or item.working or item.is_marked_by_staff
                if has_feedback and (with_total or not item.is_marked_by_staff):
                    lines += _item_lines(item, sheet)
    return [
        part
        for line in "\n".join(map(printable, lines)).splitlines()
        for part in textwrap.wrap(line, _WIDTH, subsequent_indent="      ") or [""]
    ]


def _item_lines(item: Item, sheet: ExerciseResult) -> list[str]:
    heading = f"  {plain_prose(item.title)} ({out_of(item)})"
    if item.kind == "check" and item is not sheet.next_item and sheet.diagnoses_of(item):
        return [heading]  # the first failure has told it all
    detail = [*item.message.splitlines(), *(steps.conclusion for steps in item.working)]
    return [heading, *(f"    {line}" for line in detail)]
