"""What a student handed in, reduced to source texts and typed answers."""

from msgspec import Struct, field

from grader.core.errors import GraderError


class Cell(Struct, frozen=True):
    """Source that is compiled in one piece: a whole file, or one cell of a notebook."""

    source: bytes
    number: int | None = None


class Source(Struct, frozen=True):
    path: str  # within the submission, with forward slashes
    cells: tuple[Cell, ...]


class Answer(Struct, frozen=True):
    text: str  # as typed: never turned into a boolean or a number
    line: int
    problem: str = ""  # why the line cannot be read, and the fix


class Answers(Struct):
    path: str = ""  # empty when no answers file was handed in
    set_id: str | None = None
    given: dict[str, dict[str, Answer]] = field(default_factory=dict)  # exercise -> question

    def require_set(self, set_id: str | None) -> None:
        if self.set_id and self.set_id != set_id:
            given = f"--set is {set_id}" if set_id else "no --set was given"
            raise GraderError(
                f"{self.path} answers problem set {self.set_id[:40]}, and {given}. Check it inside "
                "its handout or, as an instructor, give --set the folder that it came from."
            )


class Submission(Struct):
    modules: dict[str, Source] = field(default_factory=dict)  # by import name
    module_of: dict[str, str] = field(default_factory=dict)  # exercise id -> import name
    answers: Answers = field(default_factory=Answers)
    notes: list[str] = field(default_factory=list)  # for the student
