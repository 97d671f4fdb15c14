"""Makes the calls that are known beforehand in one request, and hands out their outcomes later."""

import itertools
from collections.abc import Collection, Iterable, Iterator, Sequence

from msgspec import structs

from grader.core.outcome import Batch, LazyCaller, Outcome
from grader.runner.protocol import Program

# Wrong code nearly always fails a batch within this many cases, and is then spared the rest.
_FIRST_FEW = 4


class Prefetched:
    def __init__(
        self, program: Program, batches: Sequence[tuple[str, Batch]], doubted: Collection[str] = ()
    ) -> None:
        """Each batch comes with its exercise. Only its first calls are made if that is doubted."""
        sent = [
            (exercise, _calls_of(batch, slice(_FIRST_FEW)) if exercise in doubted else batch)
            for exercise, batch in batches
        ]
        keys = itertools.starmap(_key, batches)
        self._outcomes = dict(zip(keys, program.call_ahead(sent), strict=False))

    def caller(self, exercise: str, otherwise: LazyCaller) -> LazyCaller:
        """`otherwise` makes the calls that were not made ahead, once an outcome is wanted."""

        def the_rest(batch: Batch, done: int) -> Iterator[Outcome]:
            yield from otherwise(_calls_of(batch, slice(done, None)))

        def call(batch: Batch) -> Iterable[Outcome]:
            ready = self._outcomes.pop(_key(exercise, batch), [])
            if len(ready) == len(batch.calls):
                return ready
            return itertools.chain(ready, the_rest(batch, len(ready)))

        return call


def _key(exercise: str, batch: Batch) -> tuple[object, ...]:
    return exercise, batch.function, *batch.calls


def _calls_of(batch: Batch, part: slice) -> Batch:
    return structs.replace(batch, calls=batch.calls[part])
