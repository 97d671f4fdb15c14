"""Draws each exercise's strategies into the cases that marks come from."""

import random
import secrets
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import msgspec

from grader.core import codec
from grader.core.files import write
from grader.core.values import Call
from grader.course.cases import (
    CASES_FILE,
    Frozen,
    FrozenFamily,
    fingerprint,
    is_current,
    read_frozen,
)
from grader.course.model import Course, Exercise
from grader.course.parts import Family
from grader.course.solutions import Solutions
from grader.course.strategies import draw
from grader.runner.parallel import in_parallel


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
        and course.private(each, "inputs.py").is_file()
        and (fresh or not is_current(frozen[each.id], solutions, each))
    ]
    families: dict[tuple[str, str], Family] = {}
    for exercise in stale:
        seed = secrets.token_hex(8) if fresh else frozen[exercise.id].seed or secrets.token_hex(8)
        frozen[exercise.id] = Frozen(seed=seed, drawn_from=fingerprint(solutions, exercise))
        declared = solutions.declared(exercise, "inputs.py", Family)
        families |= {(exercise.id, name): family for name, family in declared.items()}

    def drawn(key: tuple[str, str]) -> tuple[list[bytes], list[bytes]]:
        exercise, name = course.exercise(key[0]), key[1]
        return _draw_family(solutions, exercise, name, families[key], frozen[exercise.id].seed)

    results = dict(zip(families, in_parallel(drawn, list(families), jobs), strict=True))
    for (owner, name), (practice, _) in results.items():
        when = families[owner, name].when
        frozen[owner].families[name] = FrozenFamily(when, list(map(msgspec.Raw, practice)), [])
    shown = _shown(frozen.values())
    for (owner, name), (practice, others) in results.items():
        unseen = [case for case in others if not _is_shown(case, shown)]
        hidden = (unseen or others or practice)[: families[owner, name].hidden]
        frozen[owner].families[name].hidden = list(map(msgspec.Raw, hidden))
    for exercise in stale:
        write(course.private(exercise, CASES_FILE), _one_case_a_line(frozen[exercise.id]))
    return [each.id for each in stale]


def _draw_family(
    solutions: Solutions, exercise: Exercise, name: str, family: Family, seed: str
) -> tuple[list[bytes], list[bytes]]:
    """The practice cases, and every other case drawn."""
    with solutions.blamed(f"{solutions.course.private(exercise, 'inputs.py')}: family '{name}'"):
        examples = [codec.pack(Call.of(example)) for example in family.examples]
        pool = draw(family, 2 * (family.hidden + family.practice), f"{seed}{name}")
    pool = sorted((case for case in pool if case not in examples), key=len)
    # From the shorter cases, to be readable; not just the shortest, which hide most mistakes.
    rng = random.Random(seed + name)
    short = range(min(len(pool), max(len(pool) // 4, family.practice)))
    chosen = sorted(rng.sample(short, min(len(short), max(0, family.practice - len(examples)))))
    others = [case for index, case in enumerate(pool) if index not in chosen]
    rng.shuffle(others)
    return examples + [pool[index] for index in chosen], others


def _shown(course: Iterable[Frozen]) -> set[bytes]:
    """Every list that feedback may display: a practice case, its reverse, or a part of either."""
    families = [family for each in course for family in each.families.values()]
    calls = [codec.unpack_call(bytes(case)) for family in families for case in family.practice]
    return {
        codec.pack(part) for call in calls for part in (*_parts(call), *_parts(call.mirrored()))
    }


def _parts(value: Any) -> Iterator[Any]:
    if isinstance(value, list | Call):
        yield value
        for item in value:
            yield from _parts(item)


def _is_shown(case: bytes, shown: set[bytes]) -> bool:
    return case in shown or any(codec.pack(first) in shown for first in codec.unpack_call(case)[:1])


def _one_case_a_line(frozen: Frozen) -> bytes:
    def on_lines(cases: list[msgspec.Raw]) -> msgspec.Raw:
        return msgspec.Raw(b"[\n " + b",\n ".join(map(bytes, cases)) + b"\n]")

    families = {
        name: {
            "when": each.when,
            "practice": on_lines(each.practice),
            "hidden": on_lines(each.hidden),
        }
        for name, each in frozen.families.items()
    }
    return msgspec.json.encode(msgspec.structs.asdict(frozen) | {"families": families}) + b"\n"
