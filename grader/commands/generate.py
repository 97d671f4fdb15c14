"""Makes a problem set: a variant for each student, recorded before any is handed out."""

import hashlib
import secrets
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import msgspec

from grader.bundles.handout import Handouts
from grader.classroom.roster import Student, read_roster
from grader.core.errors import GraderError
from grader.core.expected import is_number
from grader.core.files import claim, require_free, write, write_new
from grader.core.practice import Curve
from grader.course.asked import Paper
from grader.course.assignment import Assignment, find_assignment
from grader.course.manifest import COURSE_COPY, MANIFEST, Manifest
from grader.course.model import Exercise
from grader.course.questions import Examiner, Given
from grader.course.tables import names_a_csv, read_table
from grader.course.variants import Variants
from grader.marking.hidden import HiddenRubric
from grader.reports.rendering import render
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
    extending = (out / MANIFEST).exists()
    assignment = find_assignment(course, out if extending else None, [] if extending else only)
    manifest = _settings(assignment, seed, only, _own_tables(tables, assignment.exercises), out)
    new = _newcomers(roster, manifest, out)
    steps = len(new) + len(roster)

    if not extending:
        require_free(out, "problem-set")
    rubric = HiddenRubric(assignment.course, assignment.exercises)
    exercises = assignment.exercises
    handouts = Handouts(rubric, exercises)
    variants = {
        each.id: variants_of(rubric, each, manifest.tables.get(each.id, {}))
        for each in exercises
        if each.questions
    }

    def draw(student: Student) -> Paper:
        return {name: each.draw(manifest.seed, student.id) for name, each in variants.items()}

    def hand_out(student: Student) -> None:
        paper = manifest.paper(student.id)
        write_new(out / "handouts" / student.id, handouts.files(paper, student.id, manifest.set_id))
        key = render(
            "pages/sheet.html",
            title=assignment.course.title,
            exercises=exercises,
            paper=paper,
            student=student.id,
            set_id=manifest.set_id,
            reveal=True,
        )
        write(out / "private" / "keys" / f"{student.id}.html", key)

    for done, paper in enumerate(in_parallel(draw, new, jobs)):
        manifest.issue(new[done], paper)
        advance(done + 1, steps)
    _record(out, manifest, assignment)
    for done, _ in enumerate(in_parallel(hand_out, roster, jobs), len(new) + 1):
        advance(done, steps)

    return len(new), manifest


def variants_of(rubric: HiddenRubric, exercise: Exercise, fixed: Given) -> Variants:
    displayed: list[Any] = []
    for each in rubric.solutions.course.lineage(exercise):
        if rubric.covers(each):
            practice = rubric.practice(each)
            displayed += [probe.expected for probes in practice.probes.values() for probe in probes]
            displayed += [
                y
                for figure in practice.figures
                if isinstance(figure, Curve)
                for y in figure.expected
            ]
    numbers = [
        one
        for value in displayed
        for one in (value if isinstance(value, list) else [value])
        if is_number(one)
    ]
    return Variants(Examiner(rubric.solutions, exercise), set(numbers), fixed)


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
    # Lettered, so that no editor or YAML reader takes it for a number.
    set_id = "s" + hashlib.sha256(msgspec.json.encode([seed, chosen, tables])).hexdigest()[:9]
    return Manifest(set_id=set_id, seed=seed, exercises=chosen, tables=tables)


def _own_tables(options: Sequence[str], exercises: Sequence[Exercise]) -> dict[str, dict[str, Any]]:
    """Each `--table [ID=]FILE`, by the exercise and the given name whose CSV it replaces."""
    slots = {
        exercise.id: name
        for exercise in exercises
        for given in (exercise.given, *(question.given for question in exercise.questions))
        for name, value in given.items()
        if names_a_csv(value)
    }
    tables = {}
    for option in options:
        target, _, file = ("", "", option) if Path(option).exists() else option.rpartition("=")
        target = target or next(iter(slots), "")
        if target not in slots:
            have = f"These do: {', '.join(slots)}." if slots else "Add one that does to --only."
            raise GraderError(f"--table {option}: the exercise does not ask about a table. {have}")
        tables[target] = {slots[target]: read_table(Path(file))}
    return tables


def _newcomers(roster: Sequence[Student], manifest: Manifest, out: Path) -> list[Student]:
    new = [student for student in roster if student.id not in manifest.students]
    folded = {name.casefold(): name for name in manifest.students}
    for student in new:
        if twin := folded.get(student.id.casefold()):
            raise GraderError(
                f"{out} already has '{twin}', and the roster has '{student.id}'. "
                "Spell the id as before."
            )
    return new


def _record(out: Path, manifest: Manifest, assignment: Assignment) -> None:
    if not assignment.manifest:
        claim(out, "problem-set")
        (out / MANIFEST).parent.mkdir(mode=0o700, exist_ok=True)
        for name, data in assignment.course.files().items():
            write(out / COURSE_COPY / name, data)
    write(out / MANIFEST, msgspec.json.encode(manifest))
