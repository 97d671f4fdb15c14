"""A marks folder: it belongs to one assignment, and holds what a first run would leave."""

import contextlib
import csv
import io
from collections.abc import Collection
from datetime import datetime
from pathlib import Path

import msgspec

from grader.classroom.overrides import OVERRIDES_FILE, Override, read_overrides
from grader.core.errors import GraderError
from grader.core.files import write
from grader.core.outputs import require_free
from grader.core.paths import GRADEBOOK_COLUMNS, STATE_FOLDER
from grader.core.result import Result
from grader.core.sheets import names_as_saved
from grader.core.text import as_text
from grader.course.assignment import Assignment, Identity
from grader.course.manifest import Manifest
from grader.course.stored import FORMAT, read_stored

GRADEBOOK_FILE = "gradebook.csv"
REPORT_FILES = ("report.html", "result.json")
_SETTINGS_FILE = Path(STATE_FOLDER, "marks.json")


class Settings(msgspec.Struct, kw_only=True):
    """What a folder remembers from one run to the next."""

    format: int = FORMAT
    assignment: Identity
    due: datetime | None = None
    late_penalty: float = 0
    overrides: str = ""  # a file named with --overrides


class MarksFolder:
    def __init__(self, path: Path, assignment: Assignment) -> None:
        require_free(path, "marks")
        self.path, wanted = path, assignment.identity
        self.settings = Settings(assignment=wanted)
        if (path / _SETTINGS_FILE).is_file():
            self.settings = read_stored(path / _SETTINGS_FILE, Settings, "Choose a new --out.")
            held = str(self.settings.assignment) if self.settings.assignment != wanted else ""
        else:
            held = self._held_in_format_1(assignment)
        if held:
            raise GraderError(
                f"{path} holds the marks and appeals for {held}, and this is {wanted}, so nothing "
                "was marked. Give the same --set and --only as before, or choose a new --out."
            )

    def _held_in_format_1(self, assignment: Assignment) -> str:
        """It did not say what it belonged to, but its gradebook and reports show that."""
        rows, manifest = self.gradebook(), assignment.manifest
        if manifest and manifest.amendments:
            return ""
        columns = [name for name in next(iter(rows.values()), {}) if name not in GRADEBOOK_COLUMNS]
        if rows and columns != [each.id for each in assignment.exercises]:
            return f"the exercises {','.join(columns)}"
        if manifest and any(
            self._was_asked_otherwise(each, manifest) for each in manifest.students
        ):
            return "another problem set"
        return ""

    def _was_asked_otherwise(self, student: str, manifest: Manifest) -> bool:
        try:
            items = [item for each in self.result_of(student).exercises for item in each.items]
        except (OSError, msgspec.DecodeError):
            return False
        asked = {item.title for item in items if item.kind == "question" and item.max_score}
        return not asked <= {q.text for each in manifest.paper(student).values() for q in each}

    def gradebook(self) -> dict[str, dict[str, str]]:
        """As the last run left it, by student."""
        path = self.path / GRADEBOOK_FILE
        text = as_text(path.read_bytes()) if path.is_file() else ""
        with contextlib.suppress(csv.Error):
            rows = csv.DictReader(io.StringIO(text or "", newline=""))
            return {row["student"].removeprefix("'"): row for row in rows if row.get("student")}
        return {}

    def report_of(self, student: str) -> Path:
        return self.path / "students" / student / "report.html"

    def result_of(self, student: str) -> Result:
        stored = self.report_of(student).with_name("result.json").read_bytes()
        return msgspec.json.decode(stored, type=Result)

    def overrides(self, named: Path | None) -> list[Override]:
        """Those in the folder, however staff have saved them, and those in a file they named."""
        own = names_as_saved(self.path / OVERRIDES_FILE)
        if named:
            is_own = named.resolve() in [path.resolve() for path in own]
            self.settings.overrides = "" if is_own else str(named.resolve())
        if self.settings.overrides and not Path(self.settings.overrides).is_file():
            raise GraderError(
                f"{self.path} was graded with the overrides in {self.settings.overrides}, which "
                "is gone. Name the file to use with --overrides."
            )
        sheets = {
            path: read_overrides(path) for path in own if path.is_file() and path.stat().st_size
        }
        if self.settings.overrides:
            path = named or Path(self.settings.overrides)
            sheets[path] = read_overrides(path)
        filled = [path for path, rows in sheets.items() if rows]
        if len(filled) > 1:
            raise GraderError(
                f"{filled[0]} and {filled[1]} both hold decisions. Put them in one file."
            )
        return sheets[filled[0]] if filled else []

    def remember(self) -> None:
        write(self.path / _SETTINGS_FILE, msgspec.json.encode(self.settings))

    def remove_reports_but(self, students: Collection[str]) -> None:
        """Anything else that staff have put beside a report stays."""
        for folder in (self.path / "students").glob("*/"):
            if folder.name not in students and not any(
                self._is(folder, name) for name in students if name.lower() == folder.name.lower()
            ):
                for name in REPORT_FILES:
                    (folder / name).unlink(missing_ok=True)
                with contextlib.suppress(OSError):
                    folder.rmdir()

    def _is(self, folder: Path, student: str) -> bool:
        """Some systems take `Ada` and `ada` for one folder."""
        return folder.samefile(self.report_of(student).parent)
