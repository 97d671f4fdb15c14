"""Gives hints, one more each time."""

import contextlib
from collections.abc import Sequence

from grader.core.result import Location, Result
from grader.course.workspace import Workspace


def remember_repairs(workspace: Workspace, result: Result) -> None:
    progress = workspace.progress()
    for sheet in result.exercises:
        progress.faulty_lines.pop(sheet.id, None)
        if lines := [d.location for d in sheet.diagnoses if d.location and d.location.part]:
            progress.faulty_lines[sheet.id] = lines
    workspace.keep(progress)


def next_hint(workspace: Workspace, name: str | None) -> list[str]:
    """A heading, then every hint earned so far. A line that starts with a space is code."""
    progress = workspace.progress()
    known = workspace.outline.functions
    name = name or (progress.current if progress.current in known else "")
    if not name and not workspace.exercises:
        return ["This course has no exercises yet."]
    exercise = workspace.outline.exercise(name) if name else workspace.exercises[0]
    faulty = [
        e for e in progress.faulty_lines.get(exercise.id, []) if _is_still_there(e, workspace)
    ]
    if faulty and (faulty != progress.pointed_at.get(exercise.id) or not exercise.hints):
        progress.pointed_at[exercise.id] = faulty
        workspace.keep(progress)
        return _marked(faulty)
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


def _is_still_there(where: Location, workspace: Workspace) -> bool:
    """The student may have edited it since. A notebook's line is taken on trust."""
    with contextlib.suppress(OSError, IndexError):
        lines = (workspace.path / where.file).read_text("utf-8", "replace").split("\n")
        return where.cell is not None or lines[where.line - 1].strip().startswith(where.text)
    return False


def _marked(places: Sequence[Location]) -> list[str]:
    lines = []
    for where in places:
        start, end = where.part or (0, 0)
        underline = (" " * min(start, len(where.text))).ljust(min(end, len(where.text)), "^")
        lines += [f"Look at this part of {where}:", f"    {where.text}", f"    {underline}"]
    return lines
