"""Writes files so that none is ever lost or left half written."""

import contextlib
import itertools
import os
import shutil
import tempfile
import weakref
from collections.abc import Iterator, Mapping
from pathlib import Path

from grader.core.errors import GraderError


def write(path: Path, content: str | bytes) -> None:
    """Replace a file in one step, so that a kill or a full disk leaves the old one whole."""
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    partial = path.with_name(f".{path.name}.partial")
    try:
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
        elif not path.is_file():  # such as /dev/null, which a rename would destroy
            path.write_bytes(data)
            return
        try:
            partial.unlink(missing_ok=True)  # it could be a link
            partial.write_bytes(data)
            partial.replace(path)
        except BaseException:
            partial.unlink(missing_ok=True)
            raise
    except OSError as error:
        raise GraderError(
            f"Cannot write {path}: {error.strerror}. Make room or choose another place, "
            "then run the command again."
        ) from None


def write_new(folder: Path, files: Mapping[str, str | bytes]) -> list[str]:
    """Write those files that are not there yet, and return the names of the others."""
    kept = [name for name in files if os.path.lexists(folder / name)]
    for name, content in files.items():
        if name not in kept:
            write(folder / name, content)
    return kept


def keep_copy(path: Path, replacement: bytes, name: str) -> Path | None:
    """Before a file is replaced by another, copy it to the first free `name`, numbered at {}."""
    if not path.is_file() or (content := path.read_bytes()) == replacement:
        return None
    copies = (path.parent / name.format(number) for number in itertools.count(1))
    write(copy := next(each for each in copies if not each.exists()), content)
    return copy


@contextlib.contextmanager
def appearing_whole(folder: Path) -> Iterator[Path]:
    """Yields a folder to fill, which then becomes this one, unless another command was first."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    partial = Path(tempfile.mkdtemp(dir=folder.parent))
    try:
        yield partial
        try:
            partial.rename(folder)
        except OSError:
            if not folder.is_dir():
                raise
    finally:
        shutil.rmtree(partial, ignore_errors=True)


class ScratchFolder:
    """A temporary folder of files that any user may read. With no files, there is no folder."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.path = Path(tempfile.mkdtemp(prefix="grader-")).resolve() if files else None
        if self.path:
            weakref.finalize(self, _remove, self.path, os.getpid())
            write_new(self.path, files)
            for each in (self.path, *self.path.rglob("*")):
                each.chmod(0o755 if each.is_dir() else 0o644)


def _remove(folder: Path, maker: int) -> None:
    if os.getpid() == maker:  # and not a forked copy of it
        shutil.rmtree(folder, ignore_errors=True)
