"""A Moodle grading worksheet in any language. Its headers are translated, and its shape is not."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from msgspec import Struct

from grader.classroom.students import MOODLE, Student
from grader.core.sheets import Spreadsheet, cell_at

_PARTICIPANT = re.compile(r"(?P<prefix>[^\W\d]\D+?)(?P<number>\d+)")  # "Participant 5521"
_MAXIMUM = re.compile(r"\d+(?:[.,]\d+)?")
_YEAR = re.compile(r"\b\d{4}\b")
# How the word for a day begins, in the commonest languages. Any other unit is less than a day.
_DAY = re.compile(
    r"(?i)day|tag|jour|d[ií]a|giorn|dag|d[øo]gn|dzie|dni|dny|den|д[ен]|päiv|nap|gün|zi|η|日|天|일|يوم|أيام"
)
_ENGLISH_TIME = "%A, %d %B %Y, %I:%M %p"


class Worksheet(Struct, frozen=True):
    table: Spreadsheet
    grade: int | None  # columns; the maximum follows the grade

    @property
    def comments(self) -> int | None:
        """The last column, unless that is the time of the last change: a dash, or a date."""
        table, last = self.table, len(self.table.header) - 1
        if (named := table.column("Feedback comments")) is not None or self.grade is None:
            return named
        cells = [cell_at(row, last) for _, row in table.rows]
        is_time = all(cell == "-" or _YEAR.search(cell) for cell in cells)
        is_english = table.column("Grade") is not None
        return None if is_english or is_time or last <= self.grade + 3 else last

    def student(self, cells: Sequence[str]) -> Student:
        table = self.table
        details = [cell_at(cells, at) for at in range(1, self.grade or len(cells))]
        email = next((cell for cell in details if "@" in cell), "")
        has_name = table.column("Full name") is not None or email  # blind marking has neither
        ids = [table.cell(cells, column) for column in ("ID number", "Username")]
        number = _PARTICIPANT.fullmatch(cell_at(cells, 0))["number"]  # type: ignore[index]
        student_id, *others = [*filter(None, ids)] or [email or number]
        # The status follows the email, and in a team assignment the group follows that.
        after_email = details[details.index(email) + 1 :] if email else details
        status, group = cell_at(after_email, 0), cell_at(after_email, 1)
        if table.column("Status") is not None:  # it is in English
            status, group = table.cell(cells, "Status"), table.cell(cells, "Group")
        handed_in = None
        with suppress(ValueError):
            handed_in = datetime.strptime(
                table.cell(cells, "Last modified (submission)"), _ENGLISH_TIME
            )
        return Student(
            student_id,
            table.cell(cells, "Full name") or (details[0] if has_name else ""),
            email,
            (*others, MOODLE + number),
            group,
            _days_late(status),
            handed_in,
        )


def as_worksheet(table: Spreadsheet, grade_title: str | None = None) -> Worksheet | None:
    """None if it is some other sheet."""
    found = [_PARTICIPANT.fullmatch(cell_at(cells, 0)) for _, cells in table.rows]
    if not found or not all(found) or len({each["prefix"] for each in found if each}) > 1:
        return None
    named = (table.column(title) for title in ("Grade", grade_title) if title)
    grade = next((at for at in named if at is not None), None)
    if grade is None:
        maxima = (at for at in range(3, len(table.header)) if _is_the_maximum(table, at))
        grade = max(maxima, default=0) - 1
    has_identifier = table.column("Identifier") is not None
    is_a_roster = table.column("id") == 0 and table.column("Grade") is not None
    if grade >= 0 and (has_identifier or not is_a_roster):
        return Worksheet(table, grade)
    return Worksheet(table, None) if has_identifier and table.column("Status") is not None else None


def _is_the_maximum(table: Spreadsheet, column: int) -> bool:
    values = {cell_at(cells, column) for _, cells in table.rows}
    marks = (cell_at(cells, column - 1) for _, cells in table.rows)
    is_one_number = len(values) == 1 and _MAXIMUM.fullmatch(values.pop())
    return bool(is_one_number) and all(not mark or _MAXIMUM.fullmatch(mark) for mark in marks)


def _days_late(status: str) -> int:
    """From "Submitted for grading - 1 day 2 hours late". An extension is a date, with a year."""
    for part in status.split(" - ")[1:]:
        amounts = re.findall(r"(\d+)\s*([^\W\d]*)", part)
        if amounts and not _YEAR.search(part):
            return math.ceil(sum(int(n) if _DAY.match(unit) else 0.1 for n, unit in amounts))
    return int(bool(re.search(r"\blate\b", status)))
