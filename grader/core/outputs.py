"""Where output may go: never over anyone's work, and never among another assignment's."""

import contextlib
import hashlib
import re
import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

from grader.core.errors import GraderError
from grader.core.files import write
from grader.core.paths import STATE_FOLDER

# How each kind of file that the grader has ever written begins.
_BEGINNINGS = {
    "page": rb"<!doctype html>.{,500}default-src 'none'; img-src data:; style-src 'unsafe-inline'",
    "result": rb'\{\s+"format": \d+,\s+"student": "[^\n]*\s+"course": ',
    "JUnit": rb'<\?xml [^>]*>\s+<testsuites>\s+(</|<[^>]*>\s+<properties>\s+<property name="score)',
    "summary": rb"## ((Practice score|Score) [\d.]+ / [\d.]+|No score yet)\r?\n",
    "class summary": rb"## \d+ of \d+ marked, median \d+%\r?\n",
    "Gradescope": rb"PK\x03\x04.{26}setup\.sh.*PK\x03\x04.{26}run_autograder.*engine/impurity_lab-",
}
_TELLING_BYTES = 4096


def is_earlier_output(data: bytes) -> bool:
    return any(re.match(each, data[:_TELLING_BYTES], re.DOTALL) for each in _BEGINNINGS.values())


def require_replaceable(*paths: Path | None) -> None:
    """Each may be new, empty or an earlier output. `-` is standard output."""
    files = [path for path in paths if path and path != Path("-")]
    for path in files:
        uses = sum(each.resolve() == path.resolve() for each in files)
        if uses > 1 and not path.is_char_device():
            raise GraderError(f"{path} is named for two outputs. Give each its own file.")
        if path.is_file():
            with path.open("rb") as stream:
                start = stream.read(_TELLING_BYTES)
            if start.strip() and not is_earlier_output(start):
                raise GraderError(
                    f"{path} is already there, and is not an earlier output of the grader's, so "
                    "nothing was written. Give the name of a new file."
                )


def claim(folder: Path, purpose: str) -> None:
    """Take a folder for output, unless it holds anything but an earlier run's."""
    require_free(folder, purpose)
    write(folder / STATE_FOLDER / purpose, "")


def require_free(folder: Path, purpose: str) -> None:
    if (folder / STATE_FOLDER / purpose).exists():
        return
    if folder.exists() and (
        not folder.is_dir() or any(not entry.name.startswith(".") for entry in folder.iterdir())
    ):
        raise GraderError(
            f"{folder} already holds other work, so nothing was written. "
            "Choose a new or empty folder."
        )


@contextlib.contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keeps a second command out of a folder. The system frees the lock if this one is killed."""
    (folder / STATE_FOLDER).mkdir(parents=True, exist_ok=True)
    with (folder / STATE_FOLDER / "lock").open("ab") as file:
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.lockf(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise GraderError(
                f"Another grader command is writing to {folder}. Wait for it, then run this again."
            ) from None
        yield


def replace_outputs(folder: Path, files: Mapping[str, str | bytes]) -> None:
    """Replaces all that was last written here, unless someone has since edited what would go."""
    record = folder / STATE_FOLDER / "written"
    lines = record.read_text("utf-8").splitlines() if record.is_file() else []
    before = {name: digest for digest, _, name in (line.partition(" ") for line in lines)}
    now = {name: _digest(data) for name, data in files.items()}
    changing = [name for name in before | now if before.get(name) != now.get(name)]
    for name in changing:
        path, ours = folder / name, (before.get(name), now.get(name))
        if before and path.is_file() and _digest(path.read_bytes()) not in ours:
            raise GraderError(
                f"{path} has been edited, and would be replaced, so nothing was written. "
                "Move it away, or choose a new folder."
            )
    for name in before.keys() - now.keys():
        if (folder / name).resolve().is_relative_to(folder.resolve()):
            (folder / name).unlink(missing_ok=True)
            with contextlib.suppress(OSError):  # it is not empty yet
                (folder / name).parent.rmdir()
    for name, data in files.items():
        if name in changing or not (folder / name).exists():
            write(folder / name, data)
    write(record, "".join(f"{digest} {name}\n" for name, digest in now.items()))


def _digest(data: str | bytes) -> str:
    return hashlib.sha256(data.encode() if isinstance(data, str) else data).hexdigest()
