"""A course's stubs, which are never handed out with work in them."""

from grader.core.errors import CourseError
from grader.course.model import Course, Exercise
from grader.submission.stubs import unwritten_functions


def clean_stub(course: Course, exercise: Exercise) -> str:
    path = course.public(exercise, exercise.file)
    source = path.read_bytes()
    unwritten = unwritten_functions(source)
    if written := [name for name in exercise.functions if name not in unwritten]:
        inside = path.relative_to(course.root).as_posix()
        raise CourseError(
            f"{path} is no longer a stub: {written[0]} has been filled in or changed. Copy that "
            f"work somewhere safe, then get the stub back with `git restore {inside}`, or make "
            "the function's body its docstring and `raise NotImplementedError`."
        )
    return source.decode("utf-8-sig")
