"""The sheet in which staff mark written answers. Nothing that they type in it is ever dropped."""

import hashlib
from collections.abc import Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from grader.classroom.matching import find_student
from grader.classroom.overrides import read_score
from grader.classroom.students import Student
from grader.core.errors import GraderError
from grader.core.files import keep_copy, write
from grader.core.result import points
from grader.core.sheets import as_csv, cell_at, column_key, names_as_saved, read_spreadsheet_with
from grader.core.text import never_a_formula, printable, spreadsheet_text

WRITTEN_FILE = "written.csv"
_COLUMNS = ("student", "question", "answer", "score", "out_of", "comment", "note", "answer_id")
_NOT_HANDED_IN = "This answer is not among the hand-ins now, so it does not count."
_LONGEST_CELL = 30_000  # a spreadsheet holds no more


class WrittenMark(Struct):
    answer_id: str  # of the text that was marked
    score: float | None
    comment: str
    cells: dict[str, str]  # the whole row, with any columns that staff added

    @property
    def is_filled_in(self) -> bool:
        return self.score is not None or bool(self.comment)


def answer_id(text: str) -> str:
    """Lettered, so that a spreadsheet leaves it alone. Spacing makes no difference to it."""
    return "a" + hashlib.sha256(" ".join(text.split()).encode(errors="replace")).hexdigest()[:10]


class WrittenSheet:
    def __init__(
        self, folder: Path, students: Sequence[Student], worth: Mapping[str, float]
    ) -> None:
        self._folder, self._students, self._worth = folder, students, worth
        self._ids = {student.id for student in students}
        self._marks: dict[tuple[str, str], WrittenMark] = {}
        # Where two copies have a mark, the later one counts. A workbook's blank erases none.
        copies = filter(Path.is_file, names_as_saved(folder / WRITTEN_FILE))
        for path in sorted(copies, key=lambda path: path.stat().st_mtime_ns):
            for key, mark in self._read(path).items():
                if mark.is_filled_in or path.suffix == ".csv" or key not in self._marks:
                    self._marks[key] = mark

    def _read(self, path: Path) -> dict[tuple[str, str], WrittenMark]:
        table = read_spreadsheet_with(path, ["student", "question", "score"])
        known = {column_key(name): name for name in _COLUMNS}
        header = [known.get(column_key(name), name) for name in table.header]
        marks: dict[tuple[str, str], WrittenMark] = {}
        for line, row in table.rows:
            cells = {name: cell_at(row, at) for at, name in enumerate(header)}
            typed, question = cells["student"].removeprefix("'"), cells["question"].lower()
            found = None if typed in self._ids else find_student(typed, self._students)
            key = (found.id if found else typed, question)
            score = read_score(table, line, cells["score"])
            if question in self._worth and (score or 0) > self._worth[question]:
                limit = points(self._worth[question])
                raise table.fault(line, f"the score is out of range. Give one from 0 to {limit}.")
            if key in marks:
                raise table.fault(line, f"{question} for {typed} has an earlier row too. Keep one.")
            marked = cells.get("answer_id") or answer_id(cells.get("answer", "").removeprefix("'"))
            marks[key] = WrittenMark(marked, score, cells.get("comment", ""), cells)
        return marks

    def mark_of(self, student: str, question: str, answer: str) -> WrittenMark | None:
        """None until staff have marked this very text."""
        mark = self._marks.get((student, question))
        is_marked = mark and mark.score is not None and mark.answer_id == answer_id(answer)
        return mark if is_marked else None

    def save(self, answers: Mapping[tuple[str, str], str]) -> None:
        """`answers` are by student and question."""
        # Read again, since staff may have gone on typing while the class was marked.
        marks = WrittenSheet(self._folder, self._students, self._worth)._marks
        rows = {key: self._row(key, text, marks.get(key)) for key, text in answers.items()}
        for key, mark in marks.items():
            is_typed = any(text for name, text in mark.cells.items() if name not in _COLUMNS)
            if key not in rows and (mark.is_filled_in or is_typed or mark.cells.get("note")):
                rows[key] = mark.cells | {"note": mark.cells.get("note") or _NOT_HANDED_IN}
        path = self._folder / WRITTEN_FILE
        if not rows:
            path.unlink(missing_ok=True)
            return
        header = list(dict.fromkeys([*_COLUMNS, *(name for row in rows.values() for name in row)]))
        ordered = (rows[key] for key in sorted(rows, key=lambda key: key[::-1]))
        text = as_csv([header, *([row.get(name, "") for name in header] for row in ordered)])
        data = text.encode("ascii" if text.isascii() else "utf-8-sig")  # or Excel garbles accents
        if any(key in marks and marks[key].answer_id != answer_id(answers[key]) for key in answers):
            keep_copy(path, data, "earlier/written-{}.csv")
        try:
            write(path, data)
        except GraderError as error:
            raise GraderError(f"{error} If it is open in a spreadsheet, close it.") from None

    def _row(self, key: tuple[str, str], text: str, mark: WrittenMark | None) -> dict[str, str]:
        row = dict(mark.cells) if mark else {}
        if mark and mark.answer_id != answer_id(text):
            row |= {"score": "", "comment": ""}
            if mark.is_filled_in:
                was = "no score" if mark.score is None else points(mark.score)
                row["note"] = (
                    f"The answer has changed: mark it again. It had {was}. {mark.comment}".strip()
                )
        elif row.get("note") == _NOT_HANDED_IN:
            row["note"] = ""
        return row | {
            "student": spreadsheet_text(key[0]),
            "question": key[1],
            "answer": never_a_formula(printable(text)[:_LONGEST_CELL]),
            "out_of": points(self._worth[key[1]]),
            "answer_id": answer_id(text),
        }
