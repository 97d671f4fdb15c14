"""Marks a class, and writes every student's report and the class's."""

import functools
from collections.abc import Callable
from typing import Any

from grader.classroom.request import GradeRequest
from grader.core.errors import GraderError
from grader.core.outputs import require_replaceable
from grader.course.assignment import Assignment, find_assignment
from grader.runner.launcher import Launcher
from grader.runner.parallel import in_parallel, in_spawned
from grader.runner.protocol import UNCONFINED


def grade(request: GradeRequest, advance: Callable[[int, int], None]) -> tuple[str, bool]:
    """Returns the summary to show, and whether the grader failed on anyone."""
    assignment = find_assignment(request.course, request.problem_set, request.only)
    course, out = assignment.course, request.out
    require_replaceable(request.junit, request.markdown)
    if out.resolve().is_relative_to(request.submissions.resolve()):
        raise GraderError(
            f"{out} is inside {request.submissions}, and would be taken for a student. "
            "Choose another --out."
        )
    with _launcher_for(request, assignment) as launcher:
        launcher.expect(course.packages)
        # The sandbox starts on another core while this is imported.
        from grader.classroom.grading import Grading

        grading, runner = Grading(assignment, request), launcher.runner()
        if runner.isolation == UNCONFINED and not request.unconfined:
            raise GraderError(
                f"Students' code cannot be confined here: {launcher.why_unconfined}. Nothing was "
                "marked. Unset GRADER_ISOLATION, or add --unconfined if you trust this code with "
                "the solutions and with your own files."
            )
        manifest = assignment.manifest
        if manifest and manifest.made_from is None and runner.isolation.startswith("uid"):
            raise GraderError(
                f"{request.problem_set} does not say which course it was made from, and on this "
                "machine only file modes keep students' code out of that. Name it with --course."
            )
        mark, places = grading.marker(runner), range(len(grading.entries))
        if launcher.can_fork:
            rows = in_parallel(mark, places, request.jobs, launcher.after_fork)
        else:
            afresh = functools.partial(
                _marker_afresh, request, runner.isolation, [e.student.id for e in grading.entries]
            )
            rows = in_spawned(mark, afresh, places, request.jobs)
        return grading.run(rows, runner.isolation, advance)


def _launcher_for(request: GradeRequest, assignment: Assignment) -> Launcher:
    private = [*assignment.private, request.submissions, request.out]
    return Launcher(assignment.course.environment, private, must_confine=not request.unconfined)


def _marker_afresh(
    request: GradeRequest, isolation: str, students: list[str]
) -> Callable[[int], Any]:
    """In a new process, which inherits nothing where there is no fork."""
    from grader.classroom.grading import Grading

    assignment = find_assignment(request.course, request.problem_set, request.only)
    grading, runner = Grading(assignment, request), _launcher_for(request, assignment).runner()
    if (runner.isolation, [each.student.id for each in grading.entries]) != (isolation, students):
        raise GraderError("The hand-ins or the sandbox changed during marking. Run this again.")
    return grading.marker(runner)
