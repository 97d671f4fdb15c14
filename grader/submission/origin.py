"""Where one student's files lie. Plain data, so that it can be sent to another process."""

from pathlib import Path

from msgspec import Struct


class Part(Struct, frozen=True):
    """A folder or a file on disk, or one member of a whole class's zip."""

    name: str  # the path within the submission; for a file, the name that the student gave it
    path: Path
    member: int | None = None  # position in the zip at `path`, since names there may repeat


class Origin(Struct, frozen=True):
    parts: tuple[Part, ...]

    @classmethod
    def of(cls, *paths: Path) -> "Origin":
        """Folders and files that together make one submission."""
        return cls(tuple(Part(path.name, path) for path in paths))
