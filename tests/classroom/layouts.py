"""One class, packed as each platform hands it to an instructor.

Every packer takes `{student id: {file name: bytes}}` and a folder to write into. With the roster
that it writes, `find_class` gives back the same ids.
"""

import csv
import io
import zipfile
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

Files = Mapping[str, bytes]
Class = Mapping[str, Files]

DUE = datetime(2027, 1, 2, 12, tzinfo=UTC)


class Download(NamedTuple):
    submissions: Path
    roster: Path  # for Canvas and Moodle, also the sheet to fill in


def zipped(files: Files, method: int = zipfile.ZIP_DEFLATED) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def write_files(folder: Path, files: Files) -> Path:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def unpacked(archive: Path) -> Path:
    with zipfile.ZipFile(archive) as opened:
        opened.extractall(archive.with_suffix(""))
    return archive.with_suffix("")


def folders(work: Class, out: Path, late: Collection[str] = ()) -> Download:
    files = {f"{student}/{name}": data for student in work for name, data in work[student].items()}
    rows = [(student, f"{student} Roe", _email(student)) for student in work]
    roster = _write_csv(out / "roster.csv", [("id", "name", "email"), *rows])
    return Download(write_files(out / "submissions", files), roster)


def canvas(work: Class, out: Path, late: Collection[str] = ()) -> Download:
    files: dict[str, bytes] = {}
    rows = [
        ("Student", "ID", "SIS User ID", "SIS Login ID", "Section", "HW1 (345)", "Final Score"),
        ("    Points Possible", "", "", "", "", "10.00", "(read only)"),
    ]
    for number, student in enumerate(work, start=812):
        rows.append((f"Roe, {student}", str(number), student, f"{student}-login", "A", "", "0.00"))
        owner = "".join(filter(str.isalnum, f"roe{student}".lower())) + "_LATE" * (student in late)
        for name, data in work[student].items():
            files[f"{owner}_{number}_{9000 + len(files)}_{name}"] = data
    return _download(out, "submissions.zip", files, rows)


def moodle(work: Class, out: Path, late: Collection[str] = (), separator: str = "/") -> Download:
    files = {}
    rows = [
        (
            *("Identifier", "Full name", "ID number", "Email address", "Status"),
            *("Grade", "Maximum Grade", "Last modified (grade)"),
        )
    ]
    for number, student in enumerate(work, start=5521):
        status = "Submitted for grading" + " - 2 hours late" * (student in late)
        person = (f"Participant {number}", f"{student} Roe", student, _email(student))
        rows.append((*person, status, "", "100.00", "-"))
        for name, data in work[student].items():
            files[f"{student} Roe_{number}_assignsubmission_file{separator}{name}"] = data
    return _download(out, "ML-HW1-77.zip", files, rows)


def moodle_flat(work: Class, out: Path, late: Collection[str] = ()) -> Download:
    return moodle(work, out, late, separator="_")


def blackboard(work: Class, out: Path, late: Collection[str] = ()) -> Download:
    files = {}
    rows = [("Last Name", "First Name", "Username", "Student ID")]
    for student in work:
        rows.append(("Roe", student, f"{student}_r", student))
        attempt = f"HW_1_{student}_r_attempt_2027-01-0{2 + (student in late)}-09-30-00"
        files[f"{attempt}.txt"] = f"Name: {student} Roe ({student}_r)\nAssignment: HW_1\n".encode()
        files |= {f"{attempt}_{name}": data for name, data in work[student].items()}
    return _download(out, "gradebook_ML_HW_1_2027-01-04-08-00-00.zip", files, rows)


def gradescope(work: Class, out: Path, late: Collection[str] = ()) -> Download:
    files = {}
    metadata = "---\n"
    rows = [("Name", "SID", "Email", "Role"), ("Tess Tutor", "", _email("tess"), "TA")]
    for number, student in enumerate(work, start=41):
        rows.append((f"{student} Roe", student, _email(student), "Student"))
        metadata += (
            f"submission_{number}:\n  :submitters:\n  - :name: {student} Roe\n"
            f"    :sid: '{student}'\n    :email: {_email(student)}\n"
            f"  :created_at: 2027-01-0{2 + (student in late)} 09:30:00.000000000 Z\n"
        )
        files |= {f"submission_{number}/{name}": data for name, data in work[student].items()}
    files["submission_metadata.yml"] = metadata.encode()
    export = {f"assignment_7_export/{name}": data for name, data in files.items()}
    return _download(out, "submissions.zip", export, rows)


PLATFORMS: list[Callable[..., Download]] = [canvas, moodle, moodle_flat, blackboard, gradescope]


def _email(student: str) -> str:
    return f"{student}@example.edu"


def _download(out: Path, name: str, files: Files, rows: Iterable[Sequence[str]]) -> Download:
    write_files(out, {name: zipped(files)})
    return Download(out / name, _write_csv(out / "roster.csv", rows))


def _write_csv(path: Path, rows: Iterable[Sequence[str]]) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows(rows)
    return path
