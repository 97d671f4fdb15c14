"""What an instructor asks of `grade`."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct


class GradeRequest(Struct, kw_only=True):
    submissions: Path
    out: Path
    course: Path | None = None
    problem_set: Path | None = None
    only: Sequence[str] = ()
    roster: Path | None = None
    sheet: Path | None = None
    column: str | None = None
    junit: Path | None = None
    markdown: Path | None = None
    reveal: bool = False
    unconfined: bool = False
    jobs: int | None = None
    # None leaves these as the marks folder remembers them.
    overrides: Path | None = None
    due: str | None = None
    late_penalty: float | None = None
