"""Packs each student's feedback as their platform takes it back. Nothing for staff goes in."""

import contextlib
import io
import re
import zipfile
from collections.abc import Callable, Sequence

import msgspec

from grader.classroom.entries import Entry
from grader.classroom.marks_folder import MarksFolder
from grader.classroom.students import MOODLE, safe_id
from grader.core.errors import SubmissionError
from grader.core.text import as_text
from grader.reports.plain import feedback_lines
from grader.submission.limits import MAX_NOTEBOOK_BYTES
from grader.submission.tree import Node

FEEDBACK_FILE = "feedback.zip"
_UNREADABLE = (SubmissionError, ValueError, RecursionError, zipfile.BadZipFile)


def feedback_files(
    entries: Sequence[Entry], folder: MarksFolder
) -> tuple[dict[str, bytes], list[str]]:
    """The zip's contents, and the students that it cannot reach. `entries` all have a report."""
    hand_ins = [entry.hand_in for entry in entries if entry.hand_in]
    if any(each.sender.number(MOODLE) for each in hand_ins):
        found = {entry.student.id: _for_moodle(entry, folder) for entry in entries}
    elif any(each.as_downloaded for each in hand_ins):
        found = {entry.student.id: _for_canvas(entry, folder) for entry in entries}
    else:
        return {}, []
    return dict(filter(None, found.values())), [name for name, file in found.items() if not file]


def _for_moodle(entry: Entry, folder: MarksFolder) -> tuple[str, bytes] | None:
    student = entry.student
    if not (number := student.number(MOODLE)):
        return None
    name = safe_id(student.name or "Participant").replace("_", " ")
    path = f"{name}_{number}_assignsubmission_file_/report.html"
    return path, folder.report_of(student.id).read_bytes()


def _for_canvas(entry: Entry, folder: MarksFolder) -> tuple[str, bytes] | None:
    """Canvas gives the feedback the name of the student's own file, so it must be of that kind."""
    if not entry.hand_in:
        return None
    # A group gets one file, so it holds nothing that was decided for one member.
    results = [folder.result_of(name) for name in entry.group or [entry.student.id]]
    is_shared = all(
        (r.score, r.decisions) == (results[0].score, results[0].decisions) for r in results
    )
    lines = feedback_lines(results[0], with_total=is_shared)
    for suffixes, annotate in _KINDS:
        for node in entry.hand_in.as_downloaded:
            if _suffix(node) in suffixes and node.read and node.size <= MAX_NOTEBOOK_BYTES:
                # Canvas passes over a file whose name ends in a part that starts with "link".
                name = re.sub(r"_(?=link[^_]*$)", "_my-", node.name)
                with contextlib.suppress(*_UNREADABLE):
                    return name, annotate(node.read(), lines)
    return None


def _suffix(node: Node) -> str:
    return node.name.rpartition(".")[2].lower()


def _with_comments(data: bytes, lines: list[str]) -> bytes:
    """Below the work, so that every line that the feedback names stays where it is."""
    if (text := as_text(data)) is None:
        raise ValueError("not text")
    comments = "".join(f"# {line}".rstrip() + "\n" for line in lines)
    return f"{text.rstrip()}\n\n\n{comments}".encode()


def _with_a_cell(data: bytes, lines: list[str]) -> bytes:
    notebook = msgspec.json.decode(as_text(data) or "")
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        raise ValueError("not a notebook of format 4")
    # A raw cell is shown as it is. It goes last, so that the cells keep their numbers.
    cell = {"cell_type": "raw", "metadata": {}, "source": [f"{line}\n" for line in lines]}
    has_ids = isinstance(minor := notebook.get("nbformat_minor"), int) and minor >= 5
    notebook["cells"].append(cell | {"id": "grader-feedback"} if has_ids else cell)
    return msgspec.json.encode(notebook)


def _with_a_file(data: bytes, lines: list[str]) -> bytes:
    buffer = io.BytesIO(data if zipfile.is_zipfile(io.BytesIO(data)) else b"")
    with zipfile.ZipFile(buffer, "a") as archive:
        name = "FEEDBACK.txt"
        while name in archive.namelist():
            name = f"NEW-{name}"
        archive.writestr(zipfile.ZipInfo(name), "\n".join([*lines, ""]), zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


_KINDS: list[tuple[tuple[str, ...], Callable[[bytes, list[str]], bytes]]] = [
    (("py",), _with_comments),
    (("ipynb",), _with_a_cell),
    (("zip",), _with_a_file),
    (("yaml", "yml", "txt", "md"), _with_comments),
]
