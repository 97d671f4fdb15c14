"""A marked class as a spreadsheet, and as a summary in the terminal."""

from collections.abc import Mapping
from pathlib import Path

from grader.classroom.marks_folder import GRADEBOOK_FILE
from grader.classroom.report import ClassReport, Row
from grader.core.result import points
from grader.core.sheets import as_csv
from grader.core.text import spreadsheet_text
from grader.reports.screen import Screen
from grader.submission.numbers import read_number

_MOST_NAMED = 12
_BLANK = ("", "")


def gradebook(report: ClassReport) -> bytes:
    def cells(row: Row) -> list[str]:
        who = map(spreadsheet_text, (row.student.id, row.student.name, row.student.email))
        marks = map(_cell, [row.score, row.max_score, *map(row.scores.get, report.exercises)])
        note = spreadsheet_text(" ".join([*row.decisions, *row.notes]))
        return [*who, *marks, row.status, "late" if row.days_late else "", note]

    header = ["student", "name", "email", "score", "max_score", *report.exercises]
    return as_csv([[*header, "status", "late", "note"], *map(cells, report.rows)]).encode()


def _cell(score: float | None) -> str:
    return "" if score is None else points(score)


def changes(before: Mapping[str, Mapping[str, str]], report: ClassReport) -> list[list[str]]:
    """Each student whose mark differs from the last run's: id, before, after and the change."""
    if not before:
        return []
    then = {
        name: (row.get("score") or "", row.get("max_score") or "") for name, row in before.items()
    }
    now = {row.student.id: (_cell(row.score), _cell(row.max_score)) for row in report.rows}
    found = []
    for student in then | now:
        old, new = then.get(student, _BLANK), now.get(student, _BLANK)
        if old != new:
            found.append([student, _mark_text(*old), _mark_text(*new), _change(old[0], new[0])])
    return sorted(found, key=lambda row: -abs(float(row[3] or "inf")))


def _mark_text(score: str, out_of: str) -> str:
    return f"{score} of {out_of}" if score else "blank"


def _change(old: str, new: str) -> str:
    was, gets = read_number(old), read_number(new)
    return f"{gets.value - was.value:+.4f}".rstrip("0").rstrip(".") if was and gets else ""


def summary(report: ClassReport, out: Path, changed: list[list[str]], history: list[str]) -> str:
    screen = Screen()
    count = f"Marked {len(report.marked)} of {len(report.rows)} students."
    screen.text(f"{count} Median {report.median:.0f}%. Isolation: {report.isolation}.", bold=True)
    for reason, rows in report.exceptions.items():
        names = ", ".join(row.student.id for row in rows[:_MOST_NAMED]) + _more(len(rows))
        screen.text(names, label=f"{reason.capitalize()}: ", fg="yellow")
    blank = [
        row for row in report.rows if row.status in ("unread", "refused") and row.score is None
    ]
    for row in blank[:_MOST_NAMED]:
        screen.text(row.notes[0], 2, f"{row.student.id}: ")
    for note in list(dict.fromkeys(row.notes[0] for row in report.faults))[:3] + report.notes:
        screen.text(note)
    if report.signs:
        screen.text(
            f"Signs of copying: {len(report.signs)}, on the class page. No mark is affected."
        )
    if changed:
        screen.text(f"Marks changed since the last run: {len(changed)}.", bold=True)
        for student, before, after, change in changed[:_MOST_NAMED]:
            by = f" ({change})" if change else ""
            screen.text(f"{before} to {after}{by}", 2, f"{student}: ")
    for note in history:
        screen.text(note)
    screen.text(out / GRADEBOOK_FILE, label="Gradebook:  ")
    screen.text(f"{out / 'index.html'} (for staff only)", label="Class page: ")
    return str(screen)


def _more(count: int) -> str:
    return f" and {count - _MOST_NAMED} more" if count > _MOST_NAMED else ""
