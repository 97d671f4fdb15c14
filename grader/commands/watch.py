"""Marks again on every save, and walks the student through the course."""

import contextlib
import os
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import watchfiles
from msgspec import structs

from grader.core.errors import GraderError
from grader.core.result import Result
from grader.course.hints import next_hint, remember_repairs
from grader.course.model import Exercise
from grader.course.workspace import WORK_SUFFIXES, Workspace
from grader.marking.investigation import Detail
from grader.marking.session import Session, read_work
from grader.reports import terminal
from grader.reports.screen import show
from grader.runner.launcher import Launcher
from grader.submission.model import Submission

_QUIET_MS = 8  # an editor's rename, write and chmod count as one save
_KEY_POLL_MS = 40


class Watcher:
    def __init__(self, session: Session, *, reveal: bool) -> None:
        self._verdict_only = Detail(search=False, reveal=reveal)
        self._in_full = Detail(search_when_named=True, reveal=reveal)
        self.session, self.workspace = session, session.workspace
        self.submission = Submission()
        self.result: Result | None = None
        self.current = ""
        self.news = ""

    def run(self, read_key: Callable[[], str]) -> None:
        files = [self.workspace.file_of(each) for each in self.workspace.exercises]
        folders = {self.workspace.path, *(file.parent for file in files if file.parent.is_dir())}
        saves = watchfiles.watch(
            *folders,
            watch_filter=lambda _, path: _is_work(Path(path)),
            step=_QUIET_MS,
            debounce=200,
            rust_timeout=_KEY_POLL_MS,
            yield_on_timeout=True,
            recursive=False,
        )
        for turn, changes in enumerate(saves):
            if changes or not turn:  # the first marking waits for the watcher, so no save is missed
                self.mark_changes()
            match read_key().lower():
                case "q":
                    return
                case "h" if self.current:
                    self.draw(next_hint(self.workspace, self.current))
                case "l" if self.result:
                    show(terminal.with_keys(terminal.progress(self.result), []), fresh=True)
                case "n" if self.result:
                    self.move_on()
                    self.draw()
                    self.look_closer()
                case "t":
                    self.look_closer(trace=True)
                case "\n" | "\r":
                    self.draw()

    def mark_changes(self) -> None:
        try:
            self._mark_changes()
        except GraderError as error:
            show(terminal.with_keys("", [str(error)]), fresh=True)

    def _mark_changes(self) -> None:
        before, self.submission = self.submission, read_work(self.workspace)
        everything = self.workspace.exercises
        changed = [e for e in everything if _work_on(e, before) != _work_on(e, self.submission)]
        self.mark(changed if self.result and changed else everything)
        self.choose([each.id for each in changed])
        self.draw()
        if self.news or not self.current:  # other exercises may import what has just changed
            shown = self.screen([])
            self.mark(everything)
            if self.current not in self.unfinished():
                self.move_on()
            if self.screen([]) != shown:
                self.draw()
        self.look_closer()

    def look_closer(self, *, trace: bool = False) -> None:
        """The search takes longer than the verdict, so it comes after that is drawn."""
        sheets = self.result.exercises if self.result else []
        item = next((each.next_item for each in sheets if each.id == self.current), None)
        if item and item.kind == "check" and item.status != "missing":
            assert self.result
            shown, exercise = self.screen([]), self.workspace.outline.exercise(self.current)
            self.mark([exercise], structs.replace(self._in_full, always_trace=trace))
            remember_repairs(self.workspace, self.result)
            if self.screen([]) != shown:
                self.draw()

    def unfinished(self) -> list[str]:
        return [each.id for each in self.result.exercises if each.next_item] if self.result else []

    def choose(self, changed: list[str]) -> None:
        """Stay with what the student is editing until it is done."""
        assert self.result
        self.news, done = "", self.current
        edited = [name for name in changed if name in self.unfinished()]
        if not self.current:
            self.current = self.result.next_exercise.id if self.result.next_exercise else ""
        elif edited:
            self.current = self.current if self.current in edited else edited[0]
        elif self.current not in self.unfinished():
            self.move_on()
            self.news = f"{done} is done."

    def mark(self, exercises: list[Exercise], detail: Detail | None = None) -> None:
        result = self.session.mark(self.submission, exercises, detail or self._verdict_only)
        if self.result:
            fresh = {each.id: each for each in result.exercises}
            result.exercises = [fresh.get(each.id, each) for each in self.result.exercises]
            result.add_up()
        self.result = result

    def move_on(self) -> None:
        assert self.result
        sheets = self.result.exercises
        here = next((at for at, each in enumerate(sheets) if each.id == self.current), -1)
        onward = [*sheets[here + 1 :], *sheets[: here + 1]]
        self.current = next((each.id for each in onward if each.next_item), "")
        self.news = ""

    def screen(self, hints: list[str]) -> str:
        assert self.result
        return terminal.watching(
            self.result, self.current, self.workspace.elsewhere, self.news, hints
        )

    def draw(self, hints: list[str] | None = None) -> None:
        if self.result:
            show(self.screen(hints or []), fresh=True)
            self.workspace.move_to(self.current)


def _work_on(exercise: Exercise, submission: Submission) -> object:
    source = [submission.modules[home] for home in submission.homes.get(exercise.id, {}).values()]
    answers = submission.answers.given.get(exercise.id, {})
    return source, {question: answer.text for question, answer in answers.items()}


def _is_work(path: Path) -> bool:
    return path.suffix in WORK_SUFFIXES and not path.name.startswith(".")


@contextlib.contextmanager
def _keyboard() -> Iterator[Callable[[], str]]:
    """Yields a function that returns the key just pressed, if any, without waiting."""
    if not sys.stdin.isatty():
        yield lambda: ""
    elif sys.platform == "win32":
        import msvcrt

        yield lambda: msvcrt.getwch() if msvcrt.kbhit() else ""
    else:
        import select
        import termios
        import tty

        def read_key() -> str:
            is_ready = select.select([0], [], [], 0)[0]
            # End of input means that the terminal has gone.
            return (os.read(0, 1).decode("latin-1") or "q") if is_ready else ""

        saved = termios.tcgetattr(0)
        tty.setcbreak(0)
        try:
            yield read_key
        finally:
            termios.tcsetattr(0, termios.TCSADRAIN, saved)


def watch(workspace: Workspace, *, reveal: bool) -> None:
    with (
        Launcher(workspace.outline.environment) as launcher,
        _keyboard() as read_key,
        contextlib.suppress(KeyboardInterrupt),
    ):
        Watcher(Session(workspace, launcher), reveal=reveal).run(read_key)
