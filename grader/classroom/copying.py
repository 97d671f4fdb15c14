"""Signs of copying, for staff to look into. None of them changes a mark.

Short right functions look alike by nature, and a wrong number can fit a classmate's by luck. So a
sign is raised only if chance would give it in fewer than one class in a hundred.
"""

import bisect
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from grader.classroom.shapes import Shape, shapes_in
from grader.core.result import Result
from grader.course.asked import Paper
from grader.course.model import Exercise
from grader.submission.model import Submission
from grader.submission.numbers import read_number
from grader.submission.source import Source

_BY_CHANCE = 0.01
_LEAST_LUCK = 0.01  # that one wrong number fits one classmate's key
_NODES_PER_BIT = 10  # how fast honest versions of a function multiply as it grows
_LARGEST_RING = 6  # more students than this with one program were given it
_PASTED_NODES = 150  # of the reference; those with its own names count twice


class Traces(Struct):
    """What is kept of one submission to compare it with the others."""

    shapes: list[Shape]
    keys: dict[str, tuple[float, float]]  # each numeric question's key, and its tolerance
    unexplained: dict[str, float]  # wrong numbers that no misconception accounts for


class Sign(NamedTuple):
    students: tuple[str, ...]
    what: str


def traces_of(
    submission: Submission, exercises: Sequence[Exercise], paper: Paper, result: Result
) -> Traces:
    homes = {home for each in exercises for home in submission.homes.get(each.id, {}).values()}
    shapes = [shape for _, shape in shapes_in(submission.modules[home] for home in homes)]
    traces = Traces(sorted(shapes), numeric_keys(paper), {})
    for sheet in result.exercises:
        for item in sheet.items:
            name = f"{sheet.id}.{item.id}"
            if name in traces.keys and item.status == "failed" and not sheet.diagnoses_of(item):
                number = read_number(submission.answers.given[sheet.id][item.id].text)
                traces.unexplained |= {name: number.value} if number else {}
    return traces


def numeric_keys(paper: Paper) -> dict[str, tuple[float, float]]:
    return {
        f"{exercise}.{asked.id}": (asked.key.answer, asked.tolerance)
        for exercise, questions in paper.items()
        for asked in questions
        if asked.key and isinstance(asked.key.answer, float)
    }


def signs_of_copying(
    traces: Mapping[str, Traces],
    keys: Mapping[str, Mapping[str, tuple[float, float]]],
    groups: Mapping[str, tuple[str, ...]],
    references: Mapping[str, str],
) -> list[Sign]:
    """`keys` are those of everyone in the set. A group's members share their work rightly."""
    one_each = {
        name: each for name, each in traces.items() if name in groups.get(name, (name,))[:1]
    }
    pasted = list(_pasted_references(one_each, references))
    flagged = {name for sign in pasted for name in sign.students}
    rest = {name: each for name, each in one_each.items() if name not in flagged}
    return [*_classmates_numbers(one_each, keys), *_same_programs(rest), *pasted]


def _classmates_numbers(
    traces: Mapping[str, Traces], keys: Mapping[str, Mapping[str, tuple[float, float]]]
) -> Iterator[Sign]:
    by_question = defaultdict(list)
    for student, own in keys.items():
        for question, (key, _) in own.items():
            by_question[question].append((key, student))
    for pairs in by_question.values():
        pairs.sort()
    for student, trace in traces.items():
        luck: dict[str, dict[float, float]] = defaultdict(dict)  # by classmate and number
        for question, number in trace.unexplained.items():
            pairs, tolerance = by_question[question], trace.keys[question][1]
            low, high = (bisect.bisect(pairs, (number + side * tolerance,)) for side in (-1, 1))
            for _, classmate in pairs[low:high]:
                luck[classmate][number] = max(_LEAST_LUCK, (high - low - 1) / len(pairs))
        wrong = len(set(trace.unexplained.values()))
        chances = {
            classmate: math.comb(wrong, len(fits))
            * math.prod(fits.values())
            * len(keys)
            * len(traces)
            for classmate, fits in luck.items()
            if len(fits) > 1
        }
        if chances and chances[source := min(chances, key=chances.__getitem__)] < _BY_CHANCE:
            count = len(luck[source])
            what = f"{count} wrong answers of {student} are right for the numbers of {source}."
            yield Sign((student, source), what)


def _same_programs(traces: Mapping[str, Traces]) -> Iterator[Sign]:
    programs: dict[frozenset[int], list[str]] = defaultdict(list)
    sizes: dict[int, int] = {}
    for student, trace in traces.items():
        programs[frozenset(shape.digest for shape in trace.shapes)].append(student)
        sizes |= {shape.digest: shape.size for shape in trace.shapes}
    written_by = Counter[int]()
    for program, students in programs.items():
        written_by.update(dict.fromkeys(program, len(students)))
    for program, students in programs.items():
        if not 2 <= len(students) <= _LARGEST_RING:
            continue
        # Choices go together, so only what sets it apart from its nearest neighbour is evidence.
        others = (program - other for other in programs if other != program)
        chance = float(math.comb(len(traces), 2))
        for digest in min(
            others, key=lambda apart: sum(map(sizes.__getitem__, apart)), default=program
        ):
            elsewhere = written_by[digest] - len(students)
            chance *= (
                (elsewhere + 1) / len(traces)
                if elsewhere
                else 2 ** (-sizes[digest] / _NODES_PER_BIT)
            )
        if chance < _BY_CHANCE:
            yield Sign(tuple(students), "The same whole submission, apart from names and comments.")


def _pasted_references(
    traces: Mapping[str, Traces], references: Mapping[str, str]
) -> Iterator[Sign]:
    sources = (Source.of(name, text) for name, text in references.items())
    known = {shape.digest: (name, shape) for name, shape in shapes_in(sources)}
    for student, trace in traces.items():
        same = {
            known[s.digest][0]: s.size * (1 + (s == known[s.digest][1]))
            for s in trace.shapes
            if s.digest in known
        }
        if sum(same.values()) >= _PASTED_NODES:
            yield Sign((student,), f"The reference solution's own code: {', '.join(sorted(same))}.")
