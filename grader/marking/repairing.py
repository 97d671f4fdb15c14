"""Searches one exercise for repairs, and confirms each before it is claimed.

The search runs in a worker that has seen no hidden case. A repair is confirmed in a throwaway
worker, as a hand-in would be marked, and only pass or fail is kept.
"""

import functools
import itertools
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing

from msgspec import structs

from grader.course.model import Exercise
from grader.diagnosis.feedback import Fault, crash_place
from grader.diagnosis.repair.search import Search
from grader.diagnosis.repair.versions import Editor, Version
from grader.marking.prefetching import Prefetched
from grader.marking.rubric import Rubric
from grader.marking.suspects import Repairs, repairs_in, suspects_for, with_repairs
from grader.marking.work import Work
from grader.runner.protocol import Program, Runner

_MOST_CONFIRMATIONS = 4


class Repairer:
    def __init__(
        self,
        exercise: Exercise,
        work: Work,
        rubric: Rubric,
        runner: Runner,
        clean: Program,
        sound: Collection[str],
    ) -> None:
        self._exercise, self._work, self._rubric = exercise, work, rubric
        self._runner, self._clean, self._sound = runner, clean, sound
        self.suspects = suspects_for(work, exercise, exercise.functions, ())
        self.version = Version(tuple(each.patch.source for each in self.suspects))

    @property
    def repairs(self) -> Repairs:
        return repairs_in(self.version, self.suspects)

    def repair(self, faults: Sequence[Fault], checks: Collection[str]) -> bool:
        """Moves on to a version that mends these faults and passes all of these checks."""
        for version in itertools.islice(self._versions(self.version, faults), _MOST_CONFIRMATIONS):
            if self._passes(version, checks):
                self.version = version
                return True
        return False

    def _versions(self, start: Version, faults: Sequence[Fault]) -> Iterator[Version]:
        if not faults:
            yield start
            return
        try_versions = functools.partial(self._clean.try_versions, self._exercise.id)
        search = Search(start, self._editor(faults[0]), faults[0].probes, try_versions)
        for version in itertools.islice(search, 1 if len(faults) > 1 else None):
            yield from self._versions(version, faults[1:])

    def _editor(self, fault: Fault) -> Editor:
        functions = self._rubric.scenarios(self._exercise).functions_behind(fault.function)
        sound = set(self._sound) - set(functions)
        editable = suspects_for(self._work, self._exercise, functions, sound)
        troubles = {each for _, trial in fault.wrong if (each := trial.outcome.trouble)}
        places = (crash_place(each, sound)[0] for each in troubles if each.kind == "raised")
        lines = {where.text for where in map(self._work.locate, places) if where}
        forbidden = self._exercise.code.forbid if self._exercise.code else []
        return Editor(self.suspects, editable, forbidden, lines)

    def _passes(self, version: Version, checks: Collection[str]) -> bool:
        exercise, sources = self._exercise, self._work.sources
        repairs = repairs_in(version, self.suspects)
        pieces = [
            (module, with_repairs(text, [at], repairs))
            for at, (module, text) in enumerate(sources.pieces)
        ]
        edited = structs.replace(sources, pieces=pieces, fatal={})
        with closing(self._runner.open(edited)) as throwaway:
            ahead = Prefetched(
                throwaway, [(exercise.id, b) for b in self._rubric.batches(exercise)]
            )
            call = ahead.caller(exercise.id, functools.partial(throwaway.call, exercise.id))
            return all(
                self._rubric.judge(exercise, check, call).status == "passed"
                for check in self._rubric.checks(exercise)
                if check.id in checks
            )
