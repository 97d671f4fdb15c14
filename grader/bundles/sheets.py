"""Every student's questions in one file, with nothing that says whose they are."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import msgspec

from grader.classroom.students import Student, folded
from grader.core.errors import GraderError
from grader.core.paths import SHEETS_FILE
from grader.course.asked import Paper
from grader.course.stored import FORMAT, read_stored

_ROUNDS = 200


class _Sheets(msgspec.Struct, kw_only=True):
    format: int = FORMAT
    owners: dict[str, str]  # the digest of an id, a login or an email -> the sheet's own
    papers: dict[str, msgspec.Raw]


def _digest(handle: str, set_id: str) -> str:
    """Not PBKDF2, which a browser's Python lacks."""
    digest = f"{set_id} {folded(handle)}".encode(errors="replace")
    for _ in range(_ROUNDS):
        digest = hashlib.sha256(digest).digest()
    return digest.hex()[:16]


def sheets_file(papers: Iterable[tuple[Student, bytes]], set_id: str) -> bytes:
    """Each paper is encoded, with no keys. Sorted by digest, so that the order tells nothing."""
    sheets = _Sheets(owners={}, papers={})
    others = []
    for student, paper in papers:
        own = _digest(student.id, set_id)
        sheets.owners[own], sheets.papers[own] = own, msgspec.Raw(paper)
        handles = {student.email, *(each for each in student.aliases if ":" not in each)} - {""}
        others += [(_digest(handle, set_id), own) for handle in handles]
    claims = Counter(digest for digest, _ in set(others))
    sheets.owners = {digest: own for digest, own in others if claims[digest] == 1} | sheets.owners
    return msgspec.json.encode(sheets, order="sorted")


def find_sheet(folder: Path, student: str, set_id: str) -> tuple[str, Paper]:
    sheets = read_stored(folder / SHEETS_FILE, _Sheets, "Unzip the handout again.")
    if not (own := sheets.owners.get(_digest(student, set_id))):
        raise GraderError(
            f"There are no questions for '{student}', so nothing was changed. Check the "
            "id, with any zeros at its start, or give your email. If you joined late, ask your "
            "instructor to add you."
        )
    return own, msgspec.json.decode(sheets.papers[own], type=Paper)
