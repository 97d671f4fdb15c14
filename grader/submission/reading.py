"""One student's files: each is read as code or answers, is plainly irrelevant, or is reported."""

import contextlib
import io
import posixpath
import tokenize
from collections.abc import Sequence
from pathlib import Path

from grader.core.errors import SubmissionError
from grader.core.text import as_text, printable_name
from grader.submission import limits
from grader.submission.answers import choose_answers, read_answers
from grader.submission.choosing import choose_code, preference
from grader.submission.listing import File, FileListing
from grader.submission.model import Answers, Submission, Wanted
from grader.submission.names import Kind
from grader.submission.notebooks import read_notebook
from grader.submission.source import Source
from grader.submission.tree import Node, on_disk
from grader.submission.unread import Unread, as_unread, is_plainly_irrelevant

_COURSE_FILE = "exercises/course.yaml"
_KIT_FOLDERS = (
    "solutions",
    "grader",
    "templates",
    "tests",
    "benchmarks",
    "docs",
    "examples",
    "web",
)
_PLAIN_TEXT = ("", ".txt", ".text")
_MOST_NAMED = 5


def read_submission(origin: Path | Sequence[Node], wanted: Wanted) -> Submission:
    """Reads a folder, an archive or a single file; or several, which make one submission."""
    try:
        with FileListing() as listing:
            listing.add([on_disk(origin)] if isinstance(origin, Path) else origin)
            reader = _Reader(listing, wanted)
            for file in _in_reading_order(listing):
                reader.read(file)
    except OSError as error:
        raise SubmissionError(
            f"{printable_name(str(error.filename))} cannot be read: {error.strerror}. "
            "Check the path and its permissions."
        ) from None
    submission = choose_code(reader.sources, wanted)
    submission.notes += reader.notes
    choose_answers(reader.answers, submission)
    submission.unread = listing.unread
    opaque = [each.why for each in listing.unread if each.text is None]
    if not submission.homes and not submission.answers.path:
        raise SubmissionError(opaque[0] if opaque else _nothing_to_mark(listing.files))
    submission.file_notes += opaque[:_MOST_NAMED]
    if more := opaque[_MOST_NAMED:]:
        submission.file_notes.append(f"{len(more)} more files were not read.")
    return submission


def read_answers_alone(nodes: Sequence[Node], wanted: Wanted) -> Answers:
    """Those of the answers files, at a fraction of the cost. Empty if they cannot be read."""
    submission = Submission()
    with contextlib.suppress(OSError, SubmissionError), FileListing() as listing:
        listing.add(nodes)
        reader = _Reader(listing, wanted)
        for file in _in_reading_order(listing):
            if file.name.kind is Kind.ANSWERS:
                reader.read(file)
        choose_answers(reader.answers, submission)
    return submission.answers


def _in_reading_order(listing: FileListing) -> list[File]:
    return sorted(_without_the_kit(listing.files), key=lambda f: preference(f.path, f.name))


def _without_the_kit(files: list[File]) -> list[File]:
    """In a copy of a whole course, the solutions and the kit's own files are nobody's work."""
    roots = [
        file.path.removesuffix(_COURSE_FILE) for file in files if file.path.endswith(_COURSE_FILE)
    ]
    kit = tuple(f"{root}{folder}/" for root in roots for folder in _KIT_FOLDERS)
    public = tuple(f"{root}exercises/" for root in roots)
    return [
        file
        for file in files
        if not file.path.startswith(kit)
        and not (file.path.startswith(public) and file.path.endswith((".yaml", ".html", ".csv")))
    ]


