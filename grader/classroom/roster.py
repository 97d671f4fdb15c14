"""The class list: a plain CSV, or the one that a platform exports."""

import re
from collections.abc import Sequence
from pathlib import Path

from grader.classroom.moodle import as_worksheet
from grader.classroom.students import CANVAS, Student, folded, safe_id
from grader.core.errors import GraderError
from grader.core.sheets import NoHeaderError, Spreadsheet, column_key, read_spreadsheet
from grader.submission.limits import MAX_ID_BYTES

# The first of these that a row fills in is the student's id, and the rest are aliases.
_IDS = (
    *("student id", "sid", "sis user id", "id number", "student number", "student no", "user id"),
    *("username", "sis login id", "login id", "login", "netid"),
)
_EMAILS = ("email", "email address")
_NAMES = ("name", "full name", "student name", "student")
_HEADER_KEYS = frozenset(map(column_key, ("id", "identifier", *_IDS, *_EMAILS)))
_STAFF_ROLES = {"instructor", "ta", "reader", "teacher"}
_TOTALS = {"total", "totals", "average", "mean", "count"}


def read_roster(path: Path) -> list[Student]:
    table = _roster_table(path)
    worksheet = as_worksheet(table)
    students = []
    lines: dict[str, int] = {}
    for line, cells in table.rows:
        student = worksheet.student(cells) if worksheet else student_in(table, cells)
        if student is None:
            continue
        if not student.id:
            raise table.fault(line, "this row has no id. Fill it in, or delete the row.")
        if student.id != safe_id(student.id):
            raise table.fault(
                line,
                f"the id {student.id!r} cannot name a folder on every system. Use up to "
                f"{MAX_ID_BYTES} letters, digits, - and _, as in {safe_id(student.id)!r}.",
            )
        if (first := lines.setdefault(folded(student.id), line)) != line:
            raise table.fault(
                line,
                f"the id {student.id!r} is already used on line {first}. "
                "Give each student an id that differs by more than upper and lower case.",
            )
        students.append(student)
    if not students:
        raise GraderError(f"{path} lists no students. Add a row for each below the header.")
    return students


def _roster_table(path: Path) -> Spreadsheet:
    wanted = "a header with a column called id"
    try:
        return read_spreadsheet(path, lambda keys: not _HEADER_KEYS.isdisjoint(keys), wanted)
    except NoHeaderError:
        # A translated worksheet may have no header that we know.
        if as_worksheet(table := read_spreadsheet(path, None, wanted)):
            return table
        raise


def is_canvas(table: Spreadsheet) -> bool:
    keys = set(map(column_key, table.header))
    has_name = "student" in keys or {"lastname", "firstname"} <= keys
    return (
        has_name and {"id", "section"} <= keys and not keys.isdisjoint({"sisloginid", "sisuserid"})
    )


def student_in(table: Spreadsheet, cells: Sequence[str]) -> Student | None:
    """None for a row of staff, of totals, or of Canvas's points or test student."""
    plain_id, *ids = (_whole(table.cell(cells, column)) for column in ("id", *_IDS))
    email = table.cell(cells, *_EMAILS)
    given, family = table.cell(cells, "first name"), table.cell(cells, "last name", "surname")
    name = table.cell(cells, *_NAMES) or f"{given} {family}".strip()
    number = ""
    if is_canvas(table):
        if not plain_id or name in ("Student, Test", "Test Student"):
            return None
        number = CANVAS + plain_id
    elif table.cell(cells, "role").lower() in _STAFF_ROLES or (
        plain_id.lower() in _TOTALS and not re.search(r"[^\W\d]", name + email)
    ):
        return None
    else:
        ids = [plain_id, *ids, table.cell(cells, "identifier")]
    ids = list(dict.fromkeys(filter(None, ids)))
    aliases = tuple(filter(None, [*ids[1:], number]))
    student_id = ids[0] if ids else email or (plain_id if number else "")
    return Student(
        student_id, name, email, aliases, table.cell(cells, "group", "group name", "team")
    )


def _whole(text: str) -> str:
    """A program that takes a column of ids for numbers saves 101 as 101.0."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", text)
