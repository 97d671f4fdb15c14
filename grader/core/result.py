"""The one record that every report is made from. A student may see all of it."""

import functools
from typing import Any, Literal

from msgspec import UNSET, Struct, UnsetType, field

Status = Literal["passed", "failed", "error", "timeout", "missing", "unreadable", "ungraded"]

SCORE_DECIMALS = 4
RIGHT = "Right."
MARKED_BY_STAFF = "Marked by your instructor."
WRONG_VALUE = "It returns the wrong value."  # a summary that a diagnosis makes needless


class Table(Struct, omit_defaults=True):
    columns: list[str]
    rows: list[list[str]]
    title: str = ""


def rows_as_table(rows: Any, title: str = "") -> Table | None:
    """A list of like dicts, ready to display; None for any other value."""
    if not (isinstance(rows, list) and rows and all(isinstance(row, dict) for row in rows)):
        return None
    if any(row.keys() != rows[0].keys() for row in rows):
        return None
    columns = list(rows[0])
    return Table(list(map(str, columns)), [[str(row[c]) for c in columns] for row in rows], title)


class Working(Struct, omit_defaults=True):
    """How a right answer is reached, as the course tells it."""

    conclusion: str
    table: Table | None = None
    formula: str = ""  # LaTeX
    bars: dict[str, float] = {}
    # Values on the way, each under words that complete "0.892 is ...", to name one in a trace.
    quantities: dict[str, float] = {}


class Plot(Struct, frozen=True, tag="plot", tag_field="kind"):
    title: str
    x_label: str
    y_label: str
    xs: tuple[float, ...]
    expected: tuple[float, ...]
    yours: tuple[float | None, ...]  # None where the student's code gave no number


class DrawnNode(Struct, frozen=True):
    label: str
    children: tuple[tuple[str, "DrawnNode"], ...] = ()
    remark: str = ""  # whatever else the node holds


class Drawing(Struct, frozen=True, tag="drawing", tag_field="kind"):
    title: str
    root: DrawnNode


class Location(Struct, frozen=True, omit_defaults=True):
    file: str
    line: int
    text: str = ""
    cell: int | None = None
    part: tuple[int, int] | None = None  # of `text`, for the next hint

    def __str__(self) -> str:
        if self.cell is None:
            return f"{self.file}:{self.line}"
        return f"{self.file}, cell {self.cell}, line {self.line}"


class Example(Struct, omit_defaults=True):
    call: str
    returned: str  # empty when the call gave no value
    expected: str
    inputs: list[Table] = []  # arguments too long for the call's one line
    outputs: list[Table] = []  # the same for the two results
    printed: str = ""


class Note(Struct, frozen=True, omit_defaults=True):
    message: str
    location: Location | None = None


class Diagnosis(Struct):
    id: str
    message: str
    kind: Literal["misconception", "pattern", "choice", "repair"] = "misconception"
    items: list[str] = []  # the checks and questions that it explains
    location: Location | UnsetType = UNSET  # of a repair
    # Only with --reveal: the whole file or cell with the edits made, and the lines that changed.
    repaired: str | UnsetType = UNSET
    changes: list[str] | UnsetType = UNSET


class Trace(Struct):
    """What the student's own code does, step by step, on an item's example."""

    table: Table
    remarks: list[str] = []


class Listing(Struct, omit_defaults=True):
    """One of the student's functions."""

    file: str
    first_line: int
    lines: list[str]
    cell: int | None = None


class Item(Struct, omit_defaults=True):
    id: str
    kind: Literal["check", "question"]
    status: Status
    score: float
    max_score: float
    message: str  # all that follows but the working, as plain text
    title: str = ""
    summary: str = ""
    location: Location | None = None
    example: Example | None = None
    working: list[Working] = []
    trace: Trace | None = None

    @property
    def needs_work(self) -> bool:
        return self.status not in ("passed", "ungraded")

    # These are read from the summary, so that they hold for a result that 0.1.0 stored too.
    @property
    def is_simply_right(self) -> bool:
        """A check that passed as it was written, with no follow-through."""
        return self.summary == RIGHT

    @property
    def is_marked_by_staff(self) -> bool:
        return self.summary.startswith(MARKED_BY_STAFF)


