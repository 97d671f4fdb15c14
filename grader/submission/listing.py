"""The files of one submission, wherever they lie: in folders, in archives, in archives within."""

import io
from collections.abc import Callable, Sequence
from contextlib import ExitStack

from msgspec import Struct

from grader.core.errors import SubmissionError
from grader.core.text import printable_name
from grader.submission import limits
from grader.submission.archives import open_archive
from grader.submission.limits import check_count, check_size
from grader.submission.names import ENVIRONMENT_MARKERS, Kind, Name, is_skipped, parse_name
from grader.submission.tree import Node, Steps
from grader.submission.unread import Unread


class File(Struct, frozen=True):
    path: str  # within the submission; an archive beside other files counts as a folder
    name: Name
    size: int
    load: Callable[[], bytes]


class FileListing(ExitStack):
    """Lists files without reading them, and charges what is read to the submission's limits."""

    def __init__(self) -> None:
        super().__init__()
        self.files: list[File] = []
        self.unread: list[Unread] = []
        self._entries = self._files_read = self._bytes_read = 0

    def add(self, nodes: Sequence[Node]) -> None:
        if len(nodes) == 1 and nodes[0].children:  # the student's own folder is no part of a path
            nodes = nodes[0].children()
        self._add(nodes, (), depth=0)

    def read(self, file: File, limit: int) -> bytes:
        check_size(file.path, file.size, limit)
        self._files_read += file.name.kind is not Kind.OTHER
        self._bytes_read += file.size
        return file.load()

    def _spend(self, size: int) -> None:
        self._bytes_read += size

    def has_room_for(self, file: File) -> bool:
        return self._bytes_read + file.size <= limits.MAX_UNPACKED_BYTES

    def check_totals(self) -> None:
        check_size("The unpacked submission", self._bytes_read, limits.MAX_UNPACKED_BYTES)
        check_count(self._files_read, limits.MAX_FILES_READ, "code, answers and zip files")

    def _add(self, nodes: Sequence[Node], within: Steps, depth: int) -> None:
        check_count(len(within), limits.MAX_FOLDER_DEPTH, "folders inside one another")
        is_environment = within and any(node.name in ENVIRONMENT_MARKERS for node in nodes)
        nodes = [node for node in nodes if node.name == ".." or not is_skipped(node.name)]
        for node in nodes:
            steps = (*within, node.name)
            path, name = printable_name("/".join(steps)), parse_name(node.name)
            self._entries += 1
            check_count(self._entries, limits.MAX_ENTRIES, "files and folders")
            if node.name == "..":
                raise SubmissionError(f"{path} leads out of its zip. Zip the work's own folder.")
            if node.children:
                self._add([] if is_environment else node.children(), steps, depth)
            elif not node.read:
                self._refuse_link(path, name)
            elif name.kind is Kind.ARCHIVE:
                is_whole = len(nodes) == 1 and not within
                self._add_archive(
                    node,
                    File(path, name, node.size, node.read),
                    () if is_whole else steps,
                    depth + 1,
                )
            elif node.name not in ENVIRONMENT_MARKERS:
                self.files.append(File(path, name, node.size, node.read))

    def _refuse_link(self, path: str, name: Name) -> None:
        why = f"{path} is a link to something outside the submission. Hand in the file itself."
        if name.kind is not Kind.OTHER:
            raise SubmissionError(why)
        self.unread.append(Unread(path, why))

    def _add_archive(self, node: Node, file: File, within: Steps, depth: int) -> None:
        """One that cannot be read is set aside: it may be a data set beside the real work."""
        start = len(self.files)
        try:
            check_count(depth, limits.MAX_ZIP_DEPTH, "zips inside one another")
            if node.path:
                self._files_read += 1
                inside = open_archive(
                    self.enter_context(node.path.open("rb")), file.path, self._spend
                )
            else:
                data = self.read(file, limits.MAX_INNER_ZIP_BYTES)
                inside = open_archive(io.BytesIO(data), file.path, self._spend)
            self._add(inside, within, depth)
        except SubmissionError as error:
            del self.files[start:]
            self.unread.append(Unread.because(file.path, error))
        self.check_totals()
