"""Data tables in questions: `{"rows": [...], "features": [...], "target": name}`."""

import unicodedata
from pathlib import Path
from typing import Any

from grader.core.errors import GraderError
from grader.core.sheets import WORKBOOKS, read_records

MAX_ROWS = 200
MAX_COLUMNS = 20
_TOO_MANY_VALUES = 6  # in a shorter table, a real feature may differ on every row


def read_data_table(path: Path) -> dict[str, Any]:
    """The last column is the target. A column that only names the rows is no feature."""
    sheet = read_records(path)
    rows = [
        {_composed(name): _composed(cell) for name, cell in cells.items()}
        for _, cells in sheet.records
    ]
    *features, target = map(_composed, sheet.header)
    candidates = features if len(rows) >= _TOO_MANY_VALUES else features[:1]
    ids = [name for name in candidates if len({row[name] for row in rows}) == len(rows)]
    features = [name for name in features if name not in ids]
    if not 2 <= len(rows) <= MAX_ROWS or not 2 <= len(features) <= MAX_COLUMNS:
        raise GraderError(
            f"{path} has {len(rows)} rows and {len(features)} features. A question's table needs 2 "
            f"to {MAX_ROWS} rows, and 2 to {MAX_COLUMNS} feature columns before the target."
        )
    classes = {row[target] for row in rows}
    if "" in classes or len(classes) > max(2, 0.8 * len(rows)):
        raise GraderError(
            f"{path}: the last column, '{target}', is taken as the target, and it is not a class "
            "for each row: its cells are empty, or nearly all differ. Put the target last."
        )
    spellings: dict[tuple[str, str], str] = {}
    for (line, _), row in zip(sheet.records, rows, strict=True):
        for column, cell in row.items():
            if not cell:
                raise GraderError(f"{path}, line {line}: '{column}' is empty. Fill it in.")
            if (first := spellings.setdefault((column, cell.casefold()), cell)) != cell:
                raise GraderError(
                    f"{path}, line {line}: '{column}' has both '{first}' and '{cell}'. "
                    "Spell them alike."
                )
    return {"rows": rows, "features": features, "target": target}


def _composed(text: str) -> str:
    """An é may be saved as one character or as two."""
    return unicodedata.normalize("NFC", text.strip())


def names_a_table(value: Any) -> bool:
    return isinstance(value, str) and value.endswith((".csv", *WORKBOOKS))


def is_table(value: Any) -> bool:
    return isinstance(value, dict) and {"rows", "features", "target"} <= value.keys()
