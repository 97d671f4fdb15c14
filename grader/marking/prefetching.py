"""Makes the calls that an exercise's checks are known to need in one go for each function."""

import itertools
from collections.abc import Sequence

from grader.core.outcome import Batch, Caller, Outcome
from grader.runner.protocol import Program


def prefetched(exercise: str, batches: Sequence[Batch], program: Program) -> Caller:
    known: dict[tuple[str, tuple[bytes, ...]], list[Outcome]] = {}
    for function, group in itertools.groupby(batches, lambda batch: batch.function):
        run = list(group)
        calls = [call for batch in run for call in batch.calls]
        whole = Batch(function, calls, max(batch.room for batch in run))
        outcomes = iter(program.call(exercise, whole, short_wait=True))
        if program.has_lost_a_worker:  # the checks will find out which of them is at fault
            break
        for batch in run:
            known[function, tuple(batch.calls)] = list(itertools.islice(outcomes, len(batch.calls)))

    def call(batch: Batch) -> list[Outcome]:
        return known.pop((batch.function, tuple(batch.calls)), None) or program.call(
            exercise, batch
        )

    return call
