"""Writes the files that are about a whole class, and removes those that are no longer true."""

from collections.abc import Sequence

from grader.classroom.entries import Entry
from grader.classroom.gradebook import changes, gradebook, summary
from grader.classroom.lms_sheets import LmsSheet, Mark
from grader.classroom.marks_folder import GRADEBOOK_FILE, MarksFolder
from grader.classroom.overrides import BLANK_OVERRIDES, OVERRIDES_FILE
from grader.classroom.report import ClassReport
from grader.classroom.returning import FEEDBACK_FILE, feedback_files
from grader.core.files import keep_copy, write, write_new
from grader.core.sheets import as_csv
from grader.core.text import spreadsheet_text
from grader.core.zips import zipped
from grader.reports import plain
from grader.reports.rendering import render

UPLOAD_FILE = "upload.csv"


def write_class_files(
    report: ClassReport, entries: Sequence[Entry], folder: MarksFolder, sheet: LmsSheet | None
) -> str:
    """Returns the summary for the terminal."""
    out = folder.path
    reported = {row.student.id for row in report.rows if row.has_report}
    folder.remove_reports_but(reported)
    write_new(out, {OVERRIDES_FILE: BLANK_OVERRIDES})
    _write_upload(report, folder, sheet)
    _write_feedback(report, [each for each in entries if each.student.id in reported], folder)
    write(out / "index.html", render("pages/class.html", report=report))

    changed, history = changes(folder.gradebook(), report), []
    data = gradebook(report)
    if copy := keep_copy(out / GRADEBOOK_FILE, data, "earlier/gradebook-{}.csv"):
        history.append(f"The gradebook before this run is kept as {copy}.")
        if changed:
            listed = copy.with_name(copy.name.replace("gradebook", "changes"))
            rows = (
                [spreadsheet_text(name), *marks, change.lstrip("+")]
                for name, *marks, change in changed
            )
            write(listed, as_csv([["student", "before", "after", "change"], *rows]))
            history.append(f"Every change is listed in {listed}.")
    write(out / GRADEBOOK_FILE, data)
    return summary(report, out, changed, history)


def _write_upload(report: ClassReport, folder: MarksFolder, sheet: LmsSheet | None) -> None:
    if not sheet:
        (folder.path / UPLOAD_FILE).unlink(missing_ok=True)
        return
    marks = []
    for row in report.rows:
        has_comment = row.has_report and sheet.comments is not None
        comment = plain.comment(folder.result_of(row.student.id)) if has_comment else ""
        marks.append(Mark(row.student, row.share, comment))
    filled, absent = sheet.filled(
        marks, max((row.max_score or 0 for row in report.rows), default=0)
    )
    write(folder.path / UPLOAD_FILE, filled)
    report.notes.append(f"{UPLOAD_FILE} has the marks, ready to upload.")
    if absent:
        report.notes.append(f"It has no row for: {', '.join(student.id for student in absent)}.")


def _write_feedback(report: ClassReport, entries: Sequence[Entry], folder: MarksFolder) -> None:
    files, unreached = feedback_files(entries, folder)
    if files:
        write(folder.path / FEEDBACK_FILE, zipped(files))
        report.notes.append(f"{FEEDBACK_FILE} has each student's feedback, ready to upload.")
    else:
        (folder.path / FEEDBACK_FILE).unlink(missing_ok=True)
    if unreached:
        report.notes.append(
            f"The platform cannot take feedback for: {', '.join(unreached)}. "
            "Their reports are in students/."
        )
