"""Makes a problem set: a variant for each student, recorded before any is handed out."""

import hashlib
import itertools
import secrets
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import msgspec

from grader.bundles.problem_set import CLASS_HANDOUT, write_handouts
from grader.classroom.matching import match_ids
from grader.classroom.roster import read_roster
from grader.classroom.students import Student, folded, issued_students
from grader.core.errors import CourseError, GraderError
from grader.core.files import write
from grader.core.outputs import claim, locked, require_free
from grader.course.assignment import Assignment, find_assignment
from grader.course.manifest import COURSE_COPY, MANIFEST, Issued, Manifest, PackedPaper, digests_of
from grader.course.model import Exercise
from grader.course.stubs import clean_stub
from grader.course.tables import names_a_table, read_data_table
from grader.marking.hidden import HiddenRubric
from grader.marking.sound_variants import variants_of
from grader.runner.parallel import in_parallel


def generate(
    out: Path,
    students: Path | int,
    *,
    seed: str | None,
    tables: Sequence[str],
    course: Path | None,
    only: Sequence[str],
    jobs: int | None,
    advance: Callable[[int, int], None],
) -> tuple[int, Manifest]:
    """Returns how many students were added, and the set as it now is."""
    roster = (
        read_roster(students)
        if isinstance(students, Path)
        else [Student(f"student{n + 1:03}") for n in range(students)]
    )
    stamp = _stamp(out)
    extending = stamp is not None
    assignment = (
        find_assignment(None, out, []) if extending else find_assignment(course, None, only)
    )
    manifest = _settings(assignment, seed, only, _own_tables(tables, assignment.exercises), out)
    if not extending:
        require_free(out, "problem-set")
        for exercise in filter(lambda each: each.code, assignment.exercises):
            clean_stub(assignment.course, exercise)
    rubric = HiddenRubric(assignment.course, assignment.exercises)
    new = _follow_roster(roster, manifest)
    steps, done = len(new) + len(roster), itertools.count(1)
    variants = {
        each.id: variants_of(rubric, each, manifest.tables.get(each.id, {}))
        for each in assignment.exercises
        if each.questions
    }

    def draw(student: Student) -> PackedPaper:
        try:
            paper = {name: each.draw(manifest.seed, student.id) for name, each in variants.items()}
        except CourseError as error:
            raise _with_tables(error, tables, manifest) from None
        return manifest.pack(paper)

    for student, paper in zip(new, in_parallel(draw, new, jobs), strict=True):
        details = (student.name, student.email, student.aliases)
        manifest.students[student.id] = Issued(*details, manifest.take(paper), student.group)
        advance(next(done), steps)
    with locked(out):
        _record(out, manifest, assignment, stamp)
        present = [name for name, each in manifest.students.items() if not each.has_left]
        write_handouts(out, manifest, rubric, present, jobs, lambda: advance(next(done), steps))
    return len(new), manifest


def _stamp(out: Path) -> int | None:
    return (out / MANIFEST).stat().st_mtime_ns if (out / MANIFEST).exists() else None


def _with_tables(error: CourseError, options: Sequence[str], manifest: Manifest) -> CourseError:
    """A question that fails on an instructor's own table is that table's fault."""
    for option, (exercise, given) in zip(options, manifest.tables.items(), strict=False):
        if f"{exercise}/exercise.yaml: " in str(error).replace("\\", "/"):
            target = next(iter(given.values()))["target"]
            cause = str(error).partition("exercise.yaml: ")[2]
            return CourseError(
                f"--table {option}, with its last column '{target}' as the target: {cause}"
            )
    return error


def _settings(
    assignment: Assignment,
    seed: str | None,
    only: Sequence[str],
    tables: dict[str, dict[str, Any]],
    out: Path,
) -> Manifest:
    chosen = [each.id for each in assignment.course.select(only)]
    if manifest := assignment.manifest:
        asked = {
            "--seed": (seed, manifest.seed),
            "--only": (only and chosen, manifest.exercises),
            "--table": (tables, manifest.tables),
        }
        for option, (now, before) in asked.items():
            if now and now != before:
                raise GraderError(
                    f"{out} is a set that was made with another {option}. To add students to it, "
                    f"leave {option} out. For a new set, choose a new folder."
                )
        return manifest
    seed = seed or secrets.token_hex(16)
    digests = digests_of(assignment.course.files())
    made_of = msgspec.json.encode([seed, chosen, tables, digests])
    return Manifest(
        set_id="s" + hashlib.sha256(made_of).hexdigest()[:9],  # lettered, or YAML may see a number
        seed=seed,
        exercises=chosen,
        tables=tables,
        digests=digests,
        made_from=[str(assignment.course.root)],
    )


def _own_tables(options: Sequence[str], exercises: Sequence[Exercise]) -> dict[str, dict[str, Any]]:
    """Each `--table [ID=]FILE`, by the exercise and the given name whose CSV it replaces."""
    slots = {
        exercise.id: name
        for exercise in exercises
        for given in (exercise.given, *(question.given for question in exercise.questions))
        for name, value in given.items()
        if names_a_table(value)
    }
    tables = {}
    for option in options:
        target, _, file = ("", "", option) if Path(option).exists() else option.rpartition("=")
        target = target or next(iter(slots), "")
        if target not in slots:
            have = f"These do: {', '.join(slots)}." if slots else "Add one that does to --only."
            raise GraderError(f"--table {option}: the exercise does not ask about a table. {have}")
        tables[target] = {slots[target]: read_data_table(Path(file))}
    return tables


def _follow_roster(roster: Sequence[Student], manifest: Manifest) -> list[Student]:
    """Takes in corrections, notes who has left, and returns who is new. No paper changes."""
    issued = issued_students(manifest)
    matches = match_ids(roster, issued)
    for each in manifest.students.values():
        each.has_left = True
    for at, known in matches.items():
        now = issued[known].updated_by(roster[at])
        record = manifest.students[now.id]
        record.name, record.email, record.aliases = now.name, now.email, now.aliases
        record.group, record.has_left = now.group, False
    new = [student for at, student in enumerate(roster) if at not in matches]
    taken = {folded(each.id) for each in issued}
    for student in new:
        if folded(student.id) in taken:
            raise GraderError(
                f"The set already has the id '{student.id}', for someone else. Mend the roster."
            )
    return new


def _record(out: Path, manifest: Manifest, assignment: Assignment, stamp: int | None) -> None:
    if _stamp(out) != stamp:
        raise GraderError(
            f"Another command changed {out} while this one ran, so nothing was written. "
            "Run it again."
        )
    if not assignment.manifest:
        if (out / "handouts").exists() or (out / CLASS_HANDOUT).exists():
            raise GraderError(
                f"{out} has handouts and no {MANIFEST.as_posix()}, which holds their keys. Put "
                "its private folder back or, for a new set, choose a new folder."
            )
        claim(out, "problem-set")
        (out / MANIFEST).parent.mkdir(mode=0o700, exist_ok=True)
        shutil.rmtree(out / COURSE_COPY, ignore_errors=True)  # left by a run that was stopped
        for name, data in assignment.course.files().items():
            write(out / COURSE_COPY / name, data)
    write(out / MANIFEST, manifest.encoded())
