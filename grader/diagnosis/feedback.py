"""Explains failed checks, using only a worker that has seen no hidden case."""

import itertools
import zlib
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple, Protocol

from msgspec import structs

from grader.core.outcome import LazyCaller, Outcome, Trouble
from grader.core.practice import Check, Practice, Probe, try_probes
from grader.core.result import Diagnosis, Item, Location
from grader.core.values import Place
from grader.diagnosis.describe import value_text
from grader.diagnosis.difference import first_difference
from grader.diagnosis.examples import example_of
from grader.diagnosis.misconceptions import Catalogue, is_refusal
from grader.diagnosis.patterns import Trial, find_pattern

# Finds a small case of this check's on which the given test is true.
FindExample = Callable[[Check, Callable[[Probe], bool]], Probe | None]

_RAN = ("raised", "timeout", "memory")
_UNSHOWN = {
    "failed": "It passes this check's practice cases, and is wrong on a hidden one.",
    "error": "It passes this check's practice cases, and crashes on a hidden one.",
    "timeout": "It took too long on the hidden cases. Is it slow, or may a loop never end?",
    "missing": "Not written yet.",
}


class Locator(Protocol):
    def locate(self, place: Place | None) -> Location | None: ...

    def definition(self, exercise: str, function: str) -> Location | None: ...


class _Nowhere:
    """For code that is not a student's."""

    def locate(self, place: Place | None) -> None:
        return None

    def definition(self, exercise: str, function: str) -> None:
        return None


class Fault(NamedTuple):
    """One function or scenario that goes wrong on a case that may be shown."""

    function: str
    checks: list[str]
    wrong: list[tuple[str, Trial]]  # each with its check
    probes: list[Probe]  # all that a repair must pass


def crash_place(trouble: Trouble, sound: Collection[str]) -> tuple[Place | None, str]:
    """If it lies in a sound function, the place of the call to that, and the call."""
    for caller, called in itertools.pairwise(trouble.stack):
        if called.function.partition(".")[0] in sound:
            return caller.place, called.call
    return trouble.place, ""


class Feedback:
    """For one student's attempt at one exercise."""

    def __init__(
        self,
        exercise: str,
        practice: Practice,
        caller: LazyCaller,
        work: Locator | None = None,
        sound: Collection[str] = (),
    ) -> None:
        """`sound` are the student's other functions, where nothing is known against them."""
        self._exercise, self._work, self.sound = exercise, work or _Nowhere(), sound
        self._searched: dict[str, Trial] = {}
        self._practice, self._caller = practice, caller
        self._trials: dict[str, list[Trial]] = {}
        self._stuck: dict[str, Trial] = {}

    def _try(self, probes: Sequence[Probe]) -> list[Trial]:
        """A function that got stuck once is not waited for again: that call stands for the rest."""
        if known := [self._stuck[p.function] for p in probes if p.function in self._stuck]:
            return known[:1]
        trials = list(map(Trial, probes, try_probes(probes, self._caller)))
        for count, trial in enumerate(trials, 1):
            if trial.outcome.is_stuck:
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

    def illustrate(self, failing: Sequence[tuple[Check, Item]], search: FindExample) -> None:
        """Fill in each failed check's summary, example and location."""
        shown = {check.id: wrong[0] for check, _ in failing if (wrong := self._wrong_in(check.id))}
        unshown = [check for check, item in failing if item.status in ("failed", "error")]
        if unshown and not shown.keys() & {check.id for check in unshown}:
            self._searched = self._search(unshown[0], search)  # slow, so only to have one at all
            shown |= self._searched
        for check, item in failing:
            if trial := shown.get(check.id):
                self.show(trial, item)
            else:
                functions = [probe.function for probe in self._practice.probes[check.id]]
                item.summary = _UNSHOWN[item.status]
                item.location = self._definition(functions[0]) if functions else None

    def _search(self, check: Check, search: FindExample) -> dict[str, Trial]:
        found = search(check, lambda p: not self._try([p])[0].right)
        wrong = [trial for trial in self._try([found] if found else []) if not trial.right]
        return {check.id: wrong[0]} if wrong else {}

    def faults(self, checks: Collection[str]) -> list[Fault]:
        """Of these checks, where the student's code did run."""
        wrong = [(c, t) for c in self._practice.probes if c in checks for t in self._wrong_in(c)]
        # A call that never reached the code is the first thing to put right.
        blocked = {c for c, t in wrong if t.outcome.trouble and t.outcome.trouble.kind not in _RAN}
        wrong = [each for each in wrong if each[0] not in blocked]
        by_function: dict[str, list[tuple[str, Trial]]] = {}
        for check, trial in [
            *wrong,
            *(each for each in self._searched.items() if each[0] in checks),
        ]:
            trouble = trial.outcome.trouble
            if not trouble or "NotImplementedError" not in trouble.types:
                by_function.setdefault(trial.probe.function, []).append((check, trial))
        return [self._fault(function, wrong) for function, wrong in by_function.items()]

    def _fault(self, function: str, wrong: list[tuple[str, Trial]]) -> Fault:
        failing = list(dict.fromkeys(check for check, _ in wrong))
        probes = [trial.probe for _, trial in wrong] + [
            probe
            for probe in self._practice.probes_of(function)
            if probe.perhaps is None  # or the model answer is not the only right one
        ]
        return Fault(
            function, failing, wrong, list({each.packed: each for each in probes}.values())
        )

    def show(self, trial: Trial, item: Item) -> None:
        probe, outcome = trial
        trouble = outcome.trouble
        crash = self._work.locate(crash_place(trouble, self.sound)[0]) if trouble else None
        item.location = crash or self._definition(probe.function)
        item.summary = self._summary(probe, outcome, item)
        if item.status != "missing" and not (trouble and trouble.kind in ("syntax", "misnamed")):
            item.example = example_of(probe, outcome, self._practice)
            item.working = [probe.working] if probe.working and not trouble else []

    def _summary(self, probe: Probe, outcome: Outcome, item: Item) -> str:
        if trouble := outcome.trouble:
            if "NotImplementedError" not in trouble.types:
                if call := crash_place(trouble, self.sound)[1]:
                    return (
                        f"This line calls {call}, which stops with {trouble.message.rstrip('.')}. "
                        "Is that what you mean to give it?"
                    )
                return trouble.plain or trouble.message
            if item.status == "missing":
                return f"{trouble.inside} is not written yet."
            return f"It uses {trouble.inside}, which is not written yet."
        if is_refusal(probe):
            return f"It should raise {probe.expected.name} here, and returns a value instead."
        if probe.perhaps is not None and outcome.value is not None:
            return "It fails this check. On this call it differs from the model answer."
        return first_difference(outcome.value, probe.expected)

    def _definition(self, name: str) -> Location | None:
        functions = self._practice.scenarios.functions_behind(name)
        return self._work.definition(self._exercise, functions[0]) if functions else None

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
                [structs.replace(p, arguments=p.arguments.mirrored()) for p in probes]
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
