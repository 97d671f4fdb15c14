"""Carries a course's corrections into a set that has been handed out."""

import itertools
import shutil
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

from grader.bundles.problem_set import write_handouts
from grader.core.errors import CourseError
from grader.core.files import write
from grader.core.outputs import locked
from grader.core.result import points
from grader.course.asked import Asked
from grader.course.cases import is_current, read_frozen
from grader.course.loader import load_course
from grader.course.manifest import (
    COURSE_COPY,
    MANIFEST,
    Manifest,
    PackedPaper,
    changed_files,
    digests_of,
    read_manifest,
)
from grader.course.model import Course, Exercise
from grader.course.questions import Examiner
from grader.course.rekeying import Rekeyer, key_differs
from grader.course.stubs import signatures, stub_to_hand_out
from grader.course.trust import find_course
from grader.marking.hidden import HiddenRubric
from grader.runner.parallel import in_parallel

_NEXT_COPY = COURSE_COPY.with_name("course.next")


def amend(
    out: Path, root: Path, jobs: int | None, advance: Callable[[int, int], None]
) -> list[str]:
    """Returns what changed, as lines to print."""
    read_manifest(out)  # so that a folder that is no set is left untouched
    with locked(out):
        if not (out / COURSE_COPY).exists() and (out / _NEXT_COPY).exists():  # stopped half way
            (out / _NEXT_COPY).rename(out / COURSE_COPY)
        manifest, old = read_manifest(out), load_course(out / COURSE_COPY)
        new = old if root.resolve() == old.root else find_course(root)
        files = new.files()
        changed = changed_files(manifest.digests or digests_of(old.files()), digests_of(files))
        if not changed and new is old and not manifest.digests:
            changed = list(files)  # format 1 cannot tell which were edited in place
        if not changed:
            return ["The set already matches this course, so nothing was changed."]

        kept = [name for name in manifest.exercises if name in new.functions]
        if not kept:
            raise CourseError(f"{root} has none of the set's exercises. Name the set's own course.")
        exercises = new.select(kept)
        said = [f"{name}: removed." for name in manifest.exercises if name not in kept]
        said += [line for each in exercises for line in _code_changes(old, new, each)]
        rubric = _sound_rubric(new, exercises)
        outdated = _handed_out(old, manifest)
        done, steps = itertools.count(1), 2 * len(manifest.students)

        def step() -> None:
            advance(next(done), steps)

        touched = [each for each in exercises if _is_touched(each, new, changed)]
        said += _rekey(manifest, old, rubric, touched, kept, jobs, step)
        manifest.exercises = [each.id for each in exercises]
        manifest.digests = digests_of(files)
        if manifest.made_from is not None and new is not old:
            manifest.made_from = list(dict.fromkeys([*manifest.made_from, str(new.root)]))
        manifest.amendments += 1
        # The manifest goes last, so that a run that is stopped is simply run again.
        write_handouts(out, manifest, rubric, list(manifest.students), jobs, step, outdated)
        earlier = _replace_course(out, manifest, files)
    shown = ", ".join(changed[:8]) + (f" and {len(changed) - 8} more" if len(changed) > 8 else "")
    return [f"Changed files: {shown}.", *said, f"The earlier version is kept in {earlier}."]


def _is_touched(exercise: Exercise, course: Course, changed: list[str]) -> bool:
    """Whether its questions could depend on any of these files."""
    owners = {each.id for each in course.lineage(exercise)}
    paths = (name.split("/") for name in changed if not name.endswith(("checks.py", "cases.json")))
    return any(len(steps) < 3 or steps[1] in owners for steps in paths)


def _code_changes(old: Course, new: Course, exercise: Exercise) -> Iterator[str]:
    before, after = old.exercise(exercise.id).code, exercise.code
    if not after:
        if before:
            yield f"{exercise.id}: the code is removed."
        return
    if edit := _what_is_asked_anew(old, new, exercise):
        raise CourseError(
            f"{new.public(exercise, 'exercise.yaml')}: {edit}, and what students were asked "
            "cannot change. Undo that, or make a new set."
        )
    if before and before.points != after.points:
        now_worth, was_worth = points(after.points), points(before.points)
        yield f"{exercise.id}: the code is worth {now_worth}, and was {was_worth}."


