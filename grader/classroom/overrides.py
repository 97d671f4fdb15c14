"""Reads the sheet of staff's decisions: marks, adjustments, extensions and comments."""

import re
from datetime import datetime
from pathlib import Path

from msgspec import Struct

from grader.classroom.lateness import read_deadline
from grader.core.sheets import Spreadsheet, column_key, read_spreadsheet_with
from grader.course.model import suggestion
from grader.submission.numbers import Number, read_number

OVERRIDES_FILE = "overrides.csv"
_COLUMNS = ("student", "exercise", "score", "comment", "adjust", "due")
BLANK_OVERRIDES = ",".join(_COLUMNS) + "\n"
EVERYONE = "*"


class Override(Struct, frozen=True):
    student: str
    part: str  # an exercise, or `exercise.question`; empty for the total
    score: float | None
    comment: str
    where: str  # its file and line
    adjust: Number | None = None
    due: datetime | None = None


def read_overrides(path: Path) -> list[Override]:
    table = read_spreadsheet_with(path, ["student"])
    for name in table.header:
        advice = suggestion(column_key(name), _COLUMNS)
        if column_key(name) not in _COLUMNS and "?" in advice:
            raise table.fault(table.header_line, f"there is no column '{name}'. {advice}")
    return [_override(table, line, cells) for line, cells in table.rows]


def _override(table: Spreadsheet, line: int, cells: list[str]) -> Override:
    student, part, score, comment, adjust, due = (table.cell(cells, name) for name in _COLUMNS)
    if not student:
        raise table.fault(line, "this row names no student. Fill in the id, or * for everyone.")
    if not (score or comment or adjust or due):
        raise table.fault(line, "this row decides nothing. Give a score, comment, adjust or due.")
    if table.delimiter == "," and score.isdigit() and comment.isdigit():
        raise table.fault(
            line,
            f"{score},{comment} could be one score, or a score and a comment. "
            f"Write {score}.{comment}, or put words in the comment.",
        )
    if due and part:
        raise table.fault(line, "an extension is for the whole hand-in. Leave `exercise` blank.")
    where = f"{table.path}, line {line}"
    return Override(
        student.removeprefix("'"),
        part.lower(),
        read_score(table, line, score),
        comment,
        where,
        _adjustment(table, line, adjust),
        _extension(table, line, due),
    )


def read_score(table: Spreadsheet, line: int, text: str) -> float | None:
    if not text:
        return None
    number = read_number(text)
    if number is None or number.decimals is None or number.percent or number.unit:
        raise table.fault(line, f"the score {text!r} is not a number. Give points, such as 7.5.")
    if number.value < 0:
        raise table.fault(line, f"the score {text} is negative. Give the new mark, not a change.")
    return number.value


def _adjustment(table: Spreadsheet, line: int, text: str) -> Number | None:
    if not text:
        return None
    number = read_number(text.removeprefix("'"))
    if number is None or number.decimals is None or number.unit not in ("", "point", "points"):
        raise table.fault(line, f"adjust is {text!r}. Give points or a share: 2, -3 or -10%.")
    if not table.delimiter and re.fullmatch(r"-?0\.\d+", text):
        raise table.fault(
            line,
            f"a workbook keeps {number.value:.0%} and {text} alike. Type '{number.value:.0%} with "
            f"its apostrophe, or {text} points.",
        )
    return number


def _extension(table: Spreadsheet, line: int, text: str) -> datetime | None:
    try:
        return read_deadline(text) if text else None
    except ValueError:
        raise table.fault(
            line,
            f"due is {text!r}, which is not one clear date. Write 2027-01-31 or 31 Jan 2027 17:00.",
        ) from None
