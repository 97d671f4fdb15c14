"""Works out whose work a student's command is about, and which course it belongs to."""

import contextlib
import os
from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import Struct

from grader.core.errors import GraderError
from grader.core.files import write
from grader.core.paths import HANDOUT_FILE, SHEETS_FILE, STATE_FOLDER
from grader.core.result import Location
from grader.core.text import as_typed_in_a_shell
from grader.course.asked import Paper
from grader.course.handout import Handout, read_handout
from grader.course.loader import COURSE_FILE
from grader.course.model import Course, Exercise
from grader.course.stored import read_stored
from grader.course.trust import enclosing_course, find_course, found_course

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
    faulty_lines: dict[str, list[Location]] = {}  # by exercise, as the last check found them
    pointed_at: dict[str, list[Location]] = {}  # those of them that a hint has marked


class Workspace(Struct):
    path: Path  # the work
    outline: Course | Handout
    exercises: list[Exercise]
    student: str
    is_home: bool  # a workspace, handout or course, where progress may be kept
    paper: Paper | None = None  # a student's own variant, from a problem set
    set_id: str | None = None
    is_bare: bool = False  # just the current folder, with no work in it
    in_place: bool = False  # the work is the stubs of a course, edited where they are
    is_own: bool = False  # the user's own practice, and not work that was handed in
    withdrawn: list[str] = []  # questions that were taken out of the set
    private: list[Path] = []  # what its code must not be able to read
    part: str = ""  # what chose these exercises, if the user did not

    @property
    def elsewhere(self) -> str:
        """The path to add to a suggested command, if the work is not the current folder."""
        return "" if self.path.resolve() == Path.cwd() else as_typed_in_a_shell(self.path)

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
        self.keep(msgspec.structs.replace(self.progress(), current=exercise))


def find_workspace(
    path: Path | None, course: Path | None, only: Sequence[str], *, anywhere: bool = False
) -> Workspace:
    """Without `anywhere`, there must be work to be found."""
    named = path is not None
    path = path or _nearest_home() or Path()
    student = owner_of(path)
    if (path / HANDOUT_FILE).is_file() and not course:
        handout = read_handout(path)
        if (path / SHEETS_FILE).is_file() and not handout.student and not anywhere:
            raise GraderError(
                "This handout is not yet yours. To get your own questions, run this in it: "
                "grader start . --student YOUR-ID"
            )
        chosen = handout.select(only)
        return Workspace(
            path,
            handout,
            chosen,
            handout.student or student,
            True,
            is_own=not named,
            withdrawn=handout.withdrawn,
        )
    has_marker = (path / WORKSPACE_FILE).is_file()
    marker = read_marker(path) if has_marker and not course else WorkspaceFile()
    outline = _recorded_course(marker, path, named) if marker.course else find_course(course)
    is_around = path.resolve() == enclosing_course(Path())
    in_place = path.resolve() == outline.root or (is_around and not has_marker and not course)
    is_home = has_marker or is_around
    is_bare = not (named or is_home or any(each.suffix in WORK_SUFFIXES for each in path.iterdir()))
    if is_bare and not anywhere:
        raise GraderError(
            "There are no exercises in this folder. Change to the folder with your work, "
            "or make one with `grader start work`."
        )
    exercises = outline.select(only or marker.only)
    workspace = Workspace(
        path, outline, exercises, student, is_home, is_bare=is_bare, in_place=in_place
    )
    workspace.is_own = marker.made_at == str(path.resolve()) or (in_place and not named)
    if not only and len(exercises) < len(outline.exercises):
        workspace.part = (
            f"This is a part of the course: {len(exercises)} of its {len(outline.exercises)} "
            f"exercises, as chosen by {(path / WORKSPACE_FILE).as_posix()}."
        )
    return workspace


def read_marker(folder: Path) -> WorkspaceFile:
    fix = "Delete it, and run `grader start` again."
    return read_stored(folder / WORKSPACE_FILE, WorkspaceFile, fix)


def owner_of(path: Path) -> str:
    name = path.resolve().stem if path.is_file() else path.resolve().name
    return name.encode(errors="replace").decode()


def _nearest_home() -> Path | None:
    for folder in (Path.cwd(), *Path.cwd().parents):
        if any((folder / mark).is_file() for mark in (HANDOUT_FILE, WORKSPACE_FILE, COURSE_FILE)):
            return Path(os.path.relpath(folder))
    return None


def _recorded_course(marker: WorkspaceFile, path: Path, named: bool) -> Course:
    """Work that was handed in does not choose what marks it, even among trusted courses."""
    if named and marker.made_at != str(path.resolve()):
        raise GraderError(
            f"{path} was started from the course at {marker.course}. "
            "Name the course to use with --course."
        )
    return found_course(Path(marker.course))
