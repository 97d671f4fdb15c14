"""Gives hints, one more each time."""

from grader.course.workspace import Desk


def next_hint(desk: Desk, name: str | None) -> list[str]:
    """A heading, then every hint earned so far."""
    progress = desk.progress()
    known = desk.outline.functions
    name = name or (progress.current if progress.current in known else "")
    if not name and not desk.exercises:
        return ["This course has no exercises yet."]
    exercise = desk.outline.exercise(name) if name else desk.exercises[0]
    if not exercise.hints:
        return [f"{exercise.id} has no hints. Read its part of the lesson: grader lesson"]
    shown = min(progress.hints_shown.get(exercise.id, 0) + 1, len(exercise.hints))
    progress.hints_shown[exercise.id] = shown
    desk.keep(progress)
    lines = [f"Hint {shown} of {len(exercise.hints)} for {exercise.id}:"]
    lines += [f"{number}. {hint.strip()}" for number, hint in enumerate(exercise.hints[:shown], 1)]
    if not desk.is_home:
        lines.append("For the next one, run this in your workspace, which remembers where you are.")
    return lines
