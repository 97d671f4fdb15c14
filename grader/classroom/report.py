"""A whole class: what is kept of each Result, and what the class page draws from it."""

import statistics
from collections import Counter, defaultdict

from msgspec import Struct

from grader.classroom.copying import Sign, Traces
from grader.classroom.students import Student
from grader.core.result import Evidence, Location, Result

_BINS = 10


class Row(Struct):
    """One student, kept small: a class may have thousands."""

    student: Student
    status: str  # marked, to mark, unread, missing, not on roster, refused or grader fault
    days_late: int = 0
    notes: list[str] = []
    decisions: list[str] = []
    has_report: bool = False
    score: float | None = None  # None is a blank cell, which is not a zero
    max_score: float | None = None
    scores: dict[str, float] = {}

    @property
    def share(self) -> float | None:
        return None if self.score is None else self.score / (self.max_score or 1)


class Group(Struct):
    """Students who went wrong in the same way."""

    text: str
    exercises: list[str] = []
    students: list[str] = []

    def add(self, exercise: str, student: str) -> None:
        if exercise not in self.exercises:
            self.exercises.append(exercise)
        if student not in self.students[-1:]:  # students are added one after another
            self.students.append(student)


class Difficulty(Struct):
    exercise: str
    title: str
    tried: int = 0
    failed: int = 0
    # Each failing hidden call, or the question, with who failed it and what they gave.
    failures: dict[str, list[tuple[str, str]]] = {}


class Findings(Struct):
    """What one student adds to the class's files."""

    tried: list[tuple[str, str, str, bool]]  # exercise, item, title, whether it failed
    misconceptions: list[tuple[str, str, str]]  # exercise, id, message
    evidence: Evidence
    written: dict[str, str] = {}  # their text, by exercise.question
    traces: Traces | None = None

    @classmethod
    def of(cls, result: Result, evidence: Evidence) -> "Findings":
        findings = cls([], [], evidence)
        for sheet in result.exercises:
            named = (each for each in sheet.diagnoses if each.kind in ("misconception", "choice"))
            findings.misconceptions += [(sheet.id, each.id, each.message) for each in named]
            for item in sheet.items:
                if item.status in ("missing", "ungraded"):
                    continue
                is_question = item.kind == "question"
                title = f"Question {item.id}" if is_question else item.title
                findings.tried.append((sheet.id, item.id, title, item.needs_work))
                if is_question and item.needs_work:
                    evidence.hidden_failures[sheet.id, item.id] = "", item.summary
        return findings


class ClassReport:
    def __init__(self, course: str, exercises: list[str], isolation: str) -> None:
        self.course, self.exercises, self.isolation = course, exercises, isolation
        self.rows: list[Row] = []
        self.notes: list[str] = []
        self.signs: list[Sign] = []
        self.written: dict[tuple[str, str], str] = {}  # by student and question
        self.traces: dict[str, Traces] = {}
        self.repairs: dict[str, list[tuple[Location, list[str]]]] = {}
        self._items: dict[tuple[str, str], Difficulty] = {}
        self._misconceptions: dict[str, Group] = {}
        self._unexplained: dict[tuple[str, int], Group] = {}

    def add(self, row: Row, findings: Findings | None) -> None:
        self.rows.append(row)
        if not findings:
            return
        student = row.student.id
        self.written |= {(student, name): text for name, text in findings.written.items()}
        if findings.traces:
            self.traces[student] = findings.traces
        for exercise, item, title, failed in findings.tried:
            difficulty = self._items.setdefault((exercise, item), Difficulty(exercise, title))
            difficulty.tried += 1
            difficulty.failed += failed
        for key, (call, gave) in findings.evidence.hidden_failures.items():
            if key in self._items:
                self._items[key].failures.setdefault(call, []).append((student, gave))
        if findings.evidence.repairs:
            self.repairs[student] = findings.evidence.repairs
        for exercise, name, message in findings.misconceptions:
            self._misconceptions.setdefault(name, Group(message)).add(exercise, student)
        for exercise, (fingerprint, example) in findings.evidence.unexplained.items():
            group = self._unexplained.setdefault((exercise, fingerprint), Group(example))
            group.add(exercise, student)

    @property
    def marked(self) -> list[Row]:
        return [row for row in self.rows if row.score is not None]

    @property
    def faults(self) -> list[Row]:
        return [row for row in self.rows if row.status == "grader fault"]

    @property
    def exceptions(self) -> dict[str, list[Row]]:
        """The students who need a look, by the reason."""
        found = defaultdict(list)
        for row in self.rows:
            if row.status != "marked":
                found[row.status].append(row)
            if row.days_late:
                found["late"].append(row)
        return dict(sorted(found.items()))

    @property
    def percentages(self) -> list[float]:
        return [100 * (row.share or 0) for row in self.marked]

    @property
    def median(self) -> float:
        return statistics.median(self.percentages or [0])

    @property
    def distribution(self) -> list[int]:
        counts = Counter(min(int(each * _BINS / 100), _BINS - 1) for each in self.percentages)
        return [counts[band] for band in range(_BINS)]

    @property
    def hardest(self) -> list[Difficulty]:
        failed = [each for _, each in sorted(self._items.items()) if each.failed]
        return sorted(failed, key=lambda each: -each.failed / each.tried)

    @property
    def misconceptions(self) -> list[tuple[str, Group]]:
        """One misunderstanding is one row, in however many exercises it shows."""
        return sorted(
            self._misconceptions.items(), key=lambda pair: (-len(pair[1].students), pair[0])
        )

    @property
    def unexplained(self) -> list[Group]:
        shared = [
            group for _, group in sorted(self._unexplained.items()) if len(group.students) > 1
        ]
        return sorted(shared, key=lambda group: -len(group.students))
