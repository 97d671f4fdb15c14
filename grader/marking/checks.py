"""Collects a course's checks with pytest, once, so that they can be run for every student."""

import contextlib
import importlib.util
import inspect
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import pytest

from grader.core.errors import CourseError
from grader.core.practice import Check
from grader.course.model import Exercise
from grader.course.solutions import Solutions
from grader.marking import fixtures

# Nothing outside the course may change a mark, and none of pytest's own reporting is wanted.
_UNUSED_PLUGINS = """
    cacheprovider capture doctest faulthandler junitxml legacypath logging pastebin
    setuponly setupplan stepwise subtests terminal threadexception unittest unraisableexception
    warnings debugging tmpdir
"""
_OUR_FIXTURES = {"student", "reference", "cases"}
_OPTIONS = [
    "--disable-plugin-autoload",
    "--noconftest",
    "--assert=plain",
    "--import-mode=importlib",
    *(f"-pno:{name}" for name in _UNUSED_PLUGINS.split()),
]
_FAILURE = pytest.StashKey[BaseException | None]()


class CollectedCheck:
    def __init__(self, item: pytest.Function) -> None:
        self._item, self.function = item, item.function
        name = item.name.removeprefix("test_")
        marker = item.get_closest_marker("weight")
        weight = marker.args[0] if marker and marker.args else 1
        if not isinstance(weight, int | float) or not 0 < weight < 1e9:
            raise CourseError(
                f"{item.path}: {item.name} has the weight {weight!r}. Give a number above 0."
            )
        about = inspect.getdoc(item.function) or name.replace("_", " ").capitalize()
        self.check = Check(name, " ".join(about.split("\n\n")[0].split()), weight)
        marks = {mark.name for mark in item.iter_markers()}
        self._parameters = list(inspect.signature(item.function).parameters)
        asked = (set(item.fixturenames) - {"request"}) | set(self._parameters)
        is_plain = asked <= _OUR_FIXTURES and marks <= {"weight"}
        self._needs_set_up = not is_plain or inspect.iscoroutinefunction(item.function)

    def run(self, **values: Any) -> BaseException | None:
        """Run the check with these fixture values, and return what it raised."""
        item = self._item
        if self._needs_set_up:
            item.config.stash[fixtures.CURRENT] = values
            item.stash[_FAILURE] = None
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=None)
            return item.stash[_FAILURE]
        try:  # directly, since pytest's whole protocol costs more than most checks do
            item.obj(**{name: values[name] for name in self._parameters})
        except (Exception, pytest.fail.Exception, pytest.skip.Exception) as failure:
            return failure
        return None


class _Collector:
    """A pytest plugin that keeps the checks, and runs none."""

    def __init__(self, solutions: Solutions) -> None:
        self._solutions = solutions
        self.items: list[Any] | None = None
        self.fault: CourseError | None = None

    def pytest_configure(self, config: pytest.Config) -> None:
        config.stash[fixtures.CURRENT] = {}

    @pytest.hookimpl(tryfirst=True)
    def pytest_ignore_collect(self) -> bool:
        """It is never asked about the files that are named, and no others are wanted."""
        return True

    def pytest_exception_interact(self, node: pytest.Collector, call: pytest.CallInfo[Any]) -> None:
        if call.when == "collect" and call.excinfo:
            error = call.excinfo.value
            self.fault = self._solutions.fault(node.path, error.__cause__ or error)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        self.items = session.items
        return True

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> pytest.TestReport:
        # pytest's own report would format a traceback: slow, and full of the course's source.
        if call.excinfo and not item.stash[_FAILURE]:
            item.stash[_FAILURE] = call.excinfo.value
        outcome: Any = "failed" if call.excinfo else "passed"
        return pytest.TestReport(item.nodeid, ("", 0, ""), {}, outcome, None, call.when)  # type: ignore[arg-type]


def collect_checks(
    solutions: Solutions, exercises: Sequence[Exercise]
) -> dict[str, dict[str, CollectedCheck]]:
    """The checks of each exercise that has code, by exercise and then by id."""
    paths = [str(solutions.course.private(each, "checks.py")) for each in exercises if each.code]
    checks: dict[str, dict[str, CollectedCheck]] = {each.id: {} for each in exercises if each.code}
    if not paths:
        return checks
    for item in _collect(solutions, paths):
        collected = CollectedCheck(item)
        known = checks[item.path.parent.name]
        if known.setdefault(collected.check.id, collected) is not collected:
            raise CourseError(f"{item.path}: two checks are called {item.name}. Rename one.")
    return checks


def _collect(solutions: Solutions, paths: list[str]) -> list[pytest.Function]:
    root = str(solutions.course.root)
    place = ["-c", os.devnull, "--rootdir", root, "--confcutdir", root]
    collector = _Collector(solutions)
    for path in paths:  # old bytecode passes for current after an edit that keeps size and time
        with contextlib.suppress(OSError):
            Path(importlib.util.cache_from_source(path)).unlink()
    with _without_pytest_variables():
        code = pytest.main([*_OPTIONS, *place, *paths], plugins=[fixtures, collector])
    if collector.fault:
        raise collector.fault
    if code == pytest.ExitCode.INTERRUPTED:
        raise KeyboardInterrupt
    if collector.items is None:
        raise CourseError(
            f"pytest could not load the checks in {solutions.folder}. Run pytest on each checks.py."
        )
    return collector.items


@contextlib.contextmanager
def _without_pytest_variables() -> Iterator[None]:
    """Hide the settings that a user keeps for their own pytest runs."""
    saved = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("PYTEST_")}
    try:
        yield
    finally:
        os.environ.update(saved)
