"""The search: cheap edits first, and further edits of those versions that do better.

Its effort is counted in characters compiled and lines run, and never by the clock, so the same
code always gets the same answer.
"""

import heapq
import itertools
from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct

from grader.core.expected import matches, satisfies
from grader.core.outcome import Batch, Outcome, Patch
from grader.core.practice import Probe
from grader.diagnosis.repair.function_text import Edit
from grader.diagnosis.repair.versions import Editor, Version

MOST_EDITS = 3
# Of one, two and three edits in all. Past this, a version that passes is more lucky than right.
_MOST_COST = (8, 8, 5.2)
# An edit may be right and yet make no case pass, while another fault remains.
_OBVIOUS, _LIKELY = 1.3, 2.3

# A character or a step is 1.
_EFFORT, _EFFORT_OF_A_CALL, _EFFORT_OF_A_VERSION, _EFFORT_OF_LISTING = 1_500_000, 40, 100, 30
_AT_ONCE = 24
_SCREENING_CASES = 2

TryVersions = Callable[[Batch, Sequence[Sequence[Patch]]], list[list[Outcome]]]


class _Base(Struct):
    """A version whose own edits are being tried."""

    version: Version
    outcomes: list[Outcome]
    wrong: list[int]
    depth: int = 0
    cost: float = 0
    handicap: float = 0  # added to its edits' costs, to decide whose turn it is
    edits: list[tuple[int, Edit]] | None = None  # the cheapest last


class Search:
    """Yields the versions that pass all of one function's cases, the likeliest first."""

    def __init__(
        self, start: Version, editor: Editor, probes: Sequence[Probe], try_versions: TryVersions
    ) -> None:
        self._start, self._editor, self._try_versions = start, editor, try_versions
        self._probes = sorted(probes, key=lambda probe: len(probe.packed))
        self._every_case = range(len(probes))
        self._effort = _EFFORT
        self._queue: list[tuple[float, int, _Base]] = []
        self._order = itertools.count()
        self._seen = {start.sources}
        self._behaviours: set[tuple[int, ...]] = set()

    def __iter__(self) -> Iterator[Version]:
        [outcomes] = self._run([self._start], self._every_case)
        if wrong := self._wrong(outcomes):
            self._wait(_Base(self._start, outcomes, wrong), 0)
        else:
            yield self._start
        while self._queue and self._effort > 0:
            base = heapq.heappop(self._queue)[2]
            yield from self._try(self._next_versions(base), base)

    def _wait(self, base: _Base, cost: float) -> None:
        heapq.heappush(self._queue, (base.handicap + cost, next(self._order), base))

    def _next_versions(self, base: _Base) -> list[Version]:
        if base.edits is None:
            edits = self._editor.edits_of(base.version, [self._probes[at] for at in base.wrong])
            most = _MOST_COST[base.depth]
            base.edits = [each for each in edits if base.cost + each[1].cost <= most][::-1]
            self._effort -= _EFFORT_OF_LISTING * sum(map(len, base.version.sources))
        versions: list[Version] = []
        while base.edits and len(versions) < _AT_ONCE:
            version = base.version.then(*base.edits.pop())
            if version.sources not in self._seen:
                self._seen.add(version.sources)
                versions.append(version)
        if base.edits:
            self._wait(base, base.edits[-1][1].cost)
        return versions

    def _try(self, versions: list[Version], base: _Base) -> Iterator[Version]:
        """On a few failing cases first, which rules out nearly all."""
        screening = base.wrong[:: -(-len(base.wrong) // _SCREENING_CASES)]
        is_last = base.depth == MOST_EDITS - 1
        hopeful = []
        for version, outcomes in zip(versions, self._run(versions, screening), strict=True):
            pairs = list(zip(screening, outcomes, strict=True))
            right = [satisfies(outcome, self._probes[at].expected) for at, outcome in pairs]
            cost = version.changes[-1].edit.cost
            gets_further = _gets_further(base.outcomes[screening[-1]], outcomes[-1], cost)
            if all(right) or (not is_last and (any(right) or gets_further)):
                hopeful.append((version, gets_further))
        results = self._run([version for version, _ in hopeful], self._every_case)
        for (version, gets_further), outcomes in zip(hopeful, results, strict=True):
            if not (wrong := self._wrong(outcomes)):
                yield version
            elif not is_last and (gets_further or not set(base.wrong) <= set(wrong)):
                self._wait(self._built_on(base, version, outcomes, wrong), 1)

    def _built_on(
        self, base: _Base, version: Version, outcomes: list[Outcome], wrong: list[int]
    ) -> _Base:
        cost = version.changes[-1].edit.cost
        breaks_some = not set(wrong) <= set(base.wrong)
        is_familiar = tuple(wrong) in self._behaviours
        self._behaviours.add(tuple(wrong))
        share_left = len(wrong) / len(base.wrong)
        is_a_guess = share_left >= 1 and cost >= _OBVIOUS
        handicap = (
            base.handicap + 0.6 * cost + share_left + 0.7 * (breaks_some + is_familiar + is_a_guess)
        )
        return _Base(version, outcomes, wrong, base.depth + 1, base.cost + cost, handicap)

    def _run(self, versions: list[Version], cases: Sequence[int]) -> list[list[Outcome]]:
        if not versions:
            return []
        probes = [self._probes[at] for at in cases]
        room = max(probe.room for probe in probes)
        batch = Batch(probes[0].function, [probe.packed for probe in probes], room)
        patches = list(map(self._editor.patches, versions))
        results = self._try_versions(batch, patches)
        size = sum(map(len, batch.calls)) // 4 + _EFFORT_OF_A_CALL * len(probes)
        for version, outcomes in zip(patches, results, strict=True):
            self._effort -= _EFFORT_OF_A_VERSION + size + sum(len(each.source) for each in version)
            self._effort -= sum(max(0, each.steps) for each in outcomes)
        if (last := results[-1][-1].trouble) and last.kind != "raised" and last.message:
            self._effort -= _EFFORT // 2  # the worker was lost
        return results

    def _wrong(self, outcomes: Sequence[Outcome]) -> list[int]:
        pairs = enumerate(zip(self._probes, outcomes, strict=True))
        return [at for at, (probe, outcome) in pairs if not satisfies(outcome, probe.expected)]


def _gets_further(before: Outcome, after: Outcome, cost: float) -> bool:
    if after.trouble:
        is_another_crash = after.trouble.kind == "raised" and after.trouble != before.trouble
        return cost < _OBVIOUS and bool(before.trouble) and is_another_crash
    return cost < _LIKELY and (bool(before.trouble) or not matches(after.value, before.value))
