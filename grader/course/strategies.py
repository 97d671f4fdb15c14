"""The two uses of Hypothesis: drawing cases to freeze, and shrinking a failure to show."""

import contextlib
import random
import tempfile
import time
from collections.abc import Callable, Iterator
from typing import Any

import hypothesis
from hypothesis import HealthCheck, Phase, configuration

from grader.core import codec
from grader.core.practice import Probe
from grader.core.values import Call
from grader.course.parts import Family

SHRINK_CALLS = 400
SHRINK_SECONDS = 1.0  # of our own CPU, so that a busy machine finds the same example

_SETTINGS = hypothesis.settings(
    database=None,
    deadline=None,
    derandomize=False,
    suppress_health_check=list(HealthCheck),
    verbosity=hypothesis.Verbosity.quiet,
)


class _EnoughError(BaseException):
    """Passes through Hypothesis, which catches every Exception."""


@contextlib.contextmanager
def _scratch_home() -> Iterator[None]:
    # Hypothesis would otherwise leave a .hypothesis folder in the student's workspace.
    with tempfile.TemporaryDirectory() as home:
        configuration.set_hypothesis_home_dir(home)
        try:
            yield
        finally:
            configuration.set_hypothesis_home_dir(None)


def draw(family: Family, count: int, seed: str) -> list[bytes]:
    """Up to `count` different cases, packed."""
    found: dict[bytes, None] = {}

    @hypothesis.seed(seed)
    @hypothesis.settings(_SETTINGS, max_examples=count * 4, phases=[Phase.generate])
    @hypothesis.given(family.strategy)
    def collect(case: Any) -> None:
        found[codec.pack(Call.of(case))] = None
        if len(found) >= count:
            raise _EnoughError

    with _scratch_home(), contextlib.suppress(_EnoughError):
        collect()
    return list(found)


def smallest(
    family: Family, probe_of: Callable[[Call], Probe], fails: Callable[[Probe], bool]
) -> Probe | None:
    """The smallest failing case that can be found within the budget."""
    failing: list[Probe] = []
    calls = 0
    deadline = time.process_time() + SHRINK_SECONDS

    def condition(case: Any) -> bool:
        nonlocal calls
        calls += 1
        if calls > SHRINK_CALLS or time.process_time() > deadline:
            raise _EnoughError
        if failed := fails(probe := probe_of(Call.of(case))):
            failing.append(probe)
        return failed

    settings = hypothesis.settings(
        _SETTINGS, max_examples=SHRINK_CALLS, phases=[Phase.generate, Phase.shrink]
    )
    with _scratch_home(), contextlib.suppress(_EnoughError, hypothesis.errors.NoSuchExample):
        hypothesis.find(family.strategy, condition, settings=settings, random=random.Random(0))
    return min(reversed(failing), key=lambda probe: len(probe.packed), default=None)
