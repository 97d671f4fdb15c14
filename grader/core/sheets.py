"""CSV files as spreadsheets and platforms save them. Every cell stays text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

from msgspec import Struct

from grader.core.errors import GraderError
from grader.core.text import decode
from grader.submission.limits import MAX_SHEET_BYTES, in_words

Row = tuple[int, list[str]]  # the line it starts on, and its cells

_DELIMITERS = "\t;,"  # in a tie, the one least likely to be part of a cell
_DECLARED_DELIMITER = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*(?=[\r\n])', re.IGNORECASE)


class Sheet(Struct, frozen=True):
    header: list[str]
    records: list[tuple[int, dict[str, str]]]  # line number, and cells by column name


class Table(Struct, frozen=True, dict=True):
    """A header and the rows below it, with cells exactly as typed."""

    path: Path
    delimiter: str
    header_line: int
    header: list[str]
    rows: list[Row]

    @cached_property
    def _keys(self) -> list[str]:
        return [column_key(name) for name in self.header]

    def column(self, name: str) -> int | None:
        key = column_key(name)
        if self._keys.count(key) > 1:
            raise self.repeated(name)
        return self._keys.index(key) if key in self._keys else None

    def cell(self, cells: Sequence[str], *names: str) -> str:
        """The first cell that is not blank among the columns called `names`."""
        return next(filter(None, (cell_at(cells, self.column(name)) for name in names)), "")

    def fault(self, line: int, message: str) -> GraderError:
        return GraderError(f"{self.path}, line {line}: {message}")

    def repeated(self, name: str) -> GraderError:
        return self.fault(self.header_line, f"two columns are called {name!r}. Rename one.")

    def ragged(self, line: int, cells: Sequence[str]) -> GraderError:
        return self.fault(
            line,
            f"this row has {len(cells)} cells, but the header on line {self.header_line} has "
            f"{len(self.header)}. Give one cell for each column, and put quotation marks around "
            f"a cell that contains {self.delimiter!r}.",
        )


@lru_cache(maxsize=1024)
def column_key(name: str) -> str:
    """What `Student ID`, `student_id` and `StudentID` have in common."""
    return re.sub(r"[\s_-]+", "", name.casefold())


def cell_at(cells: Sequence[str], column: int | None) -> str:
    """Blank for a column that the sheet lacks, or that the row stops short of."""
    return cells[column].strip() if column is not None and column < len(cells) else ""


def read_records(path: Path, required: Sequence[str] = ()) -> Sheet:
    """A rectangular table, whose header has the `required` names or is the first full row."""
    table = read_table_with(path, required) if required else read_table(path, None, "a header")
    header = [name.strip() for name in table.header]
    for name, count in Counter(header).items():
        if count > 1:
            raise table.repeated(name)
    records = []
    for line, cells in table.rows:
        if len(cells) < len(header):
            raise table.ragged(line, cells)
        records.append((line, {name: cell_at(cells, at) for at, name in enumerate(header)}))
    return Sheet(header, records)


def read_table_with(path: Path, required: Sequence[str]) -> Table:
    keys = set(map(column_key, required))
    return read_table(path, keys.issubset, f"a header with the columns {', '.join(required)}")


def read_table(path: Path, is_header: Callable[[set[str]], bool] | None, wanted: str) -> Table:
    """`is_header` is given a row's column keys. `wanted` describes that row, for the error."""
    text = _read_text(path)
    delimiters = _DELIMITERS
    if declared := _DECLARED_DELIMITER.match(text):
        text, delimiters = text[declared.end() :], declared[1]
    readings = {delimiter: _split(text, delimiter) for delimiter in delimiters}
    for delimiter in sorted(readings, key=lambda each: _regularity(readings[each][0], each)):
        rows, broken_line = readings[delimiter]
        start = _find_header(rows, is_header)
        if start is None:
            continue
        line, header = rows[start]
        table = Table(path, delimiter, line, header[: _width(header)], rows[start + 1 :])
        if broken_line:
            raise table.fault(broken_line, "a quotation mark is not closed. Close or remove it.")
        for line, cells in table.rows:
            if _width(cells) > len(table.header):
                raise table.ragged(line, cells)
        return table
    raise GraderError(f"{path}: no row could be recognised. The file needs {wanted}.")


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_SHEET_BYTES + 1)
    except OSError as error:
        raise GraderError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    if len(data) > MAX_SHEET_BYTES:
        raise GraderError(f"{path} passes the limit of {in_words(MAX_SHEET_BYTES)}. Shorten it.")
    text = decode(data)
    if text is None or "\0" in text:
        raise GraderError(f"{path} is not a CSV file. In a spreadsheet, save it as CSV UTF-8.")
    return text


def _split(text: str, delimiter: str) -> tuple[list[Row], int | None]:
    """The rows that are not blank, and the line of a quotation that swallows the rest, if any."""
    # The sentinel comes back as a row of its own unless a quotation is still open.
    lines = [*io.StringIO(text, newline=""), "\0"]
    typed_by_hand = f'{delimiter} "' in text  # as in: 007, "Roe, Ada"
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=typed_by_hand)
    rows: list[Row] = []
    line = 1
    try:
        for cells in reader:
            if cells == ["\0"] and line == len(lines):
                return rows, None
            if _width(cells):
                rows.append((line, cells))
            line = reader.line_num + 1
    except csv.Error:
        return rows, line
    return rows, rows[-1][0]


def _width(cells: Sequence[str]) -> int:
    """Not counting the empty cells that spreadsheets pad a row with."""
    return next((end for end in range(len(cells), 0, -1) if cells[end - 1].strip()), 0)


def _regularity(rows: Sequence[Row], delimiter: str) -> tuple[int, int, bool]:
    """Sorts first the delimiter that splits the most rows into the same number of cells."""
    widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
    width, count = max(widths.items(), key=lambda item: item[::-1], default=(0, 0))
    return -count, -width, not count and delimiter != ","


def _find_header(rows: Sequence[Row], is_header: Callable[[set[str]], bool] | None) -> int | None:
    if is_header:
        fits = (is_header(set(map(column_key, cells))) for _, cells in rows)
    else:
        widths = [_width(cells) for _, cells in rows]
        usual = max(Counter(widths).items(), key=lambda item: item[::-1], default=(0, 0))[0]
        # A header that lacks one name is reported, and not passed over as if it were a title.
        fits = (width >= max(usual - 1, min(usual, 2)) for width in widths)
    return next((at for at, fit in enumerate(fits) if fit), None)
