"""Marks a class, and writes every student's report and the class's."""

from collections.abc import Callable

from grader.classroom.request import Request
from grader.core.errors import GraderError
from grader.core.outputs import require_replaceable
from grader.course.assignment import find_assignment
from grader.runner.launcher import Launcher
from grader.runner.protocol import UNCONFINED


def grade(request: Request, advance: Callable[[int, int], None]) -> tuple[str, bool]:
    """Returns the summary to show, and whether the grader failed on anyone."""
    assignment = find_assignment(request.course, request.problem_set, request.only)
    course, out = assignment.course, request.out
    require_replaceable(request.junit, request.markdown)
    if out.resolve().is_relative_to(request.submissions.resolve()):
        raise GraderError(
            f"{out} is inside {request.submissions}, and would be taken for a student. "
            "Choose another --out."
        )
    with Launcher(course.environment, [*assignment.private, request.submissions, out]) as launcher:
        launcher.expect(course.packages)
        # The sandbox starts on another core while this is imported.
        from grader.classroom.grading import Grading

        grading = Grading(assignment, request)
        if launcher.runner().isolation == UNCONFINED and not request.unconfined:
            from grader.bundles.container import refusal

            raise GraderError(
                refusal(launcher.why_unconfined, [request.submissions, out, course.root])
            )
        manifest = assignment.manifest
        if (
            manifest
            and manifest.made_from is None
            and launcher.runner().isolation.startswith("uid")
        ):
            raise GraderError(
                f"{request.problem_set} does not say which course it was made from, and on this "
                "machine only file modes keep students' code out of that. Name it with --course."
            )
        return grading.run(launcher, advance)
