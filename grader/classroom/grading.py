"""One run over a class. Every input is read and checked before anything is written."""

from collections.abc import Callable, Iterator

from msgspec import structs

from grader.classroom.class_files import write_class_files
from grader.classroom.copying import numeric_keys, signs_of_copying
from grader.classroom.decisions import Decisions
from grader.classroom.enrolment import class_list, confirm_the_set
from grader.classroom.entries import Entry, find_class
from grader.classroom.lateness import instant_text, read_deadline, time_of
from grader.classroom.lms_sheets import read_lms_sheet
from grader.classroom.marking import StudentMarker, worth_of
from grader.classroom.marks_folder import MarksFolder
from grader.classroom.report import ClassReport, Findings, Row
from grader.classroom.request import GradeRequest
from grader.classroom.roster import read_roster
from grader.classroom.students import safe_id
from grader.classroom.written import WRITTEN_FILE, WrittenSheet
from grader.core.errors import GraderError
from grader.core.files import write
from grader.core.outputs import claim, locked
from grader.course.assignment import Assignment
from grader.marking.hidden import HiddenRubric
from grader.marking.investigation import Detail
from grader.marking.marker import Marker
from grader.reports import ci
from grader.reports.rendering import render
from grader.runner.protocol import Runner

_ONE_DAY = "Canvas does not say how late, so one day is counted."


class Grading:
    def __init__(self, assignment: Assignment, request: GradeRequest) -> None:
        self._assignment, self._request = assignment, request
        self._folder = folder = MarksFolder(request.out, assignment)
        self._read_deadline()
        self._sheet = read_lms_sheet(request.sheet, request.column) if request.sheet else None
        slots = self._sheet.slots if self._sheet else []
        on_the_sheet = [structs.replace(s.student, id=safe_id(s.student.id)) for s in slots]
        on_the_roster = read_roster(request.roster) if request.roster else None
        roster = class_list(assignment.manifest, on_the_roster, on_the_sheet)
        self._class = find_class(request.submissions, roster)
        confirm_the_set(self._class.entries, assignment)
        self._rubric = HiddenRubric(assignment.course, assignment.exercises)
        worth = worth_of(assignment, self._rubric)
        students = [entry.student for entry in self._class.entries]
        left_out = assignment.course.functions.keys() - worth.keys()
        self._decisions = Decisions(folder.overrides(request.overrides), students, worth, left_out)
        self._written = WrittenSheet(request.out, students, worth)

    def _read_deadline(self) -> None:
        settings, due = self._folder.settings, self._request.due
        if self._request.late_penalty is not None:
            settings.late_penalty = self._request.late_penalty
        try:
            if due is not None:
                settings.due = None if due.lower() == "none" else read_deadline(due)
        except ValueError:
            raise GraderError(
                f"--due is {due!r}, which is not one clear date. Write 2027-01-31, "
                "'2027-01-31 17:00', '2027-01-31 17:00+01:00' or none."
            ) from None

    @property
    def entries(self) -> list[Entry]:
        return self._class.entries

    def marker(self, runner: Runner) -> Callable[[int], tuple[Row, Findings | None]]:
        """Marks the student at a place in `entries`."""
        detail = Detail(reveal=self._request.reveal)
        marker = Marker(self._assignment.course, self._rubric, runner, detail=detail)
        students = StudentMarker(
            self._assignment, marker, self._rubric, self._decisions, self._written, self._folder
        )
        return lambda at: students.row_of(self.entries[at])

    def run(
        self,
        rows: Iterator[tuple[Row, Findings | None]],
        isolation: str,
        advance: Callable[[int, int], None],
    ) -> tuple[str, bool]:
        """Nobody is marked until `rows` is read, which is once the folder is taken."""
        assignment, request, entries = self._assignment, self._request, self.entries
        out, names = request.out, [each.id for each in assignment.exercises]
        report = ClassReport(assignment.course.title, names, isolation)
        with locked(out):
            MarksFolder(out, assignment)  # another run may have taken it meanwhile
            claim(out, "marks")
            self._folder.remember()
            if isolation.startswith("uid"):  # only its mode keeps a worker out of it
                out.chmod(0o700)
            for row, findings in rows:
                report.add(row, findings)
                advance(len(report.rows), len(entries))
            self._written.save(report.written)
            report.notes += [*self._class.notes, *self._notes(report)]
            self._look_for_copying(report)
            summary = write_class_files(report, entries, self._folder, self._sheet)
        if request.markdown:
            write(request.markdown, render("ci/class.md", report=report))
        if request.junit:
            results = (
                self._folder.result_of(row.student.id) for row in report.rows if row.has_report
            )
            write(request.junit, ci.junit(results))
        return summary, bool(report.faults)

    def _notes(self, report: ClassReport) -> Iterator[str]:
        settings, entries = self._folder.settings, self._class.entries
        has_times = any(map(time_of, entries))
        is_flagged = any(each.hand_in and each.hand_in.late for each in entries)
        if settings.due:
            yield f"Due {instant_text(settings.due)}."
        is_anyone_late = any(row.days_late for row in report.rows)
        if not has_times and (settings.due or (settings.late_penalty and not is_anyone_late)):
            yield "These hand-ins have no times, so only the platform's own late flags are used."
        elif settings.late_penalty and not settings.due and not is_anyone_late:
            yield "Nobody can be late without a deadline. Give one with --due."
        if settings.late_penalty:
            penalty = f"The late penalty is {settings.late_penalty:g}% for each day begun."
            yield f"{penalty} {_ONE_DAY}" if is_flagged else penalty
        if waiting := len(report.exceptions.get("to mark", [])):
            yield (
                f"Students with answers to mark in {WRITTEN_FILE}: {waiting}. "
                "Fill in the scores, then grade again."
            )

    def _look_for_copying(self, report: ClassReport) -> None:
        assignment, manifest = self._assignment, self._assignment.manifest
        keys = {}
        if manifest:
            keys = {name: trace.keys for name, trace in report.traces.items()}
            for name in manifest.students.keys() - keys.keys():  # they handed nothing in
                keys[name] = numeric_keys(manifest.paper(name))
        groups = {each.student.id: each.group for each in self._class.entries if each.group}
        references = self._rubric.solutions.sources(*assignment.exercises)
        report.signs = signs_of_copying(report.traces, keys, groups, references)
