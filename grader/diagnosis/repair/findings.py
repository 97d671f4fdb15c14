"""A version that passed, as lines of the student's own file."""

import difflib
from collections.abc import Sequence
from typing import NamedTuple

from grader.diagnosis.repair.versions import Change, Suspect, Version


class Finding(NamedTuple):
    suspect: Suspect
    line: int  # in its piece
    part: tuple[int, int] | None  # of that line, once stripped
    question: str


def findings(changes: Sequence[Change], suspects: Sequence[Suspect]) -> list[Finding]:
    """In the order of the file."""
    found = dict.fromkeys(_finding(change, suspects[change.suspect]) for change in changes)
    return sorted(found, key=lambda each: (each.suspect.piece, each.line))


def _finding(change: Change, suspect: Suspect) -> Finding:
    start, end = change.edit.blamed
    edited, original = (
        [line.strip() for line in text.split("\n")]
        for text in (change.before, suspect.patch.source)
    )
    at = change.before.count("\n", 0, start)
    line = _original_line(at, edited, original)
    column = len(change.before[change.before.rfind("\n", 0, start) + 1 : start].lstrip())
    part = column, min(column + end - start, len(edited[at]))
    is_intact = original[line] == edited[at]
    return Finding(
        suspect, suspect.first_line + line, part if is_intact else None, change.edit.question
    )


def _original_line(at: int, edited: list[str], original: list[str]) -> int:
    """Earlier edits may have changed, moved or added lines."""
    if original.count(edited[at]) == 1:
        return original.index(edited[at])
    blocks = difflib.SequenceMatcher(None, edited, original, autojunk=False).get_opcodes()
    _, start, _, first, last = next(block for block in blocks if block[1] <= at < block[2])
    return max(0, min(first + at - start, last - 1))


def changed_lines(before: Version, after: Version) -> list[str]:
    """Each starts with - or +, or with a space if it is only there to show where."""
    return [
        f"{line[0]} {line[1:]}"
        for old, new in zip(before.sources, after.sources, strict=True)
        for line in difflib.unified_diff(old.split("\n"), new.split("\n"), n=1)
        if line.strip() and not line.startswith(("@@", "--- \n", "+++ \n"))
    ]
