"""Marks one submission inside Gradescope's container."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from grader.classroom.matching import match_ids
from grader.classroom.students import Student, issued_students
from grader.core.errors import GraderError, SubmissionError
from grader.core.files import write
from grader.course.asked import Paper, without_keys
from grader.course.assignment import Assignment, find_assignment
from grader.course.manifest import COURSE_COPY, MANIFEST
from grader.course.questions import lesson_paper
from grader.course.stored import read_stored
from grader.marking.answers import best_fitting, mark_answers
from grader.marking.hidden import HiddenRubric
from grader.marking.marker import Marker
from grader.reports import gradescope
from grader.runner.launcher import Launcher
from grader.runner.protocol import UNCONFINED
from grader.submission.model import Answers
from grader.submission.reading import read_submission


class _User(Struct):
    email: str | None = None
    sid: str | int | None = None


class _Metadata(Struct):
    users: list[_User] | None = None


def run(root: Path, only: Sequence[str]) -> None:
    """On a fault no results are written, so Gradescope shows a failure and not a zero."""
    source, results = root / "source", root / "results" / "results.json"
    is_a_set = (source / MANIFEST).exists()
    assignment = find_assignment(
        None if is_a_set else source / COURSE_COPY, source if is_a_set else None, only
    )
    course, exercises = assignment.course, assignment.exercises
    metadata = read_stored(root / "submission_metadata.json", _Metadata, "Gradescope writes it.")
    users = metadata.users or []
    with Launcher(course.environment, [source, results.parent]) as launcher:
        if launcher.runner().isolation == UNCONFINED:
            raise GraderError(f"Student code cannot be confined here: {launcher.why_unconfined}.")
        try:
            submission = read_submission(root / "submission", course.functions)
        except SubmissionError as error:
            write(results, gradescope.refusal(str(error)))
            return
        submission.answers.require_set(assignment.set_id)

        rubric = HiddenRubric(course, exercises)
        own = _whose(assignment, users, submission.answers)
        student, paper = own or ("", lesson_paper(rubric.solutions, exercises))
        marker = Marker(course, rubric, launcher.runner())
        result, _ = marker.mark(student, submission, exercises, paper)
        if assignment.manifest and not users:
            result.notes.append(
                "This test run has no student, so the questions use the lesson's numbers."
            )
        # Judged with no key, so that what is shown before the due date tells nothing of it.
        keyless = without_keys(paper)
        readable = {
            each.id: [item for item, _ in mark_answers(each.id, keyless, submission.answers)]
            for each in exercises
            if each.questions
        }
        write(results, gradescope.results(result, readable))


def _whose(
    assignment: Assignment, users: Sequence[_User], answers: Answers
) -> tuple[str, Paper] | None:
    if not assignment.manifest or not users:
        return None
    issued = issued_students(assignment.manifest)
    claims = [Student(str(user.sid or user.email or ""), email=user.email or "") for user in users]
    if not (members := [issued[at].id for _, at in sorted(match_ids(claims, issued).items())]):
        raise GraderError(
            f"Nobody in the problem set has the id {users[0].sid} or the email {users[0].email}. "
            "Add them to the roster, run `grader generate` and `grader export` again, and regrade."
        )
    answers.drop(assignment.manifest.withdrawn)
    return members[0], best_fitting(list(map(assignment.manifest.paper, members)), answers)
