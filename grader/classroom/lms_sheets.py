"""A gradebook downloaded from Canvas or Moodle, filled in so that it can be uploaded again."""

import codecs
import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from grader.classroom.matching import match_students
from grader.classroom.roster import is_canvas, participant, student_in
from grader.classroom.students import Student
from grader.core.errors import GraderError
from grader.core.sheets import Table, cell_at, column_key, read_table
from grader.submission.numbers import read_number

_CANVAS_ASSIGNMENT = re.compile(r"(?P<title>.*) \(\d+\)", re.DOTALL)
_EXCUSED = "EX"


class Slot(Struct, frozen=True):
    """One student's place in the sheet."""

    row: int
    student: Student
    maximum: str  # as typed, which shows the sheet's decimal style


class LmsSheet(Struct, frozen=True):
    table: Table
    column: int
    slots: list[Slot]
    encoding: str

    def filled(self, marks: Sequence[tuple[Student, float, float]]) -> tuple[bytes, list[Student]]:
        """The sheet with each (student, score, maximum) entered, and the students it lacks."""
        students = [student for student, _, _ in marks]
        matches = match_students([slot.student for slot in self.slots], students)
        rows = [list(cells) for _, cells in self.table.rows]
        for slot_at, mark_at in matches.items():
            slot, (_, score, out_of) = self.slots[slot_at], marks[mark_at]
            cells = rows[slot.row]
            if out_of and cell_at(cells, self.column).upper() != _EXCUSED:
                cells += [""] * (self.column + 1 - len(cells))
                cells[self.column] = self._grade(slot, score, out_of)
        text = io.StringIO()
        csv.writer(text, delimiter=self.table.delimiter).writerows([self.table.header, *rows])
        placed = set(matches.values())
        absent = [student for at, student in enumerate(students) if at not in placed]
        return text.getvalue().encode(self.encoding), absent

    def _grade(self, slot: Slot, score: float, out_of: float) -> str:
        maximum = _points(slot.maximum) or out_of  # Canvas lets an assignment be out of 0
        grade = f"{score * maximum / out_of:.2f}"
        uses_comma = "," in slot.maximum or (
            "." not in slot.maximum and self.table.delimiter == ";"
        )
        return grade.replace(".", ",") if uses_comma else grade


def read_lms_sheet(path: Path, column: str | None = None) -> LmsSheet:
    """`column` is a Canvas assignment's title, or the grade column of a translated worksheet."""
    table = read_table(path, None, "the header that Canvas or Moodle gave it")
    if is_canvas(table):
        position, slots = _canvas(table, column)
    elif table.rows and all(participant(cell_at(cells, 0)) for _, cells in table.rows):
        position, slots = _moodle(table, column)
    else:
        raise GraderError(
            f"{path} is neither a Canvas gradebook export nor a Moodle grading worksheet. "
            "Download one, and give it with its columns unchanged."
        )
    with path.open("rb") as stream:
        marked = stream.read(len(codecs.BOM_UTF8)) == codecs.BOM_UTF8
    return LmsSheet(table, position, slots, "utf-8-sig" if marked else "utf-8")


def _canvas(table: Table, title: str | None) -> tuple[int, list[Slot]]:
    assignments = {
        at: match
        for at, name in enumerate(table.header)
        if (match := _CANVAS_ASSIGNMENT.fullmatch(name.strip()))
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
        raise table.fault(table.header_line, f"name the one assignment to fill in, from {titles}.")
    maximum = _points_possible(table, chosen[0])
    students = (student_in(table, cells) for _, cells in table.rows)
    return chosen[0], [Slot(row, each, maximum) for row, each in enumerate(students) if each]


def _points_possible(table: Table, column: int) -> str:
    for line, cells in table.rows:
        if "pointspossible" in map(column_key, cells):
            return _checked_maximum(table, line, cell_at(cells, column))
    raise table.fault(
        table.header_line,
        "no Points Possible row follows, so marks cannot be scaled. Export the gradebook again.",
    )


def _moodle(table: Table, title: str | None) -> tuple[int, list[Slot]]:
    position = table.column("Grade")
    if position is None and title:
        position = table.column(title)
    if position is None:
        raise table.fault(
            table.header_line,
            "this looks like a Moodle worksheet, but no column is called Grade. "
            f"Name the column to fill in, from {', '.join(map(repr, table.header))}.",
        )
    slots = []
    for row, (line, cells) in enumerate(table.rows):
        # In any language the identifier and name come first, and the maximum follows the grade.
        student = student_in(table, cells)
        if student is None or not student.aliases:
            email = next((cell.strip() for cell in cells[:position] if "@" in cell), "")
            name = cell_at(cells, 1) if email else ""  # blind marking leaves out both
            student = Student("", name, email, (participant(cell_at(cells, 0)),))
        maximum = table.cell(cells, "Maximum Grade") or cell_at(cells, position + 1)
        slots.append(Slot(row, student, _checked_maximum(table, line, maximum)))
    return position, slots


def _points(text: str) -> float | None:
    number = read_number(text)
    return None if number is None or number.unit else number.value


def _checked_maximum(table: Table, line: int, text: str) -> str:
    if _points(text) is None:
        raise table.fault(
            line,
            f"the maximum grade is {text!r}, which is not a number. "
            "Set the assignment to be graded in points, then download the sheet again.",
        )
    return text
