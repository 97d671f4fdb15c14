"""Marks the work in one workspace, as often as it changes."""

from grader.core.paths import ANSWERS_FILE
from grader.core.result import Result
from grader.course.asked import Paper
from grader.course.model import Course, Exercise
from grader.course.workspace import Workspace
from grader.marking.investigation import Detail
from grader.marking.marker import Marker
from grader.marking.rubric import PracticeRubric, Rubric
from grader.runner.launcher import Launcher
from grader.submission.model import Submission
from grader.submission.reading import read_submission
from grader.submission.tree import Node, on_disk


def read_work(workspace: Workspace) -> Submission:
    if workspace.is_bare:
        return Submission()
    nodes = [on_disk(workspace.path)]
    if workspace.in_place:  # a course's folder may also hold workspaces, handouts and submissions
        own = [workspace.path / "exercises", *workspace.path.glob(ANSWERS_FILE)]
        nodes = [Node("", children=lambda: list(map(on_disk, own)))]
    submission = read_submission(nodes, workspace.outline.functions)
    if isinstance(workspace.outline, Course):
        submission.answers.require_set(workspace.set_id)
    submission.answers.drop(workspace.withdrawn)
    return submission


class Session:
    def __init__(self, workspace: Workspace, launcher: Launcher) -> None:
        self.workspace = workspace
        rubric, self._paper = _rubric_and_paper(workspace)
        self._marker = Marker(
            workspace.outline,
            rubric,
            launcher.runner(),
            withholds=not workspace.is_own,
        )

    def mark(self, submission: Submission, exercises: list[Exercise], detail: Detail) -> Result:
        self._marker.detail = detail
        result, _ = self._marker.mark(self.workspace.student, submission, exercises, self._paper)
        result.part = self.workspace.part
        return result


def _rubric_and_paper(workspace: Workspace) -> tuple[Rubric, Paper]:
    outline = workspace.outline
    if not isinstance(outline, Course):
        return PracticeRubric(outline.read_practice()), outline.paper

    # Only here, since a handout needs no pytest.
    from grader.course.questions import lesson_paper
    from grader.marking.hidden import HiddenRubric

    rubric = HiddenRubric(outline, workspace.exercises)
    if workspace.paper is not None:
        return rubric, workspace.paper
    return rubric, lesson_paper(rubric.solutions, workspace.exercises)