class Adjustment(Struct):
    """An instructor's word on a mark."""

    computed: float
    comment: str


class ExerciseResult(Struct):
    id: str
    title: str
    score: float
    max_score: float
    items: list[Item]
    diagnoses: list[Diagnosis] = []
    notes: list[Note] = []
    pictures: list[Plot | Drawing] = []
    adjustment: Adjustment | None = None
    listings: list[Listing] = []  # the code that the feedback points into

    @property
    def state(self) -> Literal["done", "not started", "in progress"]:
        if not any(item.needs_work for item in self.items):
            return "done"
        started = any(item.status != "missing" for item in self.items)
        return "in progress" if started else "not started"

    @property
    def next_item(self) -> Item | None:
        """The most useful thing to fix: what is wrong comes before what is not yet tried."""
        return min(
            (item for item in self.items if item.needs_work),
            key=lambda item: (
                item.status == "missing",
                item.kind,
                not item.trace,
                not item.example,
            ),
            default=None,
        )

    def add_up(self) -> None:
        self.score = total([item.score for item in self.items])
        self.max_score = total([item.max_score for item in self.items])

    @property
    def code_diagnoses(self) -> list[Diagnosis]:
        checks = {item.id for item in self.items if item.kind == "check"}
        return [each for each in self.diagnoses if not checks.isdisjoint(each.items)]

    @property
    def places_at_fault(self) -> list[Location]:
        """Those of repairs; or else those that crash or never end."""
        stopped = (item.location for item in self.items if item.status in ("error", "timeout"))
        repairs = [each.location for each in self.diagnoses if each.location]
        return repairs or list(dict.fromkeys(filter(None, stopped)))

    def lines_at_fault(self, listing: Listing) -> set[int]:
        here = (listing.file, listing.cell)
        return {each.line for each in self.places_at_fault if (each.file, each.cell) == here}

    def diagnoses_of(self, item: Item) -> list[Diagnosis]:
        return [diagnosis for diagnosis in self.diagnoses if item.id in diagnosis.items]


class Result(Struct, kw_only=True):
    format: int = 1
    student: str
    course: str
    score: float = 0.0
    max_score: float = 0.0
    isolation: str
    practice: bool = False  # marked on a handout's practice cases, so not the final mark
    exercises: list[ExerciseResult]
    notes: list[str] = field(default_factory=list)
    problem: str = ""  # why there is no score; `score` then counts only what could be marked
    part: str = ""  # says so, if only some exercises were marked and the user did not choose them
    adjustment: Adjustment | None = None
    decisions: list[str] = field(default_factory=list)  # lateness, and all that staff decided

    @property
    def next_exercise(self) -> ExerciseResult | None:
        """The first exercise with a mistake in it, else the first that is unfinished."""
        return min(
            (exercise for exercise in self.exercises if exercise.next_item),
            key=lambda exercise: all(
                item.status == "missing" for item in exercise.items if item.needs_work
            ),
            default=None,
        )

    def add_up(self) -> None:
        self.score = total([exercise.score for exercise in self.exercises])
        self.max_score = total([exercise.max_score for exercise in self.exercises])


class Evidence(Struct):
    """What staff may see of a submission and its author may not, so it is no part of a Result."""

    hidden_failures: dict[tuple[str, str], tuple[str, str]] = {}  # exercise, check -> case, outcome
    unexplained: dict[str, tuple[int, str]] = {}  # exercise -> a fingerprint, and an example
    repairs: list[tuple[Location, list[str]]] = []  # with the lines that changed


def total(scores: list[float]) -> float:
    return round(float(sum(scores)), SCORE_DECIMALS)


@functools.lru_cache(1024)
def points(score: float) -> str:
    """A score as every report writes it."""
    return f"{score:.{SCORE_DECIMALS}f}".rstrip("0").rstrip(".")


def out_of(marked: Result | ExerciseResult | Item) -> str:
    return f"{points(marked.score)} / {points(marked.max_score)}"
