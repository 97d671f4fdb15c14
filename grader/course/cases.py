"""Frozen cases: the only inputs that marks come from."""

import functools
import hashlib
import weakref
from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from grader.core.expected import plain
from grader.course.model import Exercise, suggestion
from grader.course.parts import Function, as_arguments
from grader.course.solutions import Solutions
from grader.course.stored import read_stored
from grader.runner import wire

CASES_FILE = "cases.json"


class FrozenFamily(Struct):
    when: str
    practice: list[tuple[Any, ...]]
    hidden: list[tuple[Any, ...]]


class Frozen(Struct, kw_only=True):
    format: int = 1
    seed: str = ""
    drawn_from: str = ""  # the fingerprint of the strategies
    families: dict[str, FrozenFamily] = {}


class Cases(list[tuple[Any, ...]]):
    """Argument tuples, with what is slow to work out about them kept for the next student."""

    def __init__(self, cases: Iterable[Any], family: str = "", when: str = "") -> None:
        super().__init__(map(as_arguments, cases))
        self.family, self.when = family, when
        self._answers: weakref.WeakKeyDictionary[Function, list[Any]] = weakref.WeakKeyDictionary()

    @functools.cached_property
    def packed(self) -> list[bytes]:
        return [wire.pack(arguments) for arguments in self]

    def answers(self, oracle: Function) -> list[Any]:
        if oracle not in self._answers:
            self._answers[oracle] = [plain(oracle(*wire.unpack(case))) for case in self.packed]
        return self._answers[oracle]


class Families:
    """The `cases` fixture: one attribute for each family in `inputs.py`."""

    def __init__(self, frozen: Frozen, *, hidden: bool) -> None:
        for name, family in frozen.families.items():
            setattr(
                self, name, Cases(family.hidden if hidden else family.practice, name, family.when)
            )

    def __getattr__(self, name: str) -> Cases:
        advice = suggestion(name, vars(self))
        raise AttributeError(
            f"no frozen family '{name}'. {advice} If it is new, run `grader freeze`"
        )


def read_frozen(solutions: Solutions, exercise: Exercise) -> Frozen:
    path = solutions.course.private(exercise, CASES_FILE)
    fix = "Restore it, or delete it and run `grader freeze`."
    return read_stored(path, Frozen, fix) if path.is_file() else Frozen()


def fingerprint(solutions: Solutions, exercise: Exercise) -> str:
    """Changes when `inputs.py`, or a shared module that it imports, does."""
    path = solutions.course.private(exercise, "inputs.py")
    if not path.is_file():
        return ""
    source = path.read_bytes()
    words = b" ".join([source, *solutions.shared_modules(source).values()]).split()
    return hashlib.sha256(b" ".join(words)).hexdigest()[:16]


def mirrored(arguments: tuple[Any, ...]) -> tuple[Any, ...]:
    """The same call with its first list in reverse order."""
    if arguments and isinstance(arguments[0], list):
        return (arguments[0][::-1], *arguments[1:])
    return arguments