class _Reader:
    def __init__(self, listing: FileListing, wanted: Wanted) -> None:
        self.listing, self.wanted = listing, wanted
        self.functions = [name for functions in wanted.values() for name in functions]
        self.sources: list[Source] = []
        self.answers: list[tuple[Answers, list[str]]] = []
        self.notes: list[str] = []
        self._code_size = 0

    def read(self, file: File) -> None:
        kind = file.name.kind
        try:
            if kind is Kind.PYTHON:
                self._python(file, self.listing.read(file, limits.MAX_SOURCE_BYTES))
            elif kind is Kind.NOTEBOOK:
                self._notebook(file, self.listing.read(file, limits.MAX_NOTEBOOK_BYTES))
            elif kind is Kind.ANSWERS and "answer" in file.name.stem.lower():
                limits.check_count(len(self.answers) + 1, limits.MAX_ANSWERS_FILES, "answers files")
                data = self.listing.read(file, limits.MAX_ANSWERS_BYTES)
                self.answers.append(read_answers(data, file.path, self.wanted))
            elif not is_plainly_irrelevant(file.path):
                self._other(file)
        except SubmissionError as error:
            holds = {
                "holds_code": kind is not Kind.ANSWERS,
                "holds_answers": kind is not Kind.PYTHON,
            }
            self.listing.unread.append(Unread.because(file.path, error, **holds))
        limits.check_size("The submission's code", self._code_size, limits.MAX_CODE_BYTES)
        self.listing.check_totals()

    def _add(self, source: Source) -> None:
        self.sources.append(source)
        self._code_size += sum(len(piece.text.strip()) for piece in source.pieces)

    def _python(self, file: File, data: bytes) -> None:
        if data.lstrip().startswith(b"{") and b'"cell_type"' in data:  # a notebook, renamed
            self._notebook(file, data)
            return
        try:
            text: str | None = data.decode(tokenize.detect_encoding(io.BytesIO(data).readline)[0])
        except (SyntaxError, UnicodeError, LookupError):
            text = None
        if text is None or "\0" in text:  # Python itself could not read it
            if (text := as_text(data)) is None:
                raise SubmissionError(f"{file.path} is not text. Save it again from an editor.")
            saved_as = "UTF-16" if b"\0" in data else "a Windows code page, such as Windows-1252"
            self.notes.append(
                f"{file.path} is saved as {saved_as}, which Python cannot run. It was marked all "
                "the same. In your editor choose Save As, with the encoding UTF-8."
            )
        self._add(Source.of(file.path, text))

    def _notebook(self, file: File, data: bytes) -> None:
        notebook = read_notebook(data, file.path)
        self._add(Source(file.path, tuple(notebook.pieces)))
        for name, pieces in notebook.files.items():
            self._add(Source(posixpath.join(posixpath.dirname(file.path), name), tuple(pieces)))
        why = (
            f"{file.path} has work in a text cell, and only code cells are marked. Change the "
            "cell's type to Code, and put answers in answers.yaml."
        )
        self.listing.unread.append(Unread(file.path, why, notebook.prose))

    def _other(self, file: File) -> None:
        """Whatever its name, a notebook, code or answers in plain text can still be read."""
        is_small = file.size <= limits.MAX_NOTEBOOK_BYTES and self.listing.has_room_for(file)
        data = self.listing.read(file, limits.MAX_NOTEBOOK_BYTES) if is_small else None
        text = as_text(data) if data else None
        unread = as_unread(file.path, data, text)
        is_plain = posixpath.splitext(file.path)[1].lower() in _PLAIN_TEXT
        if data and text and unread:
            if text.lstrip().startswith("{") and '"cell_type"' in text:
                return self._notebook(file, data)
            if (
                is_plain
                and file.size <= limits.MAX_SOURCE_BYTES
                and any(map(unread.may_define, self.functions))
            ):
                self._add(Source.of(file.path, text))
            elif (is_plain or file.name.kind is Kind.ANSWERS) and self._holds_answers(file, data):
                return None
        if unread:
            self.listing.unread.append(unread)
        return None

    def _holds_answers(self, file: File, data: bytes) -> bool:
        if file.size > limits.MAX_ANSWERS_BYTES or len(self.answers) >= limits.MAX_ANSWERS_FILES:
            return False
        try:
            answers, notes = read_answers(data, file.path, self.wanted)
        except SubmissionError:
            return False
        if holds := bool(answers.given.keys() & self.wanted.keys()):
            self.answers.append((answers, notes))
        return holds


def _nothing_to_mark(files: Sequence[File]) -> str:
    held = ", ".join(file.path for file in files[:5]) + (" and more" if len(files) > 5 else "")
    return (
        f"There is nothing to mark in {held or 'this submission: it holds no files'}. "
        "Hand in answers.yaml, and .py files or a notebook that define the functions asked for."
    )
