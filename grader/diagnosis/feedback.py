"""Explains failed checks, using only a worker that has seen no hidden case."""

import zlib
from collections.abc import Sequence

from msgspec import structs

from grader.core.practice import Check, Probe
from grader.core.result import Diagnosis, Example, Item
from grader.course.cases import mirrored
from grader.course.model import Exercise
from grader.course.tables import rows_as_table
from grader.diagnosis.describe import expected_text, first_difference, value_text
from grader.diagnosis.misconceptions import Catalogue, is_refusal
from grader.diagnosis.patterns import Trial, find_pattern
from grader.marking.rubric import Rubric, try_probes
from grader.marking.student import Caller
from grader.marking.work import Work
from grader.runner.replies import Outcome

_UNSHOWN = {
    "failed": "It passes this check's practice cases, and is wrong on a hidden one.",
    "error": "It passes this check's practice cases, and crashes on a hidden one.",
    "timeout": "It took too long on the hidden cases. Is it slow, or may a loop never end?",
    "missing": "Not written yet.",
}


class Feedback:
    """For one student's attempt at one exercise."""

    def __init__(self, exercise: Exercise, rubric: Rubric, caller: Caller) -> None:
        self._exercise, self._rubric, self._caller = exercise, rubric, caller
        self._practice = rubric.practice(exercise)
        self._trials: dict[str, list[Trial]] = {}
        self._stuck: dict[str, Trial] = {}

    def _try(self, probes: Sequence[Probe]) -> list[Trial]:
        """A function that got stuck once is not waited for again: that call stands for the rest."""
        if known := [self._stuck[p.function] for p in probes if p.function in self._stuck]:
            return known[:1]
        trials = list(map(Trial, probes, try_probes(probes, self._caller)))
        for count, trial in enumerate(trials, 1):
            if trial.outcome.trouble and trial.outcome.trouble.kind in ("timeout", "memory"):
                self._stuck[trial.probe.function] = trial
                return trials[:count]
        return trials

    def _trials_in(self, check: str) -> list[Trial]:
        if check not in self._trials:
            self._trials[check] = self._try(self._practice.probes[check])
        return self._trials[check]

    def _trials_of(self, function: str) -> list[Trial]:
        return [
            trial
            for check, probes in self._practice.probes.items()
            if any(probe.function == function for probe in probes)
            for trial in self._trials_in(check)
            if trial.probe.function == function
        ]

    def _wrong_in(self, check: str) -> list[Trial]:
        return [trial for trial in self._trials_in(check) if not trial.right]

    def illustrate(self, failing: Sequence[tuple[Check, Item]], work: Work) -> None:
        """Fill in each failed check's summary, example and location."""
        shown = {check.id: wrong[0] for check, _ in failing if (wrong := self._wrong_in(check.id))}
        unshown = [check for check, item in failing if item.status in ("failed", "error")]
        if unshown and not shown.keys() & {check.id for check in unshown}:
            shown |= self._search(unshown[0])  # slow, so only to have one example at all
        for check, item in failing:
            if trial := shown.get(check.id):
                self._show(trial, item, work)
            else:
                functions = [probe.function for probe in self._practice.probes[check.id]]
                item.summary = _UNSHOWN[item.status]
                item.location = work.definition(
                    self._exercise, [*functions, *self._exercise.functions][0]
                )

    def _search(self, check: Check) -> dict[str, Trial]:
        found = self._rubric.search(self._exercise, check, lambda p: not self._try([p])[0].right)
        wrong = [trial for trial in self._try([found] if found else []) if not trial.right]
        return {check.id: wrong[0]} if wrong else {}

    def _show(self, trial: Trial, item: Item, work: Work) -> None:
        probe, outcome = trial
        trouble = outcome.trouble
        crash = work.locate(trouble.place) if trouble else None
        item.location = crash or work.definition(self._exercise, probe.function)
        item.summary = self._summary(probe, outcome, item)
        if item.status != "missing" and not (trouble and trouble.kind in ("syntax", "misnamed")):
            item.example = self._example(probe, outcome)
            item.working = [probe.working] if probe.working and not trouble else []

    def _summary(self, probe: Probe, outcome: Outcome, item: Item) -> str:
        if trouble := outcome.trouble:
            if "NotImplementedError" not in trouble.types:
                return trouble.message
            if item.status == "missing":
                return f"{trouble.inside} is not written yet."
            return f"It uses {trouble.inside}, which is not written yet."
        if is_refusal(probe):
            return f"It should raise {probe.expected.name} here, and returns a value instead."
        if isinstance(outcome.value, str | bool) and isinstance(probe.expected, float):
            kind = "text" if isinstance(outcome.value, str) else "True or False"
            return f"It returns {kind} where a number is expected."
        path = first_difference(outcome.value, probe.expected)
        return f"The result is wrong at {path}." if path else "It returns the wrong value."

    def _example(self, probe: Probe, outcome: Outcome) -> Example:
        names = [*self._practice.parameters[probe.function], *["table"] * len(probe.arguments)]
        tables = [
            rows_as_table(value, name) for value, name in zip(probe.arguments, names, strict=False)
        ]
        shown = [
            table.title if table else repr(value)
            for table, value in zip(tables, probe.arguments, strict=True)
        ]
        digits = 6 if value_text(outcome.value) != expected_text(probe.expected) else 12
        return Example(
            call=f"{probe.function}({', '.join(shown)})",
            returned="" if outcome.trouble else value_text(outcome.value, digits),
            expected=expected_text(probe.expected, digits),
            inputs=[table for table in tables if table],
            printed=outcome.printed.strip(),
        )

    def diagnose(self, failed: Sequence[str], catalogues: dict[str, Catalogue]) -> list[Diagnosis]:
        """What explains these checks' failures. Computing and refusing are explained apart."""
        faults: dict[tuple[str, bool], list[str]] = {}
        for check in failed:
            for fault in {(t.probe.function, is_refusal(t.probe)) for t in self._wrong_in(check)}:
                faults.setdefault(fault, []).append(check)
        found = []
        for (function, refusals), checks in sorted(faults.items()):
            trials = self._trials_of(function)
            if self._stuck or any(
                outcome.trouble and outcome.trouble.kind != "raised" for _, outcome in trials
            ):
                continue
            if function not in catalogues:
                mistakes = [each for each in self._practice.mistakes if each.function == function]
                catalogues[function] = Catalogue(self._practice.probes_of(function), mistakes)
            named = catalogues[function].name([outcome for _, outcome in trials], refusals=refusals)
            if not named and not refusals and (pattern := self._pattern(function, trials)):
                named = [pattern]
            found += [structs.replace(diagnosis, items=list(checks)) for diagnosis in named]
        return found

    def _pattern(self, function: str, trials: Sequence[Trial]) -> Diagnosis | None:
        computing = [trial for trial in trials if not is_refusal(trial.probe)]
        probes = [probe for probe, _ in computing] if function in self._practice.symmetric else []
        return find_pattern(
            computing,
            lambda: self._try(
                [structs.replace(p, arguments=mirrored(p.arguments)) for p in probes]
            ),
        )

    def fingerprint(self) -> int:
        """The same for two students whose code did the same on the practice cases."""
        seen = [
            outcome.trouble.types or outcome.trouble.kind
            if outcome.trouble
            else value_text(outcome.value, 5)
            for check in sorted(self._trials)
            for _, outcome in self._trials[check]
        ]
        return zlib.crc32(ascii(seen).encode())
