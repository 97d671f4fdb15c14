"""Which course a command uses. A course's code runs unconfined, so no hand-in may choose one."""

import contextlib
from pathlib import Path

import click

from grader.core.errors import GraderError
from grader.core.files import write
from grader.core.paths import BUNDLED, files_under
from grader.core.text import as_typed_in_a_shell
from grader.course.loader import COURSE_FILE, load_course
from grader.course.model import Course


def _record() -> Path:
    return Path(click.get_app_dir("impurity-lab"), "courses.txt")


def known_courses() -> list[Path]:
    """Those that this user has made or named."""
    with contextlib.suppress(OSError):
        return list(map(Path, _record().read_text("utf-8", "replace").splitlines()))
    return []


def remember(root: Path) -> None:
    known, root = known_courses(), root.resolve()
    if root not in (BUNDLED, *known) and str(root).isprintable():
        with contextlib.suppress(GraderError):  # with no home folder, it must be named each time
            write(_record(), "".join(f"{each}\n" for each in (*known, root)))


def enclosing_course(start: Path) -> Path | None:
    folders = (start.resolve(), *start.resolve().parents)
    return next((folder for folder in folders if (folder / COURSE_FILE).is_file()), None)


def find_course(named: Path | None) -> Course:
    """The one named; else the one around the current folder; else the bundled one."""
    if named:
        course = load_course(named)
        remember(named)
        return course
    return found_course(enclosing_course(Path()) or BUNDLED)


def own_course(root: Path | None) -> Course:
    """A course that the user chose, for commands that write in it."""
    if not root and not enclosing_course(Path()):
        raise GraderError(
            "You are not in a course. Change to one, or make one with `grader new course DIR`."
        )
    course = find_course(root)
    if not root and course.root != enclosing_course(Path()):  # a copy of the bundled one
        raise GraderError("To write in this course, name it once: add --course .")
    return course


def found_course(root: Path) -> Course:
    """A course that was come upon, and not named on the command line."""
    if root.resolve() in (BUNDLED, *known_courses()):
        return load_course(root)
    if _is_a_copy_of_the_bundled(root):
        return load_course(BUNDLED)
    raise GraderError(
        f"{root} is a course that you have not used before, and a course's code runs with no "
        f"sandbox. If you trust it, name it once: add --course {as_typed_in_a_shell(root)}. If it "
        "came with someone's work, give --course your own course instead."
    )


def _is_a_copy_of_the_bundled(root: Path) -> bool:
    """Apart from its stubs, which a student may have filled in."""

    def contents(folder: Path) -> dict[str, bytes]:
        public = files_under(folder / "exercises").items()
        return {name: data for name, data in public if not name.endswith(".py")} | {
            f"/{name}": data for name, data in files_under(folder / "solutions").items()
        }

    return (root / COURSE_FILE).is_file() and contents(root) == contents(BUNDLED)
