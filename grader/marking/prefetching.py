"""Makes the calls that an exercise's checks are known to need in one go for each function."""

import itertools
from collections.abc import Iterator, Sequence

from msgspec import structs

from grader.core.outcome import Batch, LazyCaller, Outcome
from grader.runner.protocol import Program

# Wrong code nearly always fails a batch within this many cases, and is then spared the rest.
_FIRST_FEW = 4


def prefetched(
    exercise: str, batches: Sequence[Batch], program: Program, *, looks_right: bool
) -> LazyCaller:
    known: dict[tuple[str, tuple[bytes, ...]], list[Outcome]] = {}
    most = None if looks_right else _FIRST_FEW
    for function, group in itertools.groupby(batches, lambda batch: batch.function):
        if program.has_lost_a_worker:
            break
        run = list(group)
        calls = [call for batch in run for call in batch.calls[:most]]
        whole = Batch(function, calls, max(batch.room for batch in run))
        outcomes = iter(program.call(exercise, whole, short_wait=True))
        # If the worker was lost, the checks will find out which of them is at fault.
        for batch in [] if program.has_lost_a_worker else run:
            count = len(batch.calls[:most])
            known[function, tuple(batch.calls)] = list(itertools.islice(outcomes, count))

    def call(batch: Batch) -> Iterator[Outcome]:
        ready = known.pop((batch.function, tuple(batch.calls)), [])
        yield from ready
        if rest := batch.calls[len(ready) :]:
            yield from program.call(exercise, structs.replace(batch, calls=rest))

    return call
