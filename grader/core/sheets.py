"""CSV files and workbooks as spreadsheets and platforms save them. Every cell stays text."""

import contextlib
import csv
import io
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import python_calamine
from msgspec import Struct

from grader.core.errors import GraderError
from grader.core.text import as_text

Row = tuple[int, list[str]]  # the line it starts on, and its cells

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
MAX_SHEET_MB = 50
_DELIMITERS = "\t;,|"
_SAMPLE_LINES = 30


class NoHeaderError(GraderError):
    pass


class Sheet(Struct, frozen=True):
    header: list[str]
    records: list[tuple[int, dict[str, str]]]  # line number, and cells by column name


class Spreadsheet(Struct, frozen=True, dict=True):
    """A header and the rows below it, with cells exactly as typed."""

    path: Path
    delimiter: str  # empty for a workbook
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
            f"a cell that contains {self.delimiter or 'the separator'!r}.",
        )


@lru_cache(maxsize=1024)
def column_key(name: str) -> str:
    """What `Student ID`, `student_id` and `StudentID` have in common."""
    return re.sub(r"[\s_-]+", "", name.casefold())


def cell_at(cells: Sequence[str], column: int | None) -> str:
    """Blank for a column that the sheet lacks, or that the row stops short of."""
    return cells[column].strip() if column is not None and column < len(cells) else ""


def names_as_saved(path: Path) -> list[Path]:
    """Staff may save a CSV file of ours as a workbook."""
    return [path.with_suffix(suffix) for suffix in (".csv", *WORKBOOKS)]


def read_records(path: Path) -> Sheet:
    """A rectangular table, whose header is the first full row."""
    table = read_spreadsheet(path, None, "a header")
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


def read_spreadsheet_with(path: Path, required: Sequence[str]) -> Spreadsheet:
    keys = set(map(column_key, required))
    return read_spreadsheet(path, keys.issubset, f"a header with the columns {', '.join(required)}")


def read_spreadsheet(
    path: Path, is_header: Callable[[set[str]], bool] | None, wanted: str
) -> Spreadsheet:
    """`is_header` is given a row's column keys. `wanted` describes that row, for the error."""
    data = _read_bytes(path)
    is_workbook = path.suffix.lower() in WORKBOOKS or data.startswith(b"PK\3\4")
    for delimiter, rows in _workbook(path, data) if is_workbook else [_csv(path, data)]:
        if (start := _find_header(rows, is_header)) is None:
            continue
        line, header = rows[start]
        table = Spreadsheet(path, delimiter, line, header[: _width(header)], rows[start + 1 :])
        for line, cells in table.rows:
            if _width(cells) > len(table.header):
                raise table.ragged(line, cells)
        return table
    raise NoHeaderError(f"{path}: no row could be recognised. The file needs {wanted}.")


def _read_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            data = stream.read((MAX_SHEET_MB << 20) + 1)
    except OSError as error:
        raise GraderError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    _check_size(path, len(data))
    return data


def _check_size(path: Path, size: int) -> None:
    if size > MAX_SHEET_MB << 20:
        raise GraderError(f"{path} passes the limit of {MAX_SHEET_MB} MB. Shorten it.")


def _workbook(path: Path, data: bytes) -> list[tuple[str, list[Row]]]:
    """The rows of each of its sheets. It has no delimiter."""
    try:
        if zipfile.is_zipfile(io.BytesIO(data)):
            members = zipfile.ZipFile(io.BytesIO(data)).infolist()
            _check_size(path, sum(member.file_size for member in members))
        book = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [
            book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in book.sheet_names
        ]
    except (python_calamine.CalamineError, zipfile.BadZipFile):
        raise GraderError(
            f"{path} is damaged, or locked with a password. Open it, and save it again."
        ) from None
    return [
        ("", _filled(enumerate(([*map(_as_typed, row)] for row in rows), 1))) for rows in sheets
    ]


def _as_typed(cell: object) -> str:
    """A workbook keeps the id 101 as 101.0."""
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)


def _csv(path: Path, data: bytes) -> tuple[str, list[Row]]:
    text = as_text(data)
    if text is None or "\0" in text:
        raise GraderError(f"{path} is not a CSV file or a workbook. Save it as one of those.")
    lines = list(io.StringIO(text, newline=""))
    delimiter = _delimiter("".join(line[:2000] for line in lines[:_SAMPLE_LINES]))
    # The last line comes back as a row of its own, unless a quotation is still open.
    typed_by_hand = f'{delimiter} "' in text  # as in: 007, "Roe, Ada"
    reader = csv.reader([*lines, "\0"], delimiter=delimiter, skipinitialspace=typed_by_hand)
    rows: list[Row] = []
    line = 1
    with contextlib.suppress(csv.Error):
        for cells in reader:
            if "\0" in "".join(cells):
                if cells == ["\0"] and line > len(lines):
                    return delimiter, _filled(rows)
                break
            rows.append((line, cells))
            line = reader.line_num + 1
    raise GraderError(f"{path}, line {line}: a quotation mark is not closed. Close or remove it.")


def _delimiter(sample: str) -> str:
    if set(_DELIMITERS).intersection(sample) <= {","}:
        return ","
    from clevercsv import Detector  # a tenth of a second to import

    dialect = Detector().detect(sample, _DELIMITERS)
    return (dialect and dialect.delimiter) or ","


def _filled(rows: Iterable[Row]) -> list[Row]:
    return [
        (line, cells) for line, cells in rows if _width(cells) and not cells[0].startswith("sep=")
    ]


def as_csv(rows: Iterable[Sequence[str]], delimiter: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return text.getvalue()


def _width(cells: Sequence[str]) -> int:
    """Not counting the empty cells that spreadsheets pad a row with."""
    return next((end for end in range(len(cells), 0, -1) if cells[end - 1].strip()), 0)


def _find_header(rows: Sequence[Row], is_header: Callable[[set[str]], bool] | None) -> int | None:
    if is_header:
        fits = (is_header(set(map(column_key, cells))) for _, cells in rows)
    else:
        widths = [_width(cells) for _, cells in rows]
        usual = max(Counter(widths).items(), key=lambda item: item[::-1], default=(0, 0))[0]
        # A header that lacks one name is reported, and not passed over as if it were a title.
        fits = (width >= max(usual - 1, min(usual, 2)) for width in widths)
    return next((at for at, fit in enumerate(fits) if fit), None)
