"""Everything that feedback needs to know about an exercise, as data that a student may hold."""

from collections.abc import Callable
from typing import Any

from msgspec import Struct, structs

from grader.core.result import Diagnosis, Working
from grader.course.parts import Curve, Diagram


class Probe(Struct, omit_defaults=True):
    """One practice case."""

    function: str
    arguments: tuple[Any, ...]
    expected: Any
    when: str = ""
    working: Working | None = None


class Check(Struct):
    id: str
    title: str
    weight: float


class Symptoms(Struct):
    """How a misconception behaves on each of its function's probes."""

    function: str
    diagnoses: list[Diagnosis]
    outcomes: list[Any]


class Practice(Struct):
    checks: list[Check]
    probes: dict[str, list[Probe]]  # by check
    parameters: dict[str, list[str]]  # by function
    mistakes: list[Symptoms] = []
    symmetric: list[str] = []  # numeric functions that ignore their first list's order
    figures: list[Curve | Diagram] = []

    def probes_of(self, function: str) -> list[Probe]:
        return [p for probes in self.probes.values() for p in probes if p.function == function]

    def converted(self, convert: Callable[[Any], Any]) -> "Practice":
        """A copy with every argument list and expectation taken to JSON's types, or back."""
        probes = {
            check: [
                structs.replace(
                    p, arguments=tuple(map(convert, p.arguments)), expected=convert(p.expected)
                )
                for p in each
            ]
            for check, each in self.probes.items()
        }
        mistakes = [
            structs.replace(each, outcomes=convert(each.outcomes)) for each in self.mistakes
        ]
        return structs.replace(self, probes=probes, mistakes=mistakes)
