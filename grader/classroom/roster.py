"""The class list: a plain CSV, or the one that a platform exports."""

import re
from collections.abc import Sequence
from pathlib import Path

from grader.classroom.students import CANVAS, MOODLE, Student, folded, safe_id
from grader.core.errors import GraderError
from grader.core.sheets import Table, column_key, read_table
from grader.submission.limits import MAX_ID_BYTES

__all__ = ["Student", "read_roster"]

# The first of these that a row fills in is the student's id, and the rest are aliases.
_IDS = (
    *("student id", "sid", "sis user id", "id number", "student number", "student no", "user id"),
    *("username", "sis login id", "login id", "login", "netid"),
)
_EMAILS = ("email", "email address")
_NAMES = ("name", "full name", "student name", "student")
_HEADER_KEYS = frozenset(map(column_key, ("id", "identifier", *_IDS, *_EMAILS)))
_STAFF_ROLES = {"instructor", "ta", "reader", "teacher"}
_PARTICIPANT = re.compile(r"[^\W\d][^\d]{3,}?(\d+)")  # "Participant 5521", in any language


def read_roster(path: Path) -> list[Student]:
    table = read_table(
        path, lambda keys: not _HEADER_KEYS.isdisjoint(keys), "a header with a column called id"
    )
    students = []
    lines: dict[str, int] = {}
    for line, cells in table.rows:
        student = student_in(table, cells)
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


def is_canvas(table: Table) -> bool:
    """Canvas starts with the name, follows it with ID, and ends the identity with Section."""
    keys = list(map(column_key, table.header))
    starts = keys[:2] == ["student", "id"] or keys[:3] == ["lastname", "firstname", "id"]
    return starts and "section" in keys and "sisloginid" in keys


def participant(identifier: str) -> str:
    """The alias for a Moodle worksheet's identifier; empty if it is not one."""
    match = _PARTICIPANT.fullmatch(identifier)
    return MOODLE + match[1] if match else ""


def student_in(table: Table, cells: Sequence[str]) -> Student | None:
    """None for a row that is not a student's: staff, or Canvas's points and test student."""
    plain_id = table.cell(cells, "id")
    email = table.cell(cells, *_EMAILS)
    given, family = table.cell(cells, "first name"), table.cell(cells, "last name", "surname")
    name = table.cell(cells, *_NAMES) or f"{given} {family}".strip()
    ids = [table.cell(cells, column) for column in _IDS]
    if is_canvas(table):
        if not plain_id or name in ("Student, Test", "Test Student"):
            return None
        number = CANVAS + plain_id
    elif table.cell(cells, "role").lower() in _STAFF_ROLES:
        return None
    else:
        identifier = table.cell(cells, "identifier")
        number = participant(identifier) if table.column("grade") is not None else ""
        ids = [plain_id, *ids, "" if number else identifier]
    ids = list(dict.fromkeys(filter(None, ids)))
    late = bool(number and re.search(r"\blate\b", table.cell(cells, "status")))
    student_id = ids[0] if ids else email or number.partition(":")[2]
    return Student(student_id, name, email, tuple(filter(None, [*ids[1:], number])), late)
