"""One pytest session that collects a course's checks once, and runs them for every student."""

import contextlib
import inspect
import os
from collections.abc import Callable, Iterator, Sequence
from typing import Any, TypeVar

import pytest

from grader.core.errors import CourseError
from grader.core.practice import Check
from grader.course.model import Exercise
from grader.course.solutions import Solutions
from grader.marking import fixtures

T = TypeVar("T")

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


class Session:
    """A pytest plugin that hands the collected checks to `body`, in place of running them once."""

    def __init__(self, solutions: Solutions, body: Callable[["Session"], Any]) -> None:
        self.solutions = solutions
        self.checks: dict[str, list[Check]] = {}
        self._body = body
        self._items: dict[tuple[str, str], pytest.Function] = {}
        self._plain: set[pytest.Function] = set()
        self._raised: BaseException | None = None
        self._returned: list[Any] = []
        self._failure: BaseException | None = None

    def run(self, exercise: Exercise, check: Check, **values: Any) -> BaseException | None:
        """Run one check with these fixture values, and return what it raised."""
        item = self._items[exercise.id, check.id]
        if item in self._plain:  # nothing to set up, and pytest's protocol costs more than a check
            item.funcargs = values
            try:
                item.runtest()
            except (Exception, pytest.fail.Exception, pytest.skip.Exception) as failure:
                return failure
            return None
        item.config.stash[fixtures.CURRENT] = values
        self._failure = None
        item.config.hook.pytest_runtest_protocol(item=item, nextitem=None)
        return self._failure

    def pytest_configure(self, config: pytest.Config) -> None:
        config.stash[fixtures.CURRENT] = {}

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> pytest.TestReport:
        # pytest's own report would format a traceback: slow, and full of the course's source.
        if call.excinfo and not self._failure:
            self._failure = call.excinfo.value
        outcome: Any = "failed" if call.excinfo else "passed"
        return pytest.TestReport(item.nodeid, ("", 0, ""), {}, outcome, None, call.when)  # type: ignore[arg-type]

    def pytest_exception_interact(self, node: pytest.Collector, call: pytest.CallInfo[Any]) -> None:
        if call.when == "collect" and call.excinfo:
            error = call.excinfo.value
            cause = error.__cause__ or error
            self._raised = (
                cause if isinstance(cause, CourseError) else self.solutions.fault(node.path, cause)
            )

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        try:
            if not self._raised:
                for item in session.items:
                    self._register(item)
                self._returned.append(self._body(self))
        except BaseException as error:  # raised again outside, where pytest will not dress it up
            self._raised = error
        return True

    def _register(self, item: pytest.Item) -> None:
        assert isinstance(item, pytest.Function)
        name = item.name.removeprefix("test_")
        marker = item.get_closest_marker("weight")
        weight = marker.args[0] if marker and marker.args else 1
        if not isinstance(weight, int | float) or not 0 < weight < 1e9:
            raise CourseError(
                f"{item.path}: {item.name} has the weight {weight!r}. Give a number above 0."
            )
        about = inspect.getdoc(item.function) or name.replace("_", " ").capitalize()
        title = " ".join(about.split("\n\n")[0].split())
        exercise = item.path.parent.name
        if self._items.setdefault((exercise, name), item) is not item:
            raise CourseError(f"{item.path}: two checks are called {item.name}. Rename one.")
        marks = {mark.name for mark in item.iter_markers()}
        asked = {*item.fixturenames} - {"request"} | {*inspect.signature(item.function).parameters}
        if asked <= _OUR_FIXTURES and marks <= {"weight"}:
            self._plain.add(item)
        self.checks.setdefault(exercise, []).append(Check(name, title, weight))


def with_session(
    solutions: Solutions, exercises: Sequence[Exercise], body: Callable[[Session], T]
) -> T:
    course = solutions.course
    paths = [str(course.private(each, "checks.py")) for each in exercises if each.code]
    session = Session(solutions, body)
    if not paths:
        return body(session)
    place = ["-c", os.devnull, "--rootdir", str(course.root), "--confcutdir", str(course.root)]
    with _undisturbed():
        code = pytest.main([*_OPTIONS, *place, *paths], plugins=[fixtures, session])
    if session._raised:
        raise session._raised
    if code == pytest.ExitCode.INTERRUPTED:
        raise KeyboardInterrupt
    if not session._returned:
        raise CourseError(
            f"pytest could not load the checks in {solutions.folder}. Run pytest on each checks.py."
        )
    returned: T = session._returned[0]
    return returned


@contextlib.contextmanager
def _undisturbed() -> Iterator[None]:
    """Hide the settings that a user keeps for their own pytest runs."""
    saved = {name: os.environ.pop(name) for name in list(os.environ) if name.startswith("PYTEST_")}
    try:
        yield
    finally:
        os.environ.update(saved)
