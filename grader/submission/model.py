"""What a student handed in, reduced to source texts and typed answers."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct, field

from grader.core.errors import GraderError
from grader.submission.source import Source
from grader.submission.unread import Unread

Wanted = Mapping[str, Sequence[str]]  # each exercise's functions


class Answer(Struct, frozen=True):
    text: str  # as typed: never turned into a boolean or a number
    line: int
    problem: str = ""  # why the line cannot be read, and the fix
    path: str = ""
    prose: str = ""  # the same with nothing taken out, for a written question


class Answers(Struct):
    path: str = ""  # empty when no answers file was handed in
    set_id: str | None = None
    given: dict[str, dict[str, Answer]] = field(default_factory=dict)  # exercise -> question

    def drop(self, questions: Iterable[str]) -> None:
        """Each as `exercise.question`."""
        for exercise, _, question in (name.partition(".") for name in questions):
            self.given.get(exercise, {}).pop(question, None)

    def require_set(self, set_id: str | None) -> None:
        if self.set_id and self.set_id != set_id:
            given = f"--set is {set_id}" if set_id else "no --set was given"
            raise GraderError(
                f"{self.path} answers problem set {self.set_id[:40]}, and {given}. Check it inside "
                "its handout or, as an instructor, give --set the folder that it came from."
            )


class Submission(Struct):
    modules: dict[str, Source] = field(default_factory=dict)  # by full import name
    # For each exercise that has any file, the module in which each of its functions is marked.
    homes: dict[str, dict[str, str]] = field(default_factory=dict)
    answers: Answers = field(default_factory=Answers)
    notes: list[str] = field(default_factory=list)  # for the student
    file_notes: list[str] = field(default_factory=list)  # what went unmarked: for staff too
    unread: list[Unread] = field(default_factory=list)
