"""One student's files, read into the sources to mark and the answers typed."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from grader.core.errors import SubmissionError
from grader.core.files import ANSWERS_FILE
from grader.submission import limits
from grader.submission.answers import read_answers
from grader.submission.choosing import Code, ambiguity, choose_code, preference
from grader.submission.listing import File, Listing
from grader.submission.model import Answers, Cell, Source, Submission
from grader.submission.names import Kind, exercises_named
from grader.submission.origin import Origin
from grader.submission.text import printable

__all__ = ["Origin", "read_submission"]

_OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".gz", ".tgz", ".bz2", ".xz")
_COURSE_FILE = "exercises/course.yaml"
_KIT_FOLDERS = ("solutions", "grader", "templates", "tests", "benchmarks")


def read_submission(origin: Path | Origin, wanted: Mapping[str, Sequence[str]]) -> Submission:
    """Reads a folder, zip or single file. `wanted` maps each exercise id to its function names."""
    if isinstance(origin, Path):
        origin = Origin.of(origin)
    try:
        with Listing() as listing:
            listing.add(origin)
            files = _without_the_kit(listing.files)
            submission = choose_code(_read_code(listing, files, tuple(wanted)), wanted)
            submission.answers, notes = _choose_answers(listing, files, wanted)
    except OSError as error:
        raise SubmissionError(
            f"{printable(str(error.filename))} cannot be read: {error.strerror}. "
            "Check the path and its permissions."
        ) from None
    problems = listing.problems + [
        f"{file.path} cannot be opened: only zips can. Hand in a .zip, or the files themselves."
        for file in files
        if file.path.lower().endswith(_OTHER_ARCHIVES) and not submission.module_of
    ]
    if not submission.module_of and not submission.answers.path:
        raise SubmissionError(problems[0] if problems else _nothing_to_mark(files))
    submission.notes += notes + problems
    return submission


def _without_the_kit(files: list[File]) -> list[File]:
    """In a copy of a whole course, the solutions and the kit's own files are nobody's work."""
    roots = [
        file.path.removesuffix(_COURSE_FILE) for file in files if file.path.endswith(_COURSE_FILE)
    ]
    kit = tuple(f"{root}{folder}/" for root in roots for folder in _KIT_FOLDERS)
    return [file for file in files if not file.path.startswith(kit)]


def _read_code(listing: Listing, files: Sequence[File], exercises: tuple[str, ...]) -> list[Code]:
    found = []
    total = 0
    for file in files:
        if file.name.kind not in (Kind.PYTHON, Kind.NOTEBOOK):
            continue
        try:
            cells = _read_cells(listing, file)
        except SubmissionError as error:
            if file.name.kind is Kind.PYTHON and exercises_named(file.name.stem, exercises):
                raise  # to mark the rest would give this exercise a zero that it may not deserve
            listing.problems.append(str(error))
        else:
            found.append(Code(Source(file.path, cells), file.name, exercises))
            total += sum(len(cell.source) for cell in cells)
        limits.check_size("The submission's code", total, limits.MAX_CODE_BYTES)
        listing.check_totals()
    return found


def _read_cells(listing: Listing, file: File) -> tuple[Cell, ...]:
    if file.name.kind is Kind.PYTHON:
        return (Cell(listing.read(file, limits.MAX_SOURCE_BYTES)),)
    from grader.submission.notebooks import code_cells

    return code_cells(listing.read(file, limits.MAX_NOTEBOOK_BYTES), file.path)


def _choose_answers(
    listing: Listing, files: Sequence[File], exercises: Collection[str]
) -> tuple[Answers, list[str]]:
    """A blank file never wins; else `answers.yaml` itself does."""
    readings = []
    for file in _answers_files(files):
        try:
            data = listing.read(file, limits.MAX_ANSWERS_BYTES)
            readings.append(read_answers(data, file.path, exercises))
        except SubmissionError as error:
            listing.problems.append(str(error))
    if not readings:
        return Answers(), []
    best, notes = min(readings, key=lambda reading: not reading[0].given)
    if rivals := [other.path for other, _ in readings if other.given and other != best]:
        notes.append(ambiguity("answers", best.path, rivals))
    elif not _is_exact(best.path):
        notes.append(f"{best.path} was read as answers.yaml.")
    return best, notes


def _answers_files(files: Sequence[File]) -> list[File]:
    """Best name first. A YAML file handed in on its own counts, whatever it is called."""
    found = [
        file
        for file in files
        if file.name.kind is Kind.ANSWERS
        and ("answer" in file.name.stem.lower() or len(files) == 1)
    ]
    found.sort(key=lambda file: (not _is_exact(file.path), preference(file.path, file.name)))
    return found[: limits.MAX_ANSWERS_FILES]


def _is_exact(path: str) -> bool:
    return path.rpartition("/")[2] == ANSWERS_FILE


def _nothing_to_mark(files: Sequence[File]) -> str:
    paths = [file.path for file in files if file.name.kind is not Kind.ZIP]
    held = ", ".join(paths[:5]) + (" and more" if len(paths) > 5 else "")
    return (
        f"There is nothing to mark in {held or 'this submission: it holds no files'}. "
        "Hand in answers.yaml, and .py files or a notebook that define the functions asked for."
    )
