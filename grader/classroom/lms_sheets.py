"""A gradebook downloaded from Canvas or Moodle, filled in so that it can be uploaded again."""

import codecs
import html
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from grader.classroom.matching import match_students
from grader.classroom.moodle import Worksheet, as_worksheet
from grader.classroom.roster import is_canvas, student_in
from grader.classroom.students import Student
from grader.core.errors import GraderError
from grader.core.sheets import Spreadsheet, as_csv, cell_at, column_key, read_spreadsheet
from grader.submission.numbers import read_number

_CANVAS_ASSIGNMENT = re.compile(r"(?P<title>.*) \(\d+\)", re.DOTALL)
_CANVAS_TOTAL = re.compile(r"(?:Current|Final|Override) (?:Score|Points|Grade)")
# Canvas reads a sheet only if these come first, in this order.
_CANVAS_IDENTITY = (
    "student lastname firstname id sisuserid sisloginid integrationid rootaccount section"
)
_EXCUSED = "EX"
_OUR_COMMENT = "From the grader:"


class Mark(NamedTuple):
    student: Student
    share: float | None  # of the maximum; None leaves the cell as it is
    comment: str = ""


class Slot(Struct, frozen=True):
    """One student's place in the sheet."""

    row: int
    student: Student
    maximum: str  # as typed, which shows the sheet's decimal style


class LmsSheet(Struct, frozen=True):
    table: Spreadsheet
    column: int
    comments: int | None
    slots: list[Slot]
    encoding: str

    def filled(self, marks: Sequence[Mark], out_of: float) -> tuple[bytes, list[Student]]:
        """The sheet with each mark entered, and the marked students that it has no row for."""
        matches = match_students([slot.student for slot in self.slots], [m.student for m in marks])
        header = self.table.header
        rows = [[*cells, *[""] * len(header)][: len(header)] for _, cells in self.table.rows]
        for slot_at, mark_at in matches.items():
            slot, mark = self.slots[slot_at], marks[mark_at]
            cells = rows[slot.row]
            if mark.share is not None and cell_at(cells, self.column).upper() != _EXCUSED:
                cells[self.column] = self._grade(slot, mark.share, out_of)
            if mark.comment and self.comments is not None:
                by_staff = cells[self.comments].partition(_OUR_COMMENT)[0]
                ours = html.escape(mark.comment, quote=False)  # Moodle reads it as HTML
                cells[self.comments] = f"{by_staff.strip()} {_OUR_COMMENT} {ours}".lstrip()
        order = self._column_order()
        text = as_csv(
            ([row[at] for at in order] for row in [header, *rows]), self.table.delimiter or ","
        )
        placed = set(matches.values())
        absent = [
            m.student for at, m in enumerate(marks) if at not in placed and m.share is not None
        ]
        return text.encode(self.encoding), absent

    def _column_order(self) -> list[int]:
        identity = _CANVAS_IDENTITY.split() if is_canvas(self.table) else []
        keys = list(map(column_key, self.table.header))
        first = [keys.index(key) for key in identity if key in keys]
        return first + [at for at in range(len(keys)) if at not in first]

    def _grade(self, slot: Slot, share: float, out_of: float) -> str:
        grade = f"{share * (_points(slot.maximum) or out_of):.2f}"  # Canvas allows a maximum of 0
        uses_comma = "," in slot.maximum or (
            "." not in slot.maximum and self.table.delimiter == ";"
        )
        return grade.replace(".", ",") if uses_comma else grade


def read_lms_sheet(path: Path, column: str | None = None) -> LmsSheet:
    """`column` is the title of the one to fill in, where that cannot be told."""
    table = read_spreadsheet(path, None, "the header that Canvas or Moodle gave it")
    comments = None
    if is_canvas(table):
        position, slots = _canvas(table, column)
    elif worksheet := as_worksheet(table, column):
        (position, slots), comments = _moodle(worksheet), worksheet.comments
    else:
        raise GraderError(
            f"{path} is neither a Canvas gradebook export nor a Moodle grading worksheet that is "
            "graded in points. Download one, and give it with its columns unchanged."
        )
    with path.open("rb") as stream:
        marked = stream.read(len(codecs.BOM_UTF8)) == codecs.BOM_UTF8
    return LmsSheet(table, position, comments, slots, "utf-8-sig" if marked else "utf-8")


def _canvas(table: Spreadsheet, title: str | None) -> tuple[int, list[Slot]]:
    line, possible = _points_possible(table)
    assignments = {
        at: match
        for at, name in enumerate(table.header)
        if (match := _CANVAS_ASSIGNMENT.fullmatch(name.strip()))
        and not (_CANVAS_TOTAL.search(name) or "read only" in cell_at(possible, at))
    }
    chosen = [
        at
        for at, match in assignments.items()
        if title is None or column_key(title) in map(column_key, match.group(0, "title"))
    ]
    if not assignments:
        raise table.fault(
            table.header_line, "there is no assignment. Create it in Canvas, then export again."
        )
    if len(chosen) != 1:
        titles = ", ".join(repr(match[0]) for match in assignments.values())
        raise table.fault(table.header_line, f"name one assignment with --column, from {titles}.")
    maximum = _checked_maximum(table, line, cell_at(possible, chosen[0]))
    students = (student_in(table, cells) for _, cells in table.rows)
    return chosen[0], [Slot(row, each, maximum) for row, each in enumerate(students) if each]


def _points_possible(table: Spreadsheet) -> tuple[int, list[str]]:
    for line, cells in table.rows:
        if "pointspossible" in map(column_key, cells):
            return line, cells
    raise table.fault(
        table.header_line,
        "no Points Possible row follows, so marks cannot be scaled. Export the gradebook again.",
    )


def _moodle(worksheet: Worksheet) -> tuple[int, list[Slot]]:
    table, position = worksheet.table, worksheet.grade
    if position is None:
        raise table.fault(
            table.header_line,
            "this looks like a Moodle worksheet, but no column is its grade. "
            f"Name one with --column, from {', '.join(map(repr, table.header))}.",
        )
    slots = []
    for row, (line, cells) in enumerate(table.rows):
        maximum = table.cell(cells, "Maximum Grade") or cell_at(cells, position + 1)
        slots.append(Slot(row, worksheet.student(cells), _checked_maximum(table, line, maximum)))
    return position, slots


def _points(text: str) -> float | None:
    number = read_number(text)
    return None if number is None or number.unit else number.value


def _checked_maximum(table: Spreadsheet, line: int, text: str) -> str:
    if _points(text) is None:
        raise table.fault(
            line,
            f"the maximum grade is {text!r}, which is not a number. "
            "Set the assignment to be graded in points, then download the sheet again.",
        )
    return text
