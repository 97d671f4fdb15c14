"""Marks a class, and writes every student's report and the class's."""

from collections import Counter
from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct, structs

from grader.errors import GraderError, SubmissionError
from grader.files import keep_copy, require_free, write, write_new
from grader.result import Result
from grader.sandbox.launcher import UNCONFINED, Launcher
from grader.submission.classes import Entry, find_class
from grader.submission.lms_sheets import LmsSheet, read_lms_sheet
from grader.submission.reading import read_submission
from grader.submission.roster import Student, read_roster
from grader.workflows.assignment import Assignment, find_assignment
from grader.workflows.overrides import BLANK_OVERRIDES, OVERRIDES_FILE

if TYPE_CHECKING:
    from grader.reports.classes import ClassReport

_POLLED = 11  # submissions asked which set they answer


class Request(Struct, kw_only=True):
    submissions: Path
    out: Path
    course: Path | None = None
    problem_set: Path | None = None
    only: Sequence[str] = ()
    roster: Path | None = None
    sheet: Path | None = None
    column: str | None = None
    overrides: Path | None = None
    due: datetime | None = None
    junit: Path | None = None
    markdown: Path | None = None
    reveal: bool = False
    unconfined: bool = False
    jobs: int | None = None


def grade(request: Request, advance: Callable[[int, int], None]) -> "ClassReport":
    assignment = find_assignment(request.course, request.problem_set, request.only)
    course, out = assignment.course, request.out
    require_free(out, "marks")
    if out.resolve().is_relative_to(request.submissions.resolve()):
        raise GraderError(
            f"{out} is inside {request.submissions}, and would be taken for a student. "
            "Choose another --out."
        )
    private = [assignment.private, request.submissions, out]
    with Launcher(course.packages, private, course.limits) as launcher:
        launcher.expect(
            [name.encode() for name in course.packages]
        )  # on another core, while the rest is imported
        sheet = read_lms_sheet(request.sheet, request.column) if request.sheet else None
        entries = find_class(request.submissions, _roster(request, assignment), request.due)
        _confirm_the_set(entries, assignment)

        from grader.workflows.class_marking import mark_class

        if launcher.isolation == UNCONFINED and not request.unconfined:
            from grader.workflows.container import refusal

            raise GraderError(
                refusal(launcher.why_unconfined, [request.submissions, out, course.root])
            )
        overrides = request.overrides or out / OVERRIDES_FILE
        report = mark_class(
            entries, assignment, launcher, out, overrides, request.reveal, request.jobs, advance
        )
    _write_class_files(report, request, sheet)
    return report


def _roster(request: Request, assignment: Assignment) -> list[Student] | None:
    """A set's students keep their ids, and gain what the roster or the LMS sheet calls them."""
    listed = [
        student for path in (request.roster, request.sheet) if path for student in read_roster(path)
    ]
    students = assignment.students or (
        read_roster(path) if (path := request.roster or request.sheet) else []
    )
    if not students:
        return None
    by_name: dict[str, list[Student]] = {}
    for other in listed:
        for name in _names(other):
            by_name.setdefault(name, []).append(other)
    merged = []
    for student in students:
        same = [other for name in _names(student) for other in by_name.get(name, [])]
        aliases = dict.fromkeys(
            [*student.aliases, *(name for other in same for name in (other.id, *other.aliases))]
        )
        merged.append(structs.replace(student, aliases=tuple(aliases)))
    return merged


def _names(student: Student) -> set[str]:
    return {name.casefold() for name in (student.id, student.email) if name}


def _confirm_the_set(entries: Sequence[Entry], assignment: Assignment) -> None:
    """Stop if the class, and not just one student, answers a set other than this one."""
    votes: Counter[str | None] = Counter()
    for entry in entries:
        if entry.origin and votes.total() < _POLLED:
            try:
                answers = read_submission(entry.origin, assignment.course.functions).answers
            except SubmissionError:
                continue
            votes.update([answers.set_id] if answers.path else [])
    expected = assignment.manifest.set_id if assignment.manifest else None
    agree = votes.pop(expected, 0)
    handed_in = sum(entry.origin is not None for entry in entries)
    for named, count in votes.most_common(1):
        if count > agree and (count > 1 or handed_in == 1) and (named or not agree):
            theirs = f"problem set {named[:40]}" if named else "no problem set"
            ours = f"--set is {expected}" if expected else "no --set was given"
            raise GraderError(
                f"These submissions answer {theirs}, and {ours}, so nothing was marked. "
                "Give --set the folder that their handouts came from, if they had any."
            )


def _write_class_files(report: "ClassReport", request: Request, sheet: LmsSheet | None) -> None:
    from grader.reports import ci
    from grader.reports.rendering import render

    out = request.out
    gradebook = report.gradebook()
    # Regrading part of a class must not cost the rest their marks.
    if copy := keep_copy(out / "gradebook.csv", gradebook, "earlier/gradebook-{}.csv"):
        report.notes.append(f"The gradebook has changed. The one before is kept as {copy}.")
    write(out / "gradebook.csv", gradebook)
    write_new(out, {OVERRIDES_FILE: BLANK_OVERRIDES})
    if sheet:
        marks = [
            (row.student, row.score or 0, row.max_score) for row in report.marked if row.max_score
        ]
        filled, absent = sheet.filled(marks)
        write(out / "upload.csv", filled)
        report.notes.append(f"{out / 'upload.csv'} is ready to upload.")
        if absent:
            report.notes.append(
                f"It has no row for: {', '.join(student.id for student in absent)}."
            )
    write(out / "index.html", render("pages/class.html", report=report))
    if request.markdown:
        write(request.markdown, render("ci/class.md", report=report))
    if request.junit:
        files = (
            out / "students" / row.student.id / "result.json"
            for row in report.rows
            if row.has_report
        )
        write(
            request.junit,
            ci.junit(msgspec.json.decode(file.read_bytes(), type=Result) for file in files),
        )
