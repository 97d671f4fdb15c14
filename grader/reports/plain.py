"""A Result as plain text, for places that show no page."""

import textwrap

from grader.core.result import Result, points
from grader.core.text import plain_prose, printable

_WIDTH = 96
_LONGEST_COMMENT = 1500


def headline(result: Result) -> str:
    return result.problem or f"Score {points(result.score)} / {points(result.max_score)}."


def comment(result: Result) -> str:
    """One paragraph, for a gradebook's comments column."""
    parts = [
        f"{e.id} {points(e.score)} / {points(e.max_score)}" for e in result.exercises if e.max_score
    ]
    advice = [f"{each.id}: {d.message}" for each in result.exercises for d in each.diagnoses[:1]]
    text = " ".join(
        [headline(result), *result.decisions, ", ".join(parts) + "." * bool(parts), *advice]
    )
    return textwrap.shorten(printable(text), _LONGEST_COMMENT, placeholder=" ...")


def feedback_lines(result: Result, *, with_total: bool = True) -> list[str]:
    """No line holds a line break or a control code, so each can be made a comment."""
    lines = [f"Feedback on {result.course}"]
    lines += [headline(result), *result.decisions] if with_total else []
    lines += result.notes
    for sheet in (each for each in result.exercises if each.max_score):
        score = f": {points(sheet.score)} / {points(sheet.max_score)}" * with_total
        lines += ["", f"{sheet.title}{score}"]
        lines += [f"  {note.location or 'Note'}: {note.message}" for note in sheet.notes]
        for item in sheet.items:
            is_personal = item.summary.startswith("Marked by your instructor")
            if (item.needs_work or is_personal or item.working) and (with_total or not is_personal):
                lines.append(
                    f"  {plain_prose(item.title)} ({points(item.score)} / {points(item.max_score)})"
                )
                detail = [*item.message.splitlines(), *(steps.conclusion for steps in item.working)]
                is_a_repeat = item.kind == "check" and item is not sheet.next_item
                if not (is_a_repeat and sheet.diagnoses_of(item)):
                    lines += [f"    {line}" for line in detail]
    return [
        part
        for line in "\n".join(map(printable, lines)).splitlines()
        for part in textwrap.wrap(line, _WIDTH, subsequent_indent="      ") or [""]
    ]
