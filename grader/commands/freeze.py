"""Draws each exercise's strategies into the cases that marks come from."""

import random
import secrets
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec

from grader.core.errors import CourseError
from grader.core.files import write
from grader.course.cases import CASES_FILE, Frozen, FrozenFamily, fingerprint, mirrored, read_frozen
from grader.course.model import Course, Exercise
from grader.course.parts import Family, as_arguments
from grader.course.solutions import Solutions
from grader.course.strategies import draw
from grader.runner.parallel import in_parallel

_encode = msgspec.json.encode


def freeze(
    course: Course, only: Sequence[str], *, fresh: bool, jobs: int | None = None
) -> list[str]:
    """Returns the exercises whose cases changed."""
    solutions = Solutions(course)
    frozen = {each.id: read_frozen(solutions, each) for each in course.exercises if each.code}
    stale = [
        each
        for each in course.select(only)
        if each.code
        and (current := fingerprint(solutions, each))
        and (fresh or current != frozen[each.id].drawn_from)
    ]
    families: dict[tuple[str, str], Family] = {}
    for exercise in stale:
        seed = secrets.token_hex(8) if fresh else frozen[exercise.id].seed or secrets.token_hex(8)
        frozen[exercise.id] = Frozen(seed=seed, drawn_from=fingerprint(solutions, exercise))
        declared = solutions.declared(exercise, "inputs.py", Family)
        families |= {(exercise.id, name): family for name, family in declared.items()}

    def drawn(key: tuple[str, str]) -> FrozenFamily:
        exercise, name = course.exercise(key[0]), key[1]
        return _draw_family(solutions, exercise, name, families[key], frozen[exercise.id].seed)

    results = dict(zip(families, in_parallel(drawn, list(families), jobs), strict=True))
    for (owner, name), family in results.items():
        frozen[owner].families[name] = family
    shown = _shown(frozen.values())
    for key, family in results.items():
        unseen = [
            case for case in family.hidden if shown.isdisjoint(map(_encode, (case, *case[:1])))
        ]
        family.hidden = (unseen or family.hidden or family.practice)[: families[key].hidden]
    for exercise in stale:
        write(course.private(exercise, CASES_FILE), _one_case_a_line(frozen[exercise.id]))
    return [each.id for each in stale]


def _draw_family(
    solutions: Solutions, exercise: Exercise, name: str, family: Family, seed: str
) -> FrozenFamily:
    """The practice cases, and every other case drawn."""
    where = f"{solutions.course.private(exercise, 'inputs.py')}: family '{name}'"
    examples = [as_arguments(example) for example in family.examples]
    with solutions.blamed(where):
        pool = draw(family, 2 * (family.hidden + family.practice), f"{seed}{name}")
        for case in (*examples, *pool):
            if msgspec.json.decode(_encode(case)) != list(case):
                raise CourseError(
                    f"{where} gives {case!r:.200}, which JSON cannot hold. Use finite numbers, "
                    "text, None, lists, and dicts with text keys."
                )
    pool = sorted(
        (case for case in pool if case not in examples), key=lambda case: len(_encode(case))
    )
    # From the shorter cases, to be readable; not just the shortest, which hide most mistakes.
    rng = random.Random(seed + name)
    short = range(min(len(pool), max(len(pool) // 4, family.practice)))
    chosen = sorted(rng.sample(short, min(len(short), max(0, family.practice - len(examples)))))
    others = [case for index, case in enumerate(pool) if index not in chosen]
    rng.shuffle(others)
    return FrozenFamily(family.when, examples + [pool[index] for index in chosen], others)


def _shown(course: Iterable[Frozen]) -> set[bytes]:
    """Every list that feedback may display: a practice case, its reverse, or a part of either."""
    cases = [
        case for each in course for family in each.families.values() for case in family.practice
    ]
    return {_encode(part) for case in cases for part in _parts([list(case), list(mirrored(case))])}


def _parts(value: Any) -> Iterator[Any]:
    if isinstance(value, list):
        yield value
        for item in value:
            yield from _parts(item)


def _one_case_a_line(frozen: Frozen) -> bytes:
    document = msgspec.to_builtins(frozen)
    lines: list[bytes] = []
    for family in document["families"].values():
        for kind in ("practice", "hidden"):
            lines += map(_encode, family[kind])
            family[kind] = ["%b"] * len(family[kind])
        family["when"] = family["when"].replace("%", "%%")
    return (
        msgspec.json.format(_encode(document), indent=1).replace(b'"%b"', b"%b") % tuple(lines)
        + b"\n"
    )
