"""Practice outcomes taken from a worker before it sees a hidden case.

Most feedback then needs no second worker, which takes a tenth off the time to grade a class.
"""

import functools
from collections.abc import Sequence

from grader.core.expected import satisfies
from grader.core.outcome import Batch, Caller, Outcome
from grader.core.practice import Curve, Diagram, Probe, try_probes
from grader.core.result import Drawing, Plot
from grader.diagnosis.pictures import picture
from grader.runner.protocol import Program


class EarlyOutcomes:
    def __init__(self) -> None:
        self._seen: dict[tuple[str, str, bytes], Outcome] = {}
        self.look_right: set[str] = set()  # exercises
        self.stuck: set[str] = set()

    def take(
        self,
        exercise: str,
        probes: dict[str, list[Probe]],
        figures: Sequence[Curve | Diagram],
        program: Program,
    ) -> list[Plot | Drawing]:
        """Tries one case of each check and, if any is wrong, the rest: feedback will want them."""
        call = functools.partial(program.call, exercise, short_wait=True)
        sample = [each[0] for each in probes.values() if each]
        outcomes = try_probes(sample, call)
        if any(each.trouble and each.trouble.kind in ("timeout", "memory") for each in outcomes):
            self.stuck.add(exercise)
            return []
        if all(map(satisfies, outcomes, (probe.expected for probe in sample))):
            self.look_right.add(exercise)
        elif not program.has_lost_a_worker:
            every = [probe for each in probes.values() for probe in each]
            pairs = list(zip(every, try_probes(every, call), strict=True))
            # When a worker is lost, every call of the batch gets the trouble of the one at fault.
            for probe, outcome in [] if program.has_lost_a_worker else pairs:
                self._seen[exercise, probe.function, probe.packed] = outcome
        return [drawn for figure in figures if (drawn := picture(figure, call))]

    def caller(self, exercise: str, otherwise: Caller) -> Caller:
        def call(batch: Batch) -> list[Outcome]:
            try:
                return [self._seen[exercise, batch.function, packed] for packed in batch.calls]
            except KeyError:
                return otherwise(batch)

        return call
