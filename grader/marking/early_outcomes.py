"""Practice outcomes taken from a worker before it sees a hidden case.

Most feedback then needs no second worker, which takes a tenth off the time to grade a class.
"""

import functools

from grader.core.expected import satisfies
from grader.core.outcome import Batch, Caller, Outcome
from grader.core.practice import Probe, try_probes
from grader.runner.protocol import Program


class EarlyOutcomes:
    def __init__(self) -> None:
        self._seen: dict[tuple[str, str, bytes], Outcome] = {}
        self.look_right: set[str] = set()  # exercises

    def take(self, exercise: str, probes: dict[str, list[Probe]], program: Program) -> None:
        """Try one case of each check and, if any is wrong, the rest: feedback will want them."""
        call = functools.partial(program.call, exercise, short_wait=True)
        sample = [each[0] for each in probes.values() if each]
        if all(map(satisfies, try_probes(sample, call), (probe.expected for probe in sample))):
            self.look_right.add(exercise)
            return
        every = [probe for each in probes.values() for probe in each]
        outcomes = [] if program.has_lost_a_worker else try_probes(every, call)
        # When a worker is lost, every call of the batch gets the trouble of the one at fault.
        if not program.has_lost_a_worker:
            for probe, outcome in zip(every, outcomes, strict=True):
                self._seen[exercise, probe.function, probe.packed] = outcome

    def caller(self, exercise: str, otherwise: Caller) -> Caller:
        def call(batch: Batch) -> list[Outcome]:
            try:
                return [self._seen[exercise, batch.function, packed] for packed in batch.calls]
            except KeyError:
                return otherwise(batch)

        return call
