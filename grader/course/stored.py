"""Reads the JSON files that the kit itself wrote."""

from pathlib import Path
from typing import TypeVar

import msgspec

from grader.core.errors import CourseError

T = TypeVar("T")

FORMAT = 2


class _Versioned(msgspec.Struct):
    format: int = FORMAT


def read_stored(path: Path, schema: type[T], fix: str) -> T:
    try:
        data = path.read_bytes()
        if msgspec.json.decode(data, type=_Versioned).format > FORMAT:
            raise CourseError(f"{path} was written by a newer grader. Upgrade this one.")
        return msgspec.json.decode(data, type=schema)
    except OSError as error:
        raise CourseError(f"{path}: {error.strerror}. {fix}") from None
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise CourseError(f"{path} is damaged ({error}). {fix}") from None
