"""Variants of an exercise's questions whose answers its practice cases do not give away."""

from typing import Any

from grader.core.expected import is_number
from grader.core.practice import Curve
from grader.course.model import Exercise
from grader.course.questions import Examiner, Given
from grader.course.variants import Variants
from grader.marking.hidden import HiddenRubric


def variants_of(rubric: HiddenRubric, exercise: Exercise, fixed: Given) -> Variants:
    displayed: list[Any] = []
    for each in rubric.solutions.course.lineage(exercise):
        if rubric.covers(each):
            practice = rubric.practice(each)
            displayed += [probe.expected for probes in practice.probes.values() for probe in probes]
            for figure in practice.figures:
                if isinstance(figure, Curve):
                    displayed += figure.expected
    numbers = [
        one
        for value in displayed
        for one in (value if isinstance(value, list) else [value])
        if is_number(one)
    ]
    return Variants(Examiner(rubric.solutions, exercise), set(numbers), fixed)
