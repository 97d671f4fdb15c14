"""Marks a class, and writes every student's report and the class's."""

from collections.abc import Callable, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

from grader.classroom.decisions import BLANK_OVERRIDES, OVERRIDES_FILE
from grader.classroom.enrolment import class_list, confirm_the_set
from grader.classroom.entries import find_class
from grader.classroom.lms_sheets import LmsSheet, read_lms_sheet
from grader.core.errors import GraderError
from grader.core.files import keep_copy, require_free, write, write_new
from grader.core.result import Result
from grader.course.assignment import find_assignment
from grader.runner.launcher import Launcher
from grader.runner.protocol import UNCONFINED

if TYPE_CHECKING:
    from grader.classroom.report import ClassReport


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
    with Launcher(course.environment, private) as launcher:
        # On another core, while the rest is imported.
        launcher.expect(course.packages)
        sheet = read_lms_sheet(request.sheet, request.column) if request.sheet else None
        roster = class_list(assignment, [path for path in (request.roster, request.sheet) if path])
        entries = find_class(request.submissions, roster, request.due)
        confirm_the_set(entries, assignment)

        from grader.classroom.marking import mark_class

        if launcher.runner().isolation == UNCONFINED and not request.unconfined:
            from grader.classroom.container import refusal

            raise GraderError(
                refusal(launcher.why_unconfined, [request.submissions, out, course.root])
            )
        overrides = request.overrides or out / OVERRIDES_FILE
        report = mark_class(
            entries, assignment, launcher, out, overrides, request.reveal, request.jobs, advance
        )
    _write_class_files(report, request, sheet)
    return report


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
