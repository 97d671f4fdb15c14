"""The files of one submission, wherever they lie: in folders, in zips, in zips within zips."""

import io
import os
import posixpath
import stat
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from grader.core.errors import SubmissionError
from grader.submission import limits
from grader.submission.limits import check_count, check_size
from grader.submission.names import ENVIRONMENT_MARKERS, Kind, Name, is_skipped, parse_name
from grader.submission.origin import Origin
from grader.submission.text import printable

if TYPE_CHECKING:
    from zipfile import ZipFile, ZipInfo

Steps = tuple[str, ...]


class File(Struct, frozen=True):
    path: str  # within the submission; a zip beside other files counts as a folder
    name: Name
    size: int
    load: Callable[[], bytes]
    on_disk: str | None = None


class Listing(ExitStack):
    """Lists files without reading them, and charges what is read to the submission's limits."""

    def __init__(self) -> None:
        super().__init__()
        self.files: list[File] = []
        self.problems: list[str] = []  # why a file was set aside
        self._entries = 0
        self._files_read = 0
        self._bytes_read = 0

    def add(self, origin: Origin) -> None:
        members: dict[Path, list[tuple[Steps, int]]] = {}
        for part in origin.parts:
            steps = tuple(part.name.split("/"))
            if part.member is not None:
                members.setdefault(part.path, []).append((steps, part.member))
            elif stat.S_ISDIR((status := part.path.stat()).st_mode):
                within = steps if len(origin.parts) > 1 else ()
                self._add_folder(str(part.path), within, root=part.path)
            elif stat.S_ISREG(status.st_mode):
                self._add_from_disk(steps, str(part.path), status.st_size)
        for path, positions in members.items():
            from grader.submission.archives import class_zip

            archive = class_zip(path)
            index = archive.infolist()
            self._add_members(archive, (), [(steps, index[at]) for steps, at in positions])
        self._open_zips(self.files[:], depth=1)

    def read(self, file: File, limit: int) -> bytes:
        check_size(file.path, file.size, limit)
        self._files_read += 1
        self._bytes_read += file.size
        return file.load()

    def check_totals(self) -> None:
        check_size("The unpacked submission", self._bytes_read, limits.MAX_UNPACKED_BYTES)
        check_count(self._files_read, limits.MAX_FILES_READ, "code, answers and zip files")

    def _count(self, steps: Steps) -> None:
        self._entries += 1
        check_count(self._entries, limits.MAX_ENTRIES, "files and folders")
        check_count(len(steps) - 1, limits.MAX_FOLDER_DEPTH, "folders inside one another")

    def _add_from_disk(self, steps: Steps, location: str, size: int) -> None:
        load = partial(_read_from_disk, location, size)
        self.files.append(File(_shown(steps), parse_name(steps[-1]), size, load, location))

    def _add_folder(self, folder: str, within: Steps, root: Path) -> None:
        entries = []
        with os.scandir(folder) as scan:
            for entry in scan:
                if not is_skipped(entry.name):
                    self._count((*within, entry.name))
                    entries.append(entry)
        is_environment = within and any(entry.name in ENVIRONMENT_MARKERS for entry in entries)
        for entry in sorted(entries, key=lambda entry: entry.name):
            steps = (*within, entry.name)
            if entry.is_dir(follow_symlinks=False):
                if not is_environment:
                    self._add_folder(entry.path, steps, root)
            elif entry.is_symlink() and not _stays_inside(entry.path, root):
                _refuse_link(steps)
            elif os.path.isfile(entry):  # noqa: PTH113 (unlike is_file, survives a loop of links)
                self._add_from_disk(steps, entry.path, entry.stat().st_size)

    def _add_members(
        self, archive: "ZipFile", within: Steps, members: Sequence[tuple[Steps, "ZipInfo"]]
    ) -> None:
        from grader.submission.archives import is_folder, is_link, read_member

        environments = _environments(steps for steps, _ in members)
        for inner, member in members:
            steps = (*within, *inner)
            if ".." in inner:
                raise SubmissionError(
                    f"{_shown(steps)} leads out of its zip. Zip the folder that holds the work."
                )
            if not inner or is_folder(member) or any(map(is_skipped, inner)):
                continue
            above = inner[:-2][: limits.MAX_FOLDER_DEPTH]
            if any(above[: end + 1] in environments for end in range(len(above))):
                continue
            self._count(steps)
            load = partial(read_member, archive, member, _shown(steps))
            file = File(_shown(steps), parse_name(steps[-1]), member.file_size, load)
            if not is_link(member):
                self.files.append(file)
            elif file.name.kind is not Kind.OTHER:
                # A link within the zip adds nothing: its target is listed under its own name.
                target = self.read(file, limits.KB).decode(errors="replace")
                if posixpath.normpath(posixpath.join(*inner[:-1], target)).startswith(("/", "..")):
                    _refuse_link(steps)

    def _open_zips(self, files: Sequence[File], depth: int) -> None:
        """A zip that cannot be read is set aside: it may be a data set beside the real work."""
        for file in files:
            if file.name.kind is not Kind.ZIP:
                continue
            start = len(self.files)
            try:
                check_count(depth, limits.MAX_ZIP_DEPTH, "zips inside one another")
                self._add_zip(file)
            except SubmissionError as error:
                del self.files[start:]
                self.problems.append(str(error))
            self.check_totals()
            self._open_zips(self.files[start:], depth + 1)

    def _add_zip(self, file: File) -> None:
        from grader.submission.archives import member_path, open_zip

        if file.on_disk:
            self._files_read += 1
            archive = open_zip(self.enter_context(Path(file.on_disk).open("rb")), file.path)  # noqa: SIM115
        else:
            archive = open_zip(io.BytesIO(self.read(file, limits.MAX_INNER_ZIP_BYTES)), file.path)
        members = [(member_path(member), member) for member in archive.infolist()]
        if not members:
            raise SubmissionError(f"{file.path} is an empty zip. Zip the work again.")
        is_whole_submission = len(self.files) == 1
        self._add_members(archive, () if is_whole_submission else (file.path,), members)


def _environments(paths: Iterable[Steps]) -> set[Steps]:
    return {
        steps[: steps.index(marker)]
        for steps in paths
        for marker in ENVIRONMENT_MARKERS.intersection(steps)
    }


def _stays_inside(link: str, root: Path) -> bool:
    return Path(os.path.realpath(link)).is_relative_to(os.path.realpath(root))


def _refuse_link(steps: Steps) -> None:
    """A link out of the submission matters only where it would have been read."""
    if parse_name(steps[-1]).kind is not Kind.OTHER:
        raise SubmissionError(
            f"{_shown(steps)} is a link to a file outside the submission. Hand in the file itself."
        )


def _read_from_disk(location: str, size: int) -> bytes:
    with io.FileIO(location) as stream:
        return stream.read(size)


def _shown(steps: Steps) -> str:
    return printable("/".join(steps))
