"""Works out whose work a student's command is about, and which course it belongs to."""

import contextlib
import os
import shlex
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

from grader.core.errors import GraderError
from grader.core.files import HANDOUT_FILE, STATE_FOLDER, write
from grader.course.loader import COURSE_FILE, enclosing_course, load_course
from grader.course.model import Course, Exercise
from grader.course.stored import read_stored

if TYPE_CHECKING:
    from grader.course.asked import Paper
    from grader.course.handout import Handout

WORKSPACE_FILE = Path(STATE_FOLDER, "workspace.json")
_PROGRESS_FILE = Path(STATE_FOLDER, "progress.json")
WORK_SUFFIXES = (".py", ".ipynb", ".yaml", ".yml")


class WorkspaceFile(Struct, kw_only=True):
    format: int = 1
    course: str = ""  # empty for the bundled course, wherever that is installed
    made_at: str = ""
    only: list[str] = []


class Progress(Struct):
    current: str = ""
    hints_shown: dict[str, int] = {}


class Workspace(Struct):
    path: Path  # the work
    outline: "Course | Handout"
    exercises: list[Exercise]
    student: str
    is_home: bool  # a workspace, handout or course, where progress may be kept
    paper: "Paper | None" = None  # a student's own variant, from a problem set
    set_id: str | None = None
    is_bare: bool = False  # just the current folder, with no work in it

    @property
    def in_place(self) -> bool:
        """Whether the work is the stubs of the very course that marks it."""
        return isinstance(self.outline, Course) and self.outline.root == self.path.resolve()

    @property
    def elsewhere(self) -> str:
        """The path to add to a suggested command, if the work is not the current folder."""
        return "" if self.path.resolve() == Path.cwd() else shlex.quote(str(self.path))

    def file_of(self, exercise: Exercise) -> Path:
        folder = self.path / "exercises" / exercise.id if self.in_place else self.path
        return folder / exercise.file

    @property
    def _progress_file(self) -> Path | None:
        """None if it is a link that leads elsewhere: the folder may be someone else's."""
        file = (self.path / _PROGRESS_FILE).resolve()
        return file if self.is_home and file.is_relative_to(self.path.resolve()) else None

    def progress(self) -> Progress:
        with contextlib.suppress(OSError, ValueError, msgspec.DecodeError):
            if file := self._progress_file:
                return msgspec.json.decode(file.read_bytes(), type=Progress)
        return Progress()

    def keep(self, progress: Progress) -> None:
        if (file := self._progress_file) and progress != self.progress():
            with contextlib.suppress(GraderError):  # a read-only folder can still be marked
                write(file, msgspec.json.encode(progress))

    def move_to(self, exercise: str) -> None:
        self.keep(Progress(exercise, self.progress().hints_shown))


def find_workspace(
    path: Path | None, course: Path | None, only: Sequence[str], *, anywhere: bool = False
) -> Workspace:
    """Without `anywhere`, there must be work to be found."""
    named = path is not None
    path = path or _nearest_home() or Path()
    student = owner_of(path)
    if (path / HANDOUT_FILE).is_file() and not course:
        from grader.course.handout import read_handout

        handout = read_handout(path)
        return Workspace(path, handout, handout.select(only), handout.student or student, True)
    is_home = (path / WORKSPACE_FILE).is_file() or path.resolve() == enclosing_course(Path())
    if (path / WORKSPACE_FILE).is_file():
        marker = read_stored(
            path / WORKSPACE_FILE, WorkspaceFile, "Delete it, and run `grader start` again."
        )
        only = only or ([] if course else marker.only)
        course = course or _recorded_course(marker, path, named)
    outline = load_course(course)
    is_bare = not (named or is_home or any(each.suffix in WORK_SUFFIXES for each in path.iterdir()))
    if is_bare and not anywhere:
        raise GraderError(
            "There are no exercises in this folder. Change to the folder with your work, "
            "or make one with `grader start work`."
        )
    return Workspace(path, outline, outline.select(only), student, is_home, is_bare=is_bare)


def owner_of(path: Path) -> str:
    name = path.resolve().stem if path.is_file() else path.resolve().name
    return name.encode(errors="replace").decode()


def _nearest_home() -> Path | None:
    for folder in (Path.cwd(), *Path.cwd().parents):
        if any((folder / mark).is_file() for mark in (HANDOUT_FILE, WORKSPACE_FILE, COURSE_FILE)):
            return Path(os.path.relpath(folder))
    return None


def _recorded_course(workspace: WorkspaceFile, path: Path, named: bool) -> Path | None:
    """A course's code runs unconfined, so a workspace that was handed in cannot choose one."""
    if not workspace.course:
        return None
    course = Path(workspace.course)
    made_here = workspace.made_at == str(path.resolve()) or not named
    if not made_here or course.resolve().is_relative_to(path.resolve()):
        raise GraderError(
            f"{path} was started from the course at {course}. Name the course to use with --course."
        )
    return course
