"""A handout's `practice.json`: a course with everything private left out."""

from pathlib import Path
from typing import Any

import msgspec

from grader.core import codec
from grader.core.paths import HANDOUT_FILE
from grader.core.practice import Practice
from grader.core.values import AnyOf, Between, DictWith, Raises
from grader.course.asked import Paper
from grader.course.model import Exercise, FileName, Outline
from grader.course.stored import FORMAT, read_stored


class Handout(Outline, kw_only=True):
    format: int = FORMAT
    student: str
    paper: Paper  # with no keys
    stubs: dict[str, str]
    # The copies beside the stubs may be edited.
    files: dict[FileName, bytes] = msgspec.field(default_factory=dict)
    lesson: list[Exercise] = msgspec.field(default_factory=list)  # with their foundations
    illustrations: dict[str, str] = msgspec.field(default_factory=dict)  # HTML, by exercise
    set_id: str = ""
    withdrawn: list[str] = msgspec.field(default_factory=list)  # questions
    practice: msgspec.Raw  # the same in every handout, and not needed for a hint

    @property
    def data_files(self) -> dict[str, bytes]:
        return self.files

    def read_practice(self) -> dict[str, Practice]:
        stored = msgspec.json.decode(self.practice, type=dict[str, Practice])
        decode = _from_format_1 if self.format == 1 else codec.decode
        return {name: practice.decoded(decode) for name, practice in stored.items()}


class Site(msgspec.Struct):
    """What a site has beside its handout, since a browser cannot work it out."""

    modules: list[str]  # that the course's packages bring
    typeset: dict[str, str]  # HTML, by its Markdown or LaTeX


def _from_format_1(data: Any) -> Any:
    """Its tags had no $, and it kept only a description of what was not plain data."""
    match data:
        case list():
            return list(map(_from_format_1, data))
        case {"any_of": options}:
            return AnyOf(*_from_format_1(options))
        case {"between": bounds}:
            return Between(*bounds)
        case {"dict_with": parts}:
            return DictWith(*_from_format_1(parts))
        case {"raises": parts}:
            return Raises(*parts)
        case {"dict": list(pairs)}:
            return {_as_key(_from_format_1(key)): _from_format_1(item) for key, item in pairs}
        case {"opaque": "nan" | "inf" | "-inf" as text}:
            return float(text)
        case {"opaque": _} | {"anything": _}:
            return ...
    return data


def _as_key(value: Any) -> Any:
    return tuple(map(_as_key, value)) if isinstance(value, list) else value


def read_handout(folder: Path) -> Handout:
    return read_stored(folder / HANDOUT_FILE, Handout, "Copy it again from your handout.")
