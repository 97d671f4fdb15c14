"""Folders, zips and tar files as one kind of tree, for a whole class as for one student."""

import os
import stat
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from msgspec import Struct

Steps = tuple[str, ...]


class Node(Struct, frozen=True):
    """A file, a folder, or a link that leads out. Nothing is read until it is asked for."""

    name: str
    size: int = 0
    read: Callable[[], bytes] | None = None
    children: Callable[[], list["Node"]] | None = None
    path: Path | None = None  # if it is on disk


def on_disk(path: Path, root: Path | None = None) -> Node:
    """Links below `root`, which is by default this path, are followed only to files within it."""
    status = path.stat()
    if stat.S_ISDIR(status.st_mode):
        return Node(path.name, children=partial(_folder_on_disk, path, root or path), path=path)
    return Node(
        path.name, status.st_size, partial(_read_from_disk, path, status.st_size), path=path
    )


def _folder_on_disk(folder: Path, root: Path) -> list[Node]:
    nodes = []
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        path = folder / entry.name
        if not entry.is_symlink():
            if entry.is_dir() or entry.is_file():
                nodes.append(on_disk(path, root))
        elif not Path(os.path.realpath(path)).is_relative_to(root.resolve()):
            nodes.append(Node(entry.name))
        elif os.path.isfile(path):  # noqa: PTH113 (survives a loop of links)
            nodes.append(on_disk(path, root))
    return nodes


def _read_from_disk(path: Path, size: int) -> bytes:
    if not size:  # a pipe, which would never end, says so too
        return b""
    with path.open("rb", buffering=0) as stream:
        return stream.read(size)


def steps_of(path: str) -> Steps:
    return tuple(step for step in path.replace("\\", "/").split("/") if step not in ("", "."))


def grouped(members: Iterable[tuple[Steps, Node | None]]) -> list[Node]:
    """An archive's flat list as a tree. A member with no node is a folder."""
    files = []
    folders = defaultdict(list)
    for steps, node in members:
        if node and len(steps) == 1:
            files.append(node)
        elif steps:
            folders[steps[0]].append((steps[1:], node))
    inner = [Node(name, children=partial(grouped, each)) for name, each in folders.items()]
    return sorted(files + inner, key=lambda node: node.name)
