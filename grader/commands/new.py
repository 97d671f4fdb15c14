"""Starts a private course, or an exercise in one."""

from pathlib import Path

from grader.commands.freeze import freeze
from grader.core.errors import GraderError
from grader.core.files import write_new
from grader.core.outputs import require_free
from grader.core.paths import BUNDLED
from grader.course.loader import COURSE_FILE, id_fault, load_course
from grader.course.model import Course
from grader.course.stubs import clean_stub
from grader.course.trust import remember
from grader.reports.rendering import render

_PUBLIC_SCAFFOLD = {"exercise.yaml": "exercise.yaml", "stub.py": "{}.py"}
_PRIVATE_SCAFFOLD = {
    "reference.py": "{}.py",
    "checks.py": "checks.py",
    "inputs.py": "inputs.py",
    "mistakes.py": "mistakes.py",
}


def new_course(folder: Path, *, empty: bool) -> None:
    require_free(folder, "course")
    remember(folder)
    if empty:
        settings = render("scaffold/course.yaml.j2", title=folder.resolve().name)
        write_new(folder, {COURSE_FILE.as_posix(): settings})
        (folder / "solutions").mkdir()
        return
    bundled = load_course(BUNDLED)
    for exercise in bundled.exercises:
        if exercise.code:
            clean_stub(bundled, exercise)
    # Without its cases, so that an interrupted copy is never marked on the public ones.
    files = bundled.files()
    write_new(
        folder, {name: data for name, data in files.items() if not name.endswith("cases.json")}
    )
    freeze(load_course(folder), [], fresh=True)


def new_exercise(course: Course, name: str) -> list[str]:
    if fault := id_fault(name, course):
        raise GraderError(fault)
    files: dict[str, str] = {}
    for half, scaffold in (("exercises", _PUBLIC_SCAFFOLD), ("solutions", _PRIVATE_SCAFFOLD)):
        if (course.root / half / name).exists():
            raise GraderError(f"{course.root / half / name} is already there. Choose another id.")
        files |= {
            f"{half}/{name}/{file.format(name)}": render(f"scaffold/{template}.j2", id=name)
            for template, file in scaffold.items()
        }
    write_new(course.root, files)
    freeze(load_course(course.root), [name], fresh=True)
    return list(files)
