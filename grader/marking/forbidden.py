"""Finds a name that an exercise forbids, in the code that its functions use."""

from grader.core.result import Location
from grader.course.model import Exercise
from grader.marking.work import Work


def forbidden_use(exercise: Exercise, work: Work) -> tuple[str, Location | None] | None:
    """What to tell the student, and where."""
    forbidden = exercise.code.forbid if exercise.code else []
    suspects = [name for name in forbidden if work.words.issuperset(name.split("."))]
    if not suspects:
        return None
    # Another exercise's function follows that exercise's rules, even in the same file.
    others = {
        (home, function)
        for other, homes in work.homes.items()
        for function, home in homes.items()
        if other != exercise.id
    }
    usage = work.usage(exercise, exercise.functions, not_into=others)
    for home in set(work.homes[exercise.id].values()) - {home for home, _ in others}:
        usage.follow_imports(home)
    used = usage.outside_names()
    for name in suspects:
        if all(part in used for part in name.split(".")):
            message = f"This exercise does not allow `{name}`. Write that step yourself."
            return message, work.locate(used[name.rpartition(".")[2]])
    return None
