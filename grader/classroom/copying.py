"""Signs of copying, for staff to look into. None of them changes a mark.

Short right functions look alike by nature, and a wrong number can fit a classmate's by luck. So a
sign is raised only if chance would give it in fewer than one class in a hundred.
"""

import bisect
import functools
import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from grader.classroom.shapes import PHRASE_WORDS, Shape, shapes_in
from grader.core.result import Result
from grader.course.asked import Paper
from grader.course.model import Exercise
from grader.submission.model import Submission
from grader.submission.numbers import read_number
from grader.submission.source import Source

_BY_CHANCE = 0.01
_LEAST_LUCK = 0.01  # that one wrong number fits one classmate's key
_NODES_PER_BIT = 10  # how fast honest versions of a function multiply as it grows
_NEW_PHRASES_PER_BIT = 2
_TELLING_CLASS = 100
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
                text = submission.answers.given[sheet.id][item.id].text
                if number := read_number(text):
                    traces.unexplained[name] = number.value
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
        pairs_in_class = len(keys) * len(traces)
        chances = {
            classmate: math.comb(wrong, len(fits)) * math.prod(fits.values()) * pairs_in_class
            for classmate, fits in luck.items()
            if len(fits) > 1
        }
        if chances and chances[source := min(chances, key=chances.__getitem__)] < _BY_CHANCE:
            count = len(luck[source])
            what = f"{count} wrong answers of {student} are right for the numbers of {source}."
            yield Sign((student, source), what)


def _same_programs(traces: Mapping[str, Traces]) -> Iterator[Sign]:
    programs: dict[frozenset[str], list[str]] = defaultdict(list)
    for student, trace in traces.items():
        programs[frozenset(shape.words for shape in trace.shapes)].append(student)
    rarity = _Rarity(traces)
    for program, students in programs.items():
        if not 2 <= len(students) <= _LARGEST_RING:
            continue
        # Choices go together, so only what sets it apart from its nearest neighbour is evidence.
        differences = (program - other for other in programs if other != program)
        apart = min(differences, key=lambda each: sum(map(len, each)), default=program)
        luck = math.prod(rarity.chance_of(words, len(students)) for words in apart)
        if luck * math.comb(len(traces), 2) < _BY_CHANCE:
            yield Sign(tuple(students), "The same whole submission, apart from names and comments.")


class _Rarity:
    """How likely a student is to write a function unaided, judged from the rest of the class."""

    def __init__(self, traces: Mapping[str, Traces]) -> None:
        self._class_size = len(traces)
        self._shapes = {shape.words: shape for each in traces.values() for shape in each.shapes}
        self._writers = Counter(
            words for each in traces.values() for words in {shape.words for shape in each.shapes}
        )

    @functools.cached_property
    def _uses(self) -> Counter[tuple[str, ...]]:
        return Counter(phrase for shape in self._shapes.values() for phrase in shape.phrases)

    def chance_of(self, words: str, ring: int) -> float:
        if elsewhere := self._writers[words] - ring:
            return (elsewhere + 1) / self._class_size
        # A slip in a common function makes a few new phrases, and a new approach makes many.
        # That nobody else has them says more, the more others there are.
        shape = self._shapes[words]
        new = sum(self._uses[phrase] == 1 for phrase in shape.phrases) - 2 * PHRASE_WORDS
        weight = self._class_size / (self._class_size + _TELLING_CLASS) / _NEW_PHRASES_PER_BIT
        return math.pow(0.5, shape.size / _NODES_PER_BIT + max(0, new) * weight)


def _pasted_references(
    traces: Mapping[str, Traces], references: Mapping[str, str]
) -> Iterator[Sign]:
    sources = (Source.of(name, text) for name, text in references.items())
    known = {shape.words: (name, shape) for name, shape in shapes_in(sources)}
    for student, trace in traces.items():
        same = {
            known[s.words][0]: s.size * (1 + (s == known[s.words][1]))
            for s in trace.shapes
            if s.words in known
        }
        if sum(same.values()) >= _PASTED_NODES:
            yield Sign((student,), f"The reference solution's own code: {', '.join(sorted(same))}.")
