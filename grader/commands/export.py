"""Packs an assignment for a platform that will run the grader."""

from pathlib import Path

import msgspec

from grader.bundles.engine import engine_files
from grader.bundles.handout import Handouts
from grader.classroom.overrides import BLANK_OVERRIDES
from grader.classroom.students import issued_students
from grader.core.errors import GraderError
from grader.core.files import write, write_new
from grader.core.outputs import claim, replace_outputs, require_free, require_replaceable
from grader.core.paths import STATE_FOLDER
from grader.core.zips import zipped
from grader.course.assignment import Assignment
from grader.course.manifest import COURSE_COPY, MANIFEST
from grader.course.questions import lesson_paper
from grader.marking.hidden import HiddenRubric
from grader.reports.rendering import render

Files = dict[str, str | bytes]

_PIPELINES = {"github": ".github/workflows/grader.yml", "gitlab": ".gitlab-ci.yml"}


def _private_files(assignment: Assignment) -> Files:
    """The engine, and all that it needs to mark, laid out as in a set."""
    files = engine_files(assignment.course.packages)
    files |= {
        (COURSE_COPY / name).as_posix(): data for name, data in assignment.course.files().items()
    }
    if assignment.manifest:
        # The course that it was made from is not on the machine that will use this.
        files[MANIFEST.as_posix()] = msgspec.structs.replace(
            assignment.manifest, made_from=[]
        ).encoded()
    return files


def _only(assignment: Assignment) -> str:
    return ",".join(each.id for each in assignment.exercises)


def gradescope(assignment: Assignment, out: Path) -> None:
    if out.is_dir():
        raise GraderError(
            f"{out} is a folder. Give the zip's name, such as {out / 'autograder.zip'}."
        )
    require_replaceable(out)
    scripts = {
        name: render(f"gradescope/{name}.j2", only=_only(assignment))
        for name in ("setup.sh", "run_autograder")
    }
    write(out, zipped(scripts | _private_files(assignment)))


def site(assignment: Assignment, out: Path) -> None:
    from grader.bundles.site import site_files

    require_free(out, "site")
    files = site_files(assignment)
    claim(out, "site")
    replace_outputs(out, files)


def pipelines(assignment: Assignment, platform: str, out: Path) -> None:
    source = "--set ." if assignment.manifest else f"--course {COURSE_COPY.as_posix()}"
    values = {"platform": platform, "options": f"{source} --only {_only(assignment)}"}
    student: Files = {_PIPELINES[platform]: render(f"pipelines/{platform}-student.yml.j2")}
    if not assignment.manifest:  # a set's students have their handouts already
        rubric = HiddenRubric(assignment.course, assignment.exercises)
        paper = lesson_paper(rubric.solutions, assignment.exercises)
        handouts = Handouts(rubric, assignment.exercises)
        student |= handouts.common | handouts.own_files(paper)
    staff = _private_files(assignment) | {
        _PIPELINES[platform]: render(f"pipelines/{platform}-staff.yml.j2", **values),
        "clone.sh": render("pipelines/clone.sh.j2"),
        "README.md": render("pipelines/README.md.j2", **values),
        ".gitignore": ".venv/\nsubmissions/\nmarks/\n",
    }
    belongs_to = out / STATE_FOLDER / "assignment"
    before = belongs_to.read_text("utf-8") if belongs_to.is_file() else None
    if before not in (None, str(assignment.identity)):
        raise GraderError(
            f"{out} was made for {before}, and this is {assignment.identity}. Choose a new folder."
        )
    claim(out, "pipelines")
    write(belongs_to, str(assignment.identity))
    halves = {"student": student, "staff": staff}
    replace_outputs(
        out, {f"{half}/{name}": data for half in halves for name, data in halves[half].items()}
    )
    lists = {
        "repositories.txt": render(
            "pipelines/repositories.txt.j2", students=issued_students(assignment.manifest)
        ),
        "overrides.csv": BLANK_OVERRIDES,
    }
    write_new(out / "staff", lists)
