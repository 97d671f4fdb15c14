"""Marks and comments set by hand, which outlast a regrade."""

from pathlib import Path

from msgspec import Struct

from grader.classroom.students import folded
from grader.core.sheets import Table, read_table_with
from grader.submission.numbers import read_number

_COLUMNS = ("student", "exercise", "score", "comment")


class Override(Struct, frozen=True):
    student: str
    exercise: str  # empty for the total
    score: float | None  # None for a comment alone
    comment: str
    line: int


def read_overrides(path: Path) -> list[Override]:
    table = read_table_with(path, _COLUMNS)
    overrides: dict[tuple[str, str], Override] = {}
    for line, cells in table.rows:
        student, exercise, score, comment = (table.cell(cells, column) for column in _COLUMNS)
        if not student:
            raise table.fault(line, "this row names no student. Fill in the id, or delete the row.")
        if table.delimiter == "," and score.isdigit() and comment.isdigit():
            raise table.fault(
                line,
                f"{score},{comment} could be one score, or a score and a comment. "
                f"Write {score}.{comment}, or put words in the comment.",
            )
        override = Override(student, exercise, _score(table, line, score), comment, line)
        first = overrides.setdefault((folded(student), folded(exercise)), override)
        if first is not override:
            raise table.fault(
                line,
                f"{exercise or 'the total'} for {student} is already set on line {first.line}. "
                "Keep one of the two rows.",
            )
    return list(overrides.values())


def _score(table: Table, line: int, text: str) -> float | None:
    if not text:
        return None
    number = read_number(text)
    if number is None or number.decimals is None or number.percent or number.unit:
        raise table.fault(line, f"the score {text!r} is not a number. Give points, such as 7.5.")
    if number.value < 0:
        raise table.fault(line, f"the score {text} is negative. Give the new mark, not a change.")
    return number.value
