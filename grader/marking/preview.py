"""Practice outcomes taken from a worker before it sees a hidden case, to save starting another."""

import functools
from collections.abc import Sequence

from grader.core.expected import satisfies
from grader.core.practice import Probe
from grader.marking.rubric import try_probes
from grader.marking.student import Caller
from grader.runner import wire
from grader.runner.protocol import Program
from grader.runner.replies import Outcome


class Preview:
    def __init__(self) -> None:
        self._seen: dict[tuple[str, str, bytes], Outcome] = {}

    def take(self, exercise: str, probes: dict[str, list[Probe]], program: Program) -> None:
        """Try one case of each check and, if any is wrong, the rest: feedback will want them."""
        call = functools.partial(program.call, exercise, short_wait=True)
        sample = [each[0] for each in probes.values() if each]
        if all(map(satisfies, try_probes(sample, call), (probe.expected for probe in sample))):
            return
        every = [probe for each in probes.values() for probe in each]
        outcomes = [] if program.has_lost_a_worker else try_probes(every, call)
        if not program.has_lost_a_worker:  # or some outcomes are just another call's fate
            for probe, outcome in zip(every, outcomes, strict=True):
                self._seen[exercise, probe.function, wire.pack(probe.arguments)] = outcome

    def caller(self, exercise: str, otherwise: Caller) -> Caller:
        def call(function: str, calls: Sequence[bytes]) -> list[Outcome]:
            try:
                return [self._seen[exercise, function, packed] for packed in calls]
            except KeyError:
                return otherwise(function, calls)

        return call