def _what_is_asked_anew(old: Course, new: Course, exercise: Exercise) -> str:
    """Empty if code that was right for the old course still is."""
    before, after = old.exercise(exercise.id).code, exercise.code
    assert after
    if not before or not set(after.functions) <= set(before.functions):
        return "it asks for more code"
    if not set(after.forbid) <= set(before.forbid):
        return "it forbids more"
    if not set(after.files) <= set(before.files):
        return "it needs a file that was not shipped"
    was, now = (
        signatures(each.public(exercise, exercise.file).read_bytes()) for each in (old, new)
    )
    if any(was[name] != now[name] for name in was.keys() & now.keys()):
        return "a function takes other parameters"
    if not set(old.packages) <= set(new.packages):
        return "a package that students could use is gone"
    return ""


def _sound_rubric(course: Course, exercises: list[Exercise]) -> HiddenRubric:
    rubric = HiddenRubric(course, exercises)
    for exercise in filter(rubric.covers, exercises):
        if not is_current(read_frozen(rubric.solutions, exercise), rubric.solutions, exercise):
            inputs = course.private(exercise, "inputs.py")
            raise CourseError(
                f"{inputs} has changed since its cases were drawn. Run `grader freeze`."
            )
        for check in rubric.checks(exercise):
            rubric.of(exercise).prove(check)
    return rubric


def _handed_out(course: Course, manifest: Manifest) -> dict[str, bytes]:
    exercises = course.select([name for name in manifest.exercises if name in course.functions])
    stubs = {e.file: stub_to_hand_out(course, e, exercises).encode() for e in exercises if e.code}
    return stubs | course.data_files


def _rekey(
    manifest: Manifest,
    old: Course,
    rubric: HiddenRubric,
    touched: list[Exercise],
    kept: list[str],
    jobs: int | None,
    step: Callable[[], None],
) -> list[str]:
    rekeyers = {
        each.id: Rekeyer(
            Examiner(rubric.solutions, each),
            old.exercise(each.id),
            manifest.tables.get(each.id, {}),
        )
        for each in touched
    }

    def rekeyed(student: str) -> tuple[PackedPaper, list[tuple[str, str]]]:
        before = manifest.paper(student)
        after = {name: before.get(name, []) for name in kept}
        after |= {name: rekeyer.paper(after[name]) for name, rekeyer in rekeyers.items()}
        now = {(name, asked.id): asked for name, each in after.items() for asked in each}
        changes = [
            (f"{name}.{asked.id}", change)
            for name, each in before.items()
            for asked in each
            for change in _changes(asked, now.get((name, asked.id)))
        ]
        return manifest.pack({name: each for name, each in after.items() if each}), changes

    tally = Counter[tuple[str, str]]()
    students = list(manifest.students)
    # All are worked out before the manifest takes any, since each reads its old diagnoses.
    papers = []
    for paper, changes in in_parallel(rekeyed, students, jobs):
        papers.append(paper)
        tally.update(changes)
        step()
    for student, paper in zip(students, papers, strict=True):
        manifest.students[student].paper = manifest.take(paper)
    manifest.withdrawn += [name for name, change in tally if change == "removed"]
    return [
        f"{name}: {change}, for {count} of {len(students)} students."
        for (name, change), count in sorted(tally.items())
    ]


def _changes(before: Asked, after: Asked | None) -> Iterator[str]:
    if after is None:
        yield "removed"
        return
    if key_differs(before, after):
        yield "the key is different"
    if before.points != after.points:
        yield f"worth {points(after.points)}, and was {points(before.points)}"
    if (before.text, before.options) != (after.text, after.options):
        yield "reworded"
    if before.decimals != after.decimals:
        yield f"marked to {after.decimals} decimals, and was to {before.decimals}"


def _replace_course(out: Path, manifest: Manifest, files: dict[str, bytes]) -> Path:
    """Returns where the earlier version now is."""
    shutil.rmtree(out / _NEXT_COPY, ignore_errors=True)
    for name, data in files.items():
        write(out / _NEXT_COPY / name, data)
    versions = (out / "private" / "earlier" / str(number) for number in itertools.count(1))
    earlier = next(each for each in versions if not (each / "course").exists())
    write(earlier / MANIFEST.name, (out / MANIFEST).read_bytes())
    (out / COURSE_COPY).rename(earlier / "course")
    (out / _NEXT_COPY).rename(out / COURSE_COPY)
    write(out / MANIFEST, manifest.encoded())
    return earlier
