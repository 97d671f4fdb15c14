"""Reads a course's public half, checking all that can be checked without running it."""

import keyword
import sys
from collections.abc import Iterator
from pathlib import Path

from grader.core.errors import CourseError
from grader.core.paths import ANSWERS_FILE, GRADEBOOK_COLUMNS, HANDOUT_FILE
from grader.course.model import Course, CourseFile, Exercise, Question, suggestion
from grader.course.yaml_file import read_yaml

COURSE_FILE = Path("exercises", "course.yaml")
MAX_FILE_MB = 20
# Module names, the key that names a set in answers.yaml, and the gradebook's own columns.
_RESERVED_IDS = ("grader", "pytest", "solutions", "set", *GRADEBOOK_COLUMNS)


def load_course(root: Path) -> Course:
    root = root.resolve()
    if not (root / COURSE_FILE).is_file():
        raise CourseError(
            f"{root} is not a course: it has no {COURSE_FILE.as_posix()}. "
            "Give --course the folder that holds exercises/ and solutions/."
        )
    settings = read_yaml(root / COURSE_FILE, CourseFile)
    course = Course(
        settings.title, settings.packages, settings.limits, [], root, settings.max_constant_percent
    )
    found = sorted(path.parent.name for path in root.glob("exercises/*/exercise.yaml"))
    for name in settings.order:
        if name not in found or settings.order.count(name) > 1:
            advice = "Keep one." if name in found else suggestion(name, found)
            fault = "twice" if name in found else f"but there is no exercises/{name}/exercise.yaml"
            raise CourseError(f"{root / COURSE_FILE}: 'order' lists '{name}' {fault}. {advice}")
    for name in dict.fromkeys([*settings.order, *found]):
        path = root / "exercises" / name / "exercise.yaml"
        exercise = read_yaml(path, Exercise)
        exercise.id = name
        if fault := next(_faults(exercise, course), ""):
            raise CourseError(f"{path}: {fault}")
        course.exercises.append(exercise)
    return course


def id_fault(name: str, course: Course) -> str:
    """Why an exercise cannot have this id, which is also its module's name."""
    if not (name.isascii() and name.isidentifier() and name.islower()) or keyword.iskeyword(name):
        return f"'{name}' is not a valid id. Use lower-case letters, digits and _, letter first."
    if name in {*sys.stdlib_module_names, *course.packages, *_RESERVED_IDS}:
        return f"'{name}' is a name that Python or the grader already uses. Choose another id."
    return ""


def _faults(exercise: Exercise, course: Course) -> Iterator[str]:
    if fault := id_fault(exercise.id, course):
        yield fault
    if not exercise.code and not exercise.questions:
        yield "there is nothing to mark. Add 'code', 'questions' or both."
    for need in exercise.needs:
        if need not in course.functions:
            advice = suggestion(need, course.functions)
            yield f"'needs' lists '{need}', which is not an earlier exercise. {advice}"
    if exercise.code:
        required = [course.private(exercise, name) for name in (exercise.file, "checks.py")]
        for path in (course.public(exercise, exercise.file), *required):
            if not path.is_file():
                yield f"'code' needs the file {path.relative_to(course.root)}. Create it."
    yield from _file_faults(exercise, course)
    yield from _vary_faults(exercise)
    ids = [question.id for question in exercise.questions]
    for question in exercise.questions:
        if ids.count(question.id) > 1:
            yield f"two questions have the id '{question.id}'. Rename one."
        yield from (f"question '{question.id}': {fault}" for fault in _question_faults(question))


def _file_faults(exercise: Exercise, course: Course) -> Iterator[str]:
    """Students work in one folder, so the files of every exercise share it."""
    for name in exercise.files:
        path = course.public(exercise, name)
        twins = [course.public(each, name) for each in course.exercises if name in each.files]
        if not path.is_file():
            yield f"'files' lists {name}. Put it in {path.parent.relative_to(course.root)}."
        elif path.stat().st_size > MAX_FILE_MB << 20:
            yield f"'files' lists {name}, which passes the limit of {MAX_FILE_MB} MB. Use a sample."
        elif name in (exercise.file, ANSWERS_FILE, HANDOUT_FILE, "README.md", "exercise.yaml"):
            yield f"'files' lists {name}, a name that a handout already uses. Rename it."
        elif twins and twins[0].read_bytes() != path.read_bytes():
            yield f"'files' lists {name}, and {twins[0]} differs from it. Rename one."


def _question_faults(question: Question) -> Iterator[str]:
    if question.kind == "written":
        if question.answer or question.options:
            yield "a written question is marked by staff. Remove its 'answer' and 'options'."
    elif not question.answer and not question.options:
        yield "it has no 'answer'. Add one that computes it, 'options' or 'kind: written'."
    if question.scores and not question.options:
        yield "'scores' ranks options, and there are none. Add 'options'."
    yield from _vary_faults(question)


def _vary_faults(part: Exercise | Question) -> Iterator[str]:
    for name in part.vary.keys() - part.given.keys():
        yield f"'vary' redraws '{name}', which is not in 'given'. Add the lesson's value there."
