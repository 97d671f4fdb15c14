"""Practice outcomes taken from a worker before it sees a hidden case.

Most feedback then needs no second worker, which takes a tenth off the time to grade a class.
"""

import functools
from collections.abc import Callable, Collection, Sequence

from grader.core.expected import satisfies
from grader.core.outcome import Batch, LazyCaller
from grader.core.practice import Probe, batches_of, try_probes
from grader.core.result import Drawing, Plot
from grader.course.model import Exercise
from grader.diagnosis.pictures import picture
from grader.marking.prefetching import Prefetched
from grader.marking.rubric import Rubric
from grader.runner.protocol import Program

IsHeldUp = Callable[[Exercise, Collection[str]], bool]  # by one of these exercises


class FirstLook:
    """Tries one case of each check and, if any is wrong, the rest: feedback will want them."""

    def __init__(
        self, exercises: Sequence[Exercise], rubric: Rubric, program: Program, is_held_up: IsHeldUp
    ) -> None:
        self._rubric = rubric
        self._stuck: set[str] = set()
        self.look_wrong: set[str] = set()
        self.pictures: dict[str, list[Plot | Drawing]] = {}

        first = [(each.id, batch) for each in exercises for batch in self._first_batches(each)]
        ahead = Prefetched(program, first)
        for each in exercises:
            if not is_held_up(each, self._stuck):
                call = functools.partial(program.call, each.id, short_wait=True)
                self._look_at(each, ahead.caller(each.id, call))

        rest = [
            (each.id, batch)
            for each in exercises
            if each.id in self.look_wrong
            for probes in rubric.probes(each).values()
            for batch in batches_of(probes)
        ]
        self.practice = Prefetched(program, rest)

    def _sample(self, exercise: Exercise) -> list[Probe]:
        return [probes[0] for probes in self._rubric.probes(exercise).values() if probes]

    def _first_batches(self, exercise: Exercise) -> list[Batch]:
        figures = self._rubric.figures(exercise)
        return [*batches_of(self._sample(exercise)), *(figure.batch for figure in figures)]

    def _look_at(self, exercise: Exercise, call: LazyCaller) -> None:
        sample = self._sample(exercise)
        outcomes = try_probes(sample, call)
        if any(each.is_stuck for each in outcomes):
            self._stuck.add(exercise.id)
            return
        if not all(map(satisfies, outcomes, (probe.expected for probe in sample))):
            self.look_wrong.add(exercise.id)
        drawn = (picture(figure, call) for figure in self._rubric.figures(exercise))
        self.pictures[exercise.id] = list(filter(None, drawn))
