"""Gives hints, one more each time."""

from grader.course.workspace import Workspace


def next_hint(workspace: Workspace, name: str | None) -> list[str]:
    """A heading, then every hint earned so far."""
    progress = workspace.progress()
    known = workspace.outline.functions
    name = name or (progress.current if progress.current in known else "")
    if not name and not workspace.exercises:
        return ["This course has no exercises yet."]
    exercise = workspace.outline.exercise(name) if name else workspace.exercises[0]
    if not exercise.hints:
        return [f"{exercise.id} has no hints. Read its part of the lesson: grader lesson"]
    shown = min(progress.hints_shown.get(exercise.id, 0) + 1, len(exercise.hints))
    progress.hints_shown[exercise.id] = shown
    workspace.keep(progress)
    lines = [f"Hint {shown} of {len(exercise.hints)} for {exercise.id}:"]
    lines += [f"{number}. {hint.strip()}" for number, hint in enumerate(exercise.hints[:shown], 1)]
    if not workspace.is_home:
        lines.append("For the next one, run this in your workspace, which remembers where you are.")
    return lines
