"""A class's download as a tree, which looks the same zipped or unpacked."""

from collections import defaultdict
from pathlib import Path

from msgspec import Struct

from grader.submission.archives import class_zip, is_folder, member_path, read_member
from grader.submission.limits import check_size
from grader.submission.names import is_skipped
from grader.submission.origin import Part


class OnDisk(Struct, frozen=True):
    name: str
    is_folder: bool
    path: Path

    def children(self) -> list["Node"]:
        paths = sorted(self.path.iterdir(), key=lambda path: path.name)
        return [
            OnDisk(path.name, path.is_dir(), path) for path in paths if not is_skipped(path.name)
        ]

    def parts(self, name: str) -> list[Part]:
        return [Part(name, self.path)]

    def read(self, limit: int) -> bytes:
        check_size(str(self.path), self.path.stat().st_size, limit)
        return self.path.read_bytes() if self.path.is_file() else b""


class InZip(Struct, frozen=True):
    name: str
    is_folder: bool
    path: Path
    members: list[tuple[tuple[str, ...], int]]  # the path below this node, and place in the zip

    def children(self) -> list["Node"]:
        index = class_zip(self.path).infolist()
        groups = defaultdict(list)
        for steps, at in self.members:
            if steps and not is_skipped(steps[0]):
                groups[steps[0], len(steps) > 1 or is_folder(index[at])].append((steps[1:], at))
        return [InZip(*key, self.path, groups[key]) for key in sorted(groups)]

    def parts(self, name: str) -> list[Part]:
        if not self.is_folder:
            return [Part(name, self.path, at) for _, at in self.members]
        return [Part("/".join(steps), self.path, at) for steps, at in self.members if steps]

    def read(self, limit: int) -> bytes:
        archive = class_zip(self.path)
        member = archive.infolist()[self.members[0][1]]
        check_size(self.name, member.file_size, limit)
        return read_member(archive, member, self.name)


Node = OnDisk | InZip


def root_of(path: Path) -> Node:
    if path.is_dir():
        return OnDisk(path.name, True, path.absolute())
    members = [(member_path(member), at) for at, member in enumerate(class_zip(path).infolist())]
    return InZip(path.name, True, path.absolute(), members)
