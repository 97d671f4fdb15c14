"""The files of a problem set that follow from its manifest: handouts, and keys for staff."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from grader.bundles.handout import Handouts
from grader.bundles.questions import SHEET_FILE, sheet_page
from grader.core.files import write, write_new
from grader.core.paths import ANSWERS_FILE, HANDOUT_FILE
from grader.course.manifest import Manifest
from grader.marking.hidden import HiddenRubric
from grader.runner.parallel import in_parallel

CLASS_HANDOUT = "handout.zip"


def write_handouts(
    out: Path,
    manifest: Manifest,
    rubric: HiddenRubric,
    students: Sequence[str],
    jobs: int | None,
    advance: Callable[[], None],
    outdated: Mapping[str, bytes] | None = None,
) -> None:
    """With `outdated`, the stubs and data files as they were, existing handouts are renewed."""
    course = rubric.solutions.course
    exercises = course.select(manifest.exercises)
    handouts = Handouts(rubric, exercises, manifest)

    def hand_out(student: str) -> None:
        folder, paper = out / "handouts" / student, manifest.paper(student)
        key = sheet_page(course.title, exercises, paper, student, manifest.set_id, reveal=True)
        write(out / "private" / "keys" / f"{student}.html", key)
        if outdated is None:
            write_new(folder, handouts.common | handouts.own_files(paper, student))
        elif folder.is_dir():
            _renew(folder, handouts.common | handouts.own_files(paper, student), outdated)

    for _ in in_parallel(hand_out, students, jobs):
        advance()
    write(out / CLASS_HANDOUT, handouts.for_the_class(manifest))


def _renew(folder: Path, files: Mapping[str, str | bytes], outdated: Mapping[str, bytes]) -> None:
    """Someone may have worked in this very folder, so what they could have typed in is kept."""
    for name, content in files.items():
        data, path = content.encode() if isinstance(content, str) else content, folder / name
        if outdated.get(name) == data:
            continue
        there = path.read_bytes() if path.is_file() else None
        is_ours = name in (SHEET_FILE, HANDOUT_FILE, "pyproject.toml") or name.startswith("engine/")
        is_blank = name == ANSWERS_FILE and not _has_answers(there or b"")
        if there != data and (is_ours or is_blank or there in (None, outdated.get(name))):
            write(path, data)


def _has_answers(form: bytes) -> bool:
    lines = (line.strip() for line in form.splitlines())
    return any(
        line and not line.startswith((b"#", b"set:")) and not line.endswith((b":", b": |"))
        for line in lines
    )
