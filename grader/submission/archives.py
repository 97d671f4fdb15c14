"""Zips and tar files, read in memory and within limits."""

import bz2
import gzip
import io
import itertools
import lzma
import os
import posixpath
import stat
import struct
import tarfile
import zipfile
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import IO, Any

from grader.core.errors import SubmissionError
from grader.core.text import printable_name
from grader.submission.limits import (
    KB,
    MAX_ENTRIES,
    MAX_INNER_ZIP_BYTES,
    MAX_ZIP_INDEX_BYTES,
    check_count,
    check_size,
    in_words,
)
from grader.submission.tree import Node, Steps, grouped, steps_of

_DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, OSError)
_NONSENSE = (ValueError, OverflowError, NotImplementedError)  # from impossible header fields
_ENCRYPTED = 0x1
_UTF8_NAME = 0x800
# zipfile unpacks bzip2 and LZMA without a bound, so a few bytes of them can fill the memory.
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_DECOMPRESSORS: dict[str, Callable[[IO[bytes]], Any]] = {
    ".gz": gzip.open,
    ".tgz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}


class _IndexGuard:
    """A stream that refuses a huge read: zipfile loads its whole index with a single one."""

    def __init__(self, stream: IO[bytes], name: str) -> None:
        self._stream = stream
        self._name = name
        self.armed = True

    def read(self, size: int = -1) -> bytes:
        if self.armed and size > MAX_ZIP_INDEX_BYTES:
            raise SubmissionError(
                f"{self._name} holds too many files: their names alone pass the limit of "
                f"{in_words(MAX_ZIP_INDEX_BYTES)}. Zip only your own work."
            )
        return self._stream.read(size)

    def __getattr__(self, attribute: str) -> Any:
        return getattr(self._stream, attribute)


def open_archive(stream: IO[bytes], name: str, spend: Callable[[int], None]) -> list[Node]:
    """The top of a zip, a tar file or a compressed file. `spend` is told what is unpacked."""
    if name.lower().endswith((".tar", *_DECOMPRESSORS)):
        return _open_tar(stream, name, spend)
    guard: Any = _IndexGuard(stream, name)
    try:
        archive = zipfile.ZipFile(guard)
    except _DAMAGE + _NONSENSE:
        raise SubmissionError(
            f"{name} is damaged, empty or not a zip. Zip the work again."
        ) from None
    guard.armed = False
    if not archive.infolist():
        raise SubmissionError(f"{name} is an empty zip. Zip the work again.")
    return _zip_tree(lambda: archive)


def open_class_zip(path: Path) -> list[Node]:
    """A whole class's zip, whose index is parsed once in each process."""
    # A forked process must open its own, or it would share its parent's file offset.
    whole = path.absolute()
    opened = cache(lambda process: zipfile.ZipFile(whole))
    try:
        return _zip_tree(lambda: opened(os.getpid()))
    except _DAMAGE + _NONSENSE:
        raise SubmissionError(f"{path} is damaged or not a zip. Download it again.") from None


def _zip_tree(archive: Callable[[], zipfile.ZipFile]) -> list[Node]:
    members: list[tuple[Steps, Node | None]] = []
    for member in archive().infolist():
        name = member.filename
        if not member.flag_bits & _UTF8_NAME:
            with suppress(UnicodeError):  # macOS writes UTF-8 without setting the flag
                name = name.encode("cp437").decode()
        steps, read = steps_of(name), partial(_read_member, archive, member, printable_name(name))
        if name.endswith(("/", "\\")) or not steps:
            members.append((steps, None))
        elif not stat.S_ISLNK(member.external_attr >> 16):
            members.append((steps, Node(steps[-1], member.file_size, read)))
        elif member.file_size > KB or _leads_out(steps, read().decode(errors="replace")):
            members.append((steps, Node(steps[-1])))
    return grouped(members)


def _leads_out(link: Steps, target: str) -> bool:
    """A link within an archive adds nothing: its target is listed under its own name."""
    return posixpath.normpath(posixpath.join(*link[:-1], target)).startswith(("/", ".."))


def _open_tar(stream: IO[bytes], name: str, spend: Callable[[int], None]) -> list[Node]:
    inner, suffix = posixpath.splitext(name.rpartition("/")[2])
    try:
        unpacked = stream if suffix.lower() == ".tar" else _DECOMPRESSORS[suffix.lower()](stream)
        data = unpacked.read(MAX_INNER_ZIP_BYTES + 1)
        spend(len(data))
        check_size(name, len(data), MAX_INNER_ZIP_BYTES)
        if suffix.lower() not in (".tar", ".tgz") and not inner.lower().endswith(".tar"):
            return [Node(inner, len(data), lambda: data)]
        with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as archive:
            found = list(itertools.islice(archive, MAX_ENTRIES + 1))
    except (*_DAMAGE, *_NONSENSE, tarfile.TarError, lzma.LZMAError):
        raise SubmissionError(f"{name} is damaged. Hand in a zip of the work.") from None
    check_count(len(found), MAX_ENTRIES, "files and folders")
    members: list[tuple[Steps, Node | None]] = []
    for member in found:
        steps, start = steps_of(member.name), member.offset_data
        if member.isfile() and steps:
            read = partial(bytes, memoryview(data)[start : start + member.size])
            members.append((steps, Node(steps[-1], member.size, read)))
        elif steps and member.issym() and _leads_out(steps, member.linkname):
            members.append((steps, Node(steps[-1])))
    return grouped(members)


def _read_member(
    archive: Callable[[], zipfile.ZipFile], member: zipfile.ZipInfo, shown: str
) -> bytes:
    """Unpacks no more than the size that the index declares, which the caller has checked."""
    if member.flag_bits & _ENCRYPTED:
        raise SubmissionError(f"{shown} is encrypted. Zip the work again without a password.")
    if member.compress_type not in _BOUNDED_METHODS:
        raise SubmissionError(
            f"{shown} is compressed in an unusual way. Zip the work again with default settings."
        )
    try:
        with archive().open(member) as stream:
            return stream.read(member.file_size + 1)
    except _DAMAGE + _NONSENSE:
        raise SubmissionError(f"{shown} is damaged in its zip. Zip the work again.") from None
