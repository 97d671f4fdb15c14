"""Frozen cases: the only inputs that marks come from."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from typing import Any

import msgspec
from msgspec import Struct

from grader.core import codec
from grader.core.outcome import room_for
from grader.core.values import Call
from grader.course.model import Exercise, suggestion
from grader.course.parts import Family, Function
from grader.course.slices import needed_for
from grader.course.solutions import Solutions
from grader.course.stored import FORMAT, read_stored

CASES_FILE = "cases.json"
_MOST_ORACLES = 8


class FrozenFamily(Struct):
    when: str
    practice: list[msgspec.Raw]  # each a packed call
    hidden: list[msgspec.Raw]


class Frozen(Struct, kw_only=True):
    format: int = FORMAT
    seed: str = ""
    drawn_from: str = ""  # the fingerprint of the strategies
    families: dict[str, FrozenFamily] = {}


class Cases(Sequence[Any]):
    """Calls, kept packed: each is a fresh copy, so that no reference can change a later case."""

    def __init__(self, packed: Iterable[bytes], family: str = "", when: str = "") -> None:
        self.packed, self.family, self.when = list(packed), family, when
        self._answers: dict[Function, tuple[list[Any], int]] = {}  # kept for the next student

    @classmethod
    def of(cls, cases: Iterable[Any]) -> "Cases":
        return cases if isinstance(cases, Cases) else cls(codec.pack(Call.of(c)) for c in cases)

    def __len__(self) -> int:
        return len(self.packed)

    def __getitem__(self, at: int | slice) -> Any:
        if isinstance(at, slice):
            return list(map(codec.unpack_call, self.packed[at]))
        return codec.unpack_call(self.packed[at])

    def __add__(self, more: Iterable[Any]) -> list[Any]:
        return [*self, *more]

    def __radd__(self, more: Iterable[Any]) -> list[Any]:
        return [*more, *self]

    def answers(self, oracle: Function) -> tuple[list[Any], int]:
        """What each call should give, and the room that a result needs."""
        if oracle not in self._answers:
            if len(self._answers) >= _MOST_ORACLES:  # a check may make a new one on every run
                self._answers.clear()
            calls = map(codec.unpack_arguments, self.packed)
            answers = [codec.as_result(oracle(*given, **named)) for given, named in calls]
            self._answers[oracle] = answers, room_for(answers)
        return self._answers[oracle]


class Families:
    """The `cases` fixture: one attribute for each family in `inputs.py`."""

    def __init__(self, frozen: Frozen, *, hidden: bool) -> None:
        for name, family in frozen.families.items():
            packed = map(bytes, family.hidden if hidden else family.practice)
            setattr(self, name, Cases(packed, name, family.when))

    def __getattr__(self, name: str) -> Cases:
        advice = suggestion(name, vars(self))
        raise AttributeError(
            f"no frozen family '{name}'. {advice} If it is new, run `grader freeze`"
        )


def read_frozen(solutions: Solutions, exercise: Exercise) -> Frozen:
    path = solutions.course.private(exercise, CASES_FILE)
    if not path.is_file():
        return Frozen()
    frozen = read_stored(path, Frozen, "Restore it, or delete it and run `grader freeze`.")
    if frozen.format == 1:
        for family in frozen.families.values():
            family.practice = list(map(_from_format_1, family.practice))
            family.hidden = list(map(_from_format_1, family.hidden))
    return frozen


def _from_format_1(case: msgspec.Raw) -> msgspec.Raw:
    """It had no tags, so a key that starts with $ is only a key."""
    packed = bytes(case)
    return msgspec.Raw(codec.pack(json.loads(packed))) if codec.TAG_MARK in packed else case


def fingerprint(solutions: Solutions, exercise: Exercise, stored_format: int = FORMAT) -> str:
    """Changes when a family does, or anything that one is built from."""
    path = solutions.course.private(exercise, "inputs.py")
    if not path.is_file():
        return ""
    source = path.read_bytes()
    sources = {"inputs.py": source, **solutions.shared_modules(source)}
    texts = list(sources.values())
    if stored_format > 1:  # format 1 took in every line, the questions' generators too
        families = solutions.declared(exercise, "inputs.py", Family)
        needed = needed_for(
            families, {name: text.decode("utf-8-sig") for name, text in sources.items()}
        )
        texts = [statement.text.encode() for statement in needed]
    return hashlib.sha256(b" ".join(b" ".join(texts).split())).hexdigest()[:16]


def is_current(frozen: Frozen, solutions: Solutions, exercise: Exercise) -> bool:
    return frozen.drawn_from == fingerprint(solutions, exercise, frozen.format)
