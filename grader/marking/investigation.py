"""Looks for the faulty line in each wrong function and, failing that, traces it."""

from collections.abc import Collection, Sequence

from msgspec import Struct, structs

from grader.core.outcome import Batch
from grader.core.result import Diagnosis, Evidence, ExerciseResult
from grader.course.model import Exercise
from grader.diagnosis.feedback import Fault, Feedback
from grader.diagnosis.repair.findings import changed_lines, findings
from grader.diagnosis.repair.versions import Version
from grader.diagnosis.trace import endless_loop, trace_of
from grader.marking.repairing import Repairer
from grader.marking.rubric import Rubric
from grader.marking.suspects import Repairs, with_repairs
from grader.marking.work import Work
from grader.runner.protocol import Program, Runner


class Detail(Struct, frozen=True):
    """How far feedback goes. None of it changes a mark."""

    search: bool = True
    search_when_named: bool = False  # even where a misconception explains the failure
    always_trace: bool = False
    reveal: bool = False


class Investigation:
    def __init__(
        self, work: Work, rubric: Rubric, runner: Runner, detail: Detail, evidence: Evidence
    ) -> None:
        self._work, self._rubric, self._runner = work, rubric, runner
        self._detail, self._evidence = detail, evidence
        self._repairs: Repairs = {}
        self._found: list[tuple[Diagnosis, int]] = []  # each with its piece

    def look_into(
        self,
        exercise: Exercise,
        sheet: ExerciseResult,
        feedback: Feedback,
        clean: Program,
        own: Collection[str],
    ) -> None:
        """`own` are the checks that fail through no earlier function's fault."""
        groups = _sharing_checks(feedback.faults(own))
        named = {item for d in sheet.diagnoses if d.kind == "misconception" for item in d.items}
        searched = groups if self._detail.search else []
        if not self._detail.search_when_named:
            searched = [faults for faults in searched if not _checks_of(faults) <= named]
        unrepaired = []
        if searched:
            repairer = Repairer(
                exercise, self._work, self._rubric, self._runner, clean, feedback.sound
            )
            unrepaired = [
                faults for faults in searched if not self._repair(faults, repairer, sheet)
            ]
            self._repairs |= repairer.repairs
        for faults in groups if self._detail.always_trace else unrepaired:
            self._trace(exercise, sheet, faults[0], feedback, clean)

    def reveal(self) -> None:
        """Last, so that each repaired file has all of its repairs."""
        if not self._detail.reveal:
            return
        for diagnosis, piece in self._found:
            pieces = self._work.pieces_with(piece)
            diagnosis.repaired = with_repairs(self._work.whole_text(pieces), pieces, self._repairs)

    def _repair(self, faults: Sequence[Fault], repairer: Repairer, sheet: ExerciseResult) -> bool:
        before, earlier = repairer.version, [d for d in sheet.diagnoses if d.kind == "repair"]
        passing = {item.id for item in sheet.items if item.is_simply_right}
        failing = _checks_of(faults)
        if not repairer.repair(faults, passing.union(failing, *(each.items for each in earlier))):
            return False
        checks = [item.id for item in sheet.items if item.id in failing]
        diagnoses = self._report(before, repairer, len(earlier)) or earlier
        for diagnosis in diagnoses:
            diagnosis.items = [*diagnosis.items, *checks]
            if diagnosis not in earlier:
                sheet.diagnoses.append(diagnosis)
        for item in sheet.items:
            if item.id in checks and item.status != "error" and diagnoses and diagnoses[0].location:
                item.location = diagnoses[0].location
        return bool(diagnoses)

    def _report(self, before: Version, repairer: Repairer, count: int) -> list[Diagnosis]:
        """One for each edit since `before`. The exercise already has `count` of them."""
        diagnoses = []
        edits = repairer.version.changes[len(before.changes) :]
        for number, finding in enumerate(findings(edits, repairer.suspects), count + 1):
            where = self._work.locate((finding.suspect.piece, finding.line))
            assert where
            name = "repair" if number == 1 else f"repair_{number}"
            message = f"Line {where.line}: {finding.question}"
            located = structs.replace(where, part=finding.part)
            diagnoses.append(Diagnosis(name, message, "repair", [], located))
            self._found.append((diagnoses[-1], finding.suspect.piece))
        if diagnoses and diagnoses[0].location:
            changes = changed_lines(before, repairer.version)
            self._evidence.repairs.append((diagnoses[0].location, changes))
            if self._detail.reveal:
                diagnoses[-1].changes = changes
        return diagnoses

    def _trace(
        self,
        exercise: Exercise,
        sheet: ExerciseResult,
        fault: Fault,
        feedback: Feedback,
        clean: Program,
    ) -> None:
        # A crash explains itself, so a wrong value comes first.
        check, trial = min(
            fault.wrong, key=lambda each: (bool(each[1].outcome.trouble), len(each[1].probe.packed))
        )
        probe = trial.probe
        traced = self._rubric.scenarios(exercise).functions_behind(fault.function)
        not_into = [name for name in feedback.sound if name not in traced]
        steps = clean.trace(exercise.id, Batch(probe.function, [probe.packed]), not_into)
        if trace := trace_of(steps, trial.outcome.trouble, self._work.line_at, probe.working):
            item = next(each for each in sheet.items if each.id == check)
            where = item.location
            feedback.show(trial, item)
            item.trace = trace
            if item.status == "timeout":  # where the clock happened to stop it says less
                item.location = self._work.locate(endless_loop(steps, self._work.line_at)) or where
            if where and where.part:
                item.location = where


def _checks_of(faults: Sequence[Fault]) -> set[str]:
    return {check for fault in faults for check in fault.checks}


def _sharing_checks(faults: Sequence[Fault]) -> list[list[Fault]]:
    """A check that tests two wrong functions passes only once both are repaired."""
    groups: list[list[Fault]] = []
    for fault in faults:
        joined = [group for group in groups if not _checks_of(group).isdisjoint(fault.checks)]
        groups = [group for group in groups if group not in joined]
        groups.append([*(each for group in joined for each in group), fault])
    return groups
