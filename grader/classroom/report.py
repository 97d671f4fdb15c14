"""A whole class: what is kept of each Result, and what the class page draws from it."""

import csv
import io
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from msgspec import Struct

from grader.classroom.roster import Student
from grader.core.result import Evidence, Result, points
from grader.core.text import spreadsheet_text
from grader.reports.screen import Screen

_BINS = 10


class Row(Struct):
    """One student, kept small: a class may have thousands."""

    student: Student
    status: str  # marked, missing, not on roster, refused or grader fault
    late: bool = False
    note: str = ""
    has_report: bool = False
    score: float | None = None  # None is a blank cell, which is not a zero
    max_score: float | None = None
    scores: dict[str, float] = {}


class Group(Struct):
    exercise: str
    text: str
    students: list[str] = []


class Difficulty(Struct):
    exercise: str
    title: str
    tried: int = 0
    failed: int = 0
    # Each failing hidden call, with who failed it and what they returned.
    hidden: dict[str, list[tuple[str, str]]] = {}


class Findings(Struct):
    """What one student adds to the class page."""

    tried: list[tuple[str, str, str, bool]]  # exercise, item, title, whether it failed
    misconceptions: list[tuple[str, str, str]]  # exercise, id, message
    evidence: Evidence

    @classmethod
    def of(cls, result: Result, evidence: Evidence) -> "Findings":
        return cls(
            [
                (
                    exercise.id,
                    item.id,
                    item.title if item.kind == "check" else f"Question {item.id}",
                    item.needs_work,
                )
                for exercise in result.exercises
                for item in exercise.items
                if item.status not in ("missing", "ungraded")
            ],
            [
                (each.id, d.id, d.message)
                for each in result.exercises
                for d in each.diagnoses
                if d.kind != "pattern"
            ],
            evidence,
        )


class ClassReport:
    def __init__(self, course: str, exercises: list[str], isolation: str) -> None:
        self.course, self.exercises, self.isolation = course, exercises, isolation
        self.rows: list[Row] = []
        self.notes: list[str] = []
        self._items: dict[tuple[str, str], Difficulty] = {}
        self._misconceptions: dict[tuple[str, str], Group] = {}
        self._unexplained: dict[tuple[str, int], Group] = {}

    def add(self, row: Row, findings: Findings | None) -> None:
        self.rows.append(row)
        if not findings:
            return
        student = row.student.id
        for exercise, item, title, failed in findings.tried:
            difficulty = self._items.setdefault((exercise, item), Difficulty(exercise, title))
            difficulty.tried += 1
            difficulty.failed += failed
        for key, (call, gave) in findings.evidence.hidden_failures.items():
            self._items[key].hidden.setdefault(call, []).append((student, gave))
        for exercise, name, message in findings.misconceptions:
            self._misconceptions.setdefault(
                (exercise, name), Group(exercise, message)
            ).students.append(student)
        for exercise, (fingerprint, example) in findings.evidence.unexplained.items():
            self._unexplained.setdefault(
                (exercise, fingerprint), Group(exercise, example)
            ).students.append(student)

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
            for reason in [row.status] * (row.status != "marked") + ["late"] * row.late:
                found[reason].append(row)
        return dict(sorted(found.items()))

    @property
    def percentages(self) -> list[float]:
        return [100 * (row.score or 0) / row.max_score for row in self.marked if row.max_score]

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
        named = [(name, group) for (_, name), group in sorted(self._misconceptions.items())]
        return sorted(named, key=lambda pair: -len(pair[1].students))

    @property
    def unexplained(self) -> list[Group]:
        shared = [
            group for _, group in sorted(self._unexplained.items()) if len(group.students) > 1
        ]
        return sorted(shared, key=lambda group: -len(group.students))

    def summary(self, out: Path) -> str:
        screen = Screen()
        count = f"Marked {len(self.marked)} of {len(self.rows)} students."
        screen.text(f"{count} Median {self.median:.0f}%. Isolation: {self.isolation}.", bold=True)
        for reason, rows in self.exceptions.items():
            names = ", ".join(row.student.id for row in rows[:12])
            more = f" and {len(rows) - 12} more" if rows[12:] else ""
            screen.text(names + more, label=f"{reason.capitalize()}: ", fg="yellow")
        for note in list(dict.fromkeys(row.note for row in self.faults))[:3] + self.notes:
            screen.text(note)
        screen.text(out / "gradebook.csv", label="Gradebook:  ")
        screen.text(f"{out / 'index.html'} (for staff only)", label="Class page: ")
        return str(screen)

    def gradebook(self) -> bytes:
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(
            [
                "student",
                "name",
                "email",
                "score",
                "max_score",
                *self.exercises,
                "status",
                "late",
                "note",
            ]
        )
        for row in self.rows:
            who = map(spreadsheet_text, (row.student.id, row.student.name, row.student.email))
            marks = _cells([row.score, row.max_score, *map(row.scores.get, self.exercises)])
            writer.writerow(
                [*who, *marks, row.status, "late" * row.late, spreadsheet_text(row.note)]
            )
        return text.getvalue().encode()


def _cells(scores: Iterable[float | None]) -> list[str]:
    return ["" if score is None else points(score) for score in scores]
