"""Zips, read in memory and within limits."""

import os
import stat
import struct
import zipfile
import zlib
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import IO, Any

from grader.core.errors import SubmissionError
from grader.submission.limits import MAX_ZIP_INDEX_BYTES, in_words

_DAMAGE = (zipfile.BadZipFile, zlib.error, struct.error, EOFError, OSError)
_NONSENSE = (ValueError, OverflowError, NotImplementedError)  # from impossible header fields
_ENCRYPTED = 0x1
_UTF8_NAME = 0x800
# zipfile unpacks bzip2 and LZMA without a bound, so a few bytes of them can fill the memory.
_BOUNDED_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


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


def open_zip(stream: IO[bytes], name: str) -> zipfile.ZipFile:
    guard: Any = _IndexGuard(stream, name)
    try:
        archive = zipfile.ZipFile(guard)
    except _DAMAGE + _NONSENSE:
        raise SubmissionError(
            f"{name} is damaged, empty or not a zip. Zip the work again."
        ) from None
    guard.armed = False
    return archive


def class_zip(path: Path) -> zipfile.ZipFile:
    """A whole class's zip, whose index is parsed once in each process."""
    status = path.stat()
    try:
        # A forked process must open its own, or it would share its parent's file offset.
        return _class_zip(path.absolute(), os.getpid(), status.st_mtime_ns, status.st_size)
    except _DAMAGE + _NONSENSE:
        raise SubmissionError(f"{path} is damaged or not a zip. Download it again.") from None


@lru_cache(maxsize=1)
def _class_zip(path: Path, *_freshness: int) -> zipfile.ZipFile:
    return zipfile.ZipFile(path)


def member_path(member: zipfile.ZipInfo) -> tuple[str, ...]:
    name = member.filename
    if not member.flag_bits & _UTF8_NAME:
        with suppress(UnicodeError):  # macOS writes UTF-8 without setting the flag
            name = name.encode("cp437").decode()
    return tuple(step for step in name.replace("\\", "/").split("/") if step not in ("", "."))


def is_folder(member: zipfile.ZipInfo) -> bool:
    return member.filename.endswith(("/", "\\"))


def is_link(member: zipfile.ZipInfo) -> bool:
    return stat.S_ISLNK(member.external_attr >> 16)


def read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo, shown: str) -> bytes:
    """Unpacks no more than the size that the index declares, which the caller has checked."""
    if member.flag_bits & _ENCRYPTED:
        raise SubmissionError(f"{shown} is encrypted. Zip the work again without a password.")
    if member.compress_type not in _BOUNDED_METHODS:
        raise SubmissionError(
            f"{shown} is compressed in an unusual way. Zip the work again with default settings."
        )
    try:
        with archive.open(member) as stream:
            return stream.read(member.file_size + 1)
    except _DAMAGE + _NONSENSE:
        raise SubmissionError(f"{shown} is damaged in its zip. Zip the work again.") from None
