"""Everything that feedback needs to know about an exercise, as data that a student may hold."""

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from msgspec import Struct, field, structs

from grader.core import codec
from grader.core.outcome import Batch, LazyCaller, Outcome, room_for
from grader.core.result import Diagnosis, Working
from grader.core.values import Call


class Probe(Struct, omit_defaults=True, dict=True):
    """One practice case."""

    function: str
    arguments: Any  # a Call
    expected: Any
    when: str = ""
    working: Working | None = None
    # What else the check may accept, where it asserts something that data cannot state.
    perhaps: Any = None

    @functools.cached_property
    def packed(self) -> bytes:
        return codec.pack(self.arguments)

    @functools.cached_property
    def room(self) -> int:
        return room_for([self.expected])


def batches_of(probes: Sequence[Probe]) -> Iterator[Batch]:
    for function, group in itertools.groupby(probes, lambda probe: probe.function):
        run = list(group)
        yield Batch(function, [probe.packed for probe in run], max(probe.room for probe in run))


def try_probes(probes: Sequence[Probe], caller: LazyCaller) -> list[Outcome]:
    return [outcome for batch in batches_of(probes) for outcome in caller(batch)]


class Check(Struct):
    id: str
    title: str
    weight: float


class Symptoms(Struct):
    """How a misconception behaves on each of a function's probes."""

    function: str
    diagnoses: list[Diagnosis]
    outcomes: list[Any]


class Scenario(Struct):
    lines: list[str]  # its body, to show as the failing call
    functions: list[str]  # those of the student's that it uses


class Scenarios(Struct):
    """An exercise's `scenarios.py`, which runs beside the student's code."""

    source: str = ""
    by_name: dict[str, Scenario] = {}

    def functions_behind(self, name: str) -> list[str]:
        return self.by_name[name].functions if name in self.by_name else [name]


class Curve(Struct, kw_only=True, tag="curve", dict=True):
    """Draw the student's function over the reference's."""

    of: str
    title: str
    x_label: str
    y_label: str
    points: list[tuple[float, Any]]  # x, and the arguments there
    expected: list[float] = []  # filled in from the reference

    @functools.cached_property
    def batch(self) -> Batch:
        return Batch(self.of, [codec.pack(_listed_call(each)) for _, each in self.points])


class Diagram(Struct, kw_only=True, tag="diagram", dict=True):
    """Draw the nested dicts that the student's function returns."""

    of: str
    title: str
    arguments: Any
    label: str  # the key that names a node
    children: str  # the key whose dict holds its children

    @functools.cached_property
    def batch(self) -> Batch:
        return Batch(self.of, [codec.pack(_listed_call(self.arguments))])


def _listed_call(arguments: Any) -> Call:
    return arguments if isinstance(arguments, Call) else Call(*arguments)


class Practice(Struct):
    checks: list[Check]
    probes: dict[str, list[Probe]]  # by check
    parameters: dict[str, list[str]]  # by function
    mistakes: list[Symptoms] = []
    symmetric: list[str] = []  # numeric functions that ignore their first list's order
    figures: list[Curve | Diagram] = []
    scenarios: Scenarios = field(default_factory=Scenarios)

    def probes_of(self, function: str) -> list[Probe]:
        return [p for probes in self.probes.values() for p in probes if p.function == function]

    def encoded(self) -> "Practice":
        return self.converted(codec.encode, lambda call: codec.encode(_listed_call(call)))

    def decoded(self, decode: Callable[[Any], Any] = codec.decode) -> "Practice":
        def call(data: Any) -> Call:
            return Call(*map(decode, data)) if isinstance(data, list) else Call.of(decode(data))

        return self.converted(decode, call)

    def converted(self, value: Callable[[Any], Any], call: Callable[[Any], Any]) -> "Practice":
        """A copy with every value and every call converted."""

        def probe(old: Probe) -> Probe:
            values = {"expected": value(old.expected), "perhaps": value(old.perhaps)}
            return structs.replace(old, arguments=call(old.arguments), **values)

        def figure(old: Curve | Diagram) -> Curve | Diagram:
            if isinstance(old, Diagram):
                return structs.replace(old, arguments=call(old.arguments))
            return structs.replace(old, points=[(x, call(each)) for x, each in old.points])

        return structs.replace(
            self,
            probes={check: list(map(probe, each)) for check, each in self.probes.items()},
            mistakes=[
                structs.replace(each, outcomes=list(map(value, each.outcomes)))
                for each in self.mistakes
            ],
            figures=list(map(figure, self.figures)),
        )
