"""Who a student is, and which ids can name a folder on Linux, macOS and Windows alike."""

import re
import unicodedata
from datetime import datetime

from msgspec import Struct, structs

from grader.core.text import printable_name
from grader.course.manifest import Manifest
from grader.submission.limits import MAX_ID_BYTES

# A platform's own number is kept with a prefix, since 812 may also be someone else's student id.
CANVAS = "canvas:"
MOODLE = "moodle:"
GRADESCOPE = "gradescope:"


class Student(Struct, frozen=True):
    id: str
    name: str = ""
    email: str = ""
    aliases: tuple[str, ...] = ()  # other ids: a login, or "canvas:812"
    group: str = ""
    days_late: int = 0  # days begun, according to a Moodle worksheet
    handed_in: datetime | None = None  # the same

    def number(self, platform: str) -> str:
        """The first that they have on that platform, if any."""
        return next((a.removeprefix(platform) for a in self.aliases if a.startswith(platform)), "")

    def updated_by(self, latest: "Student") -> "Student":
        """The same id, with the latest of everything else."""
        other_id = [latest.id] if latest.id != self.id else []
        return structs.replace(
            latest,
            id=self.id,
            name=latest.name or self.name,
            email=latest.email or self.email,
            aliases=tuple(dict.fromkeys([*latest.aliases, *other_id, *self.aliases])),
        )


def issued_students(manifest: Manifest | None) -> list[Student]:
    """Everyone who has a variant, even if they have since left."""
    issued = manifest.students if manifest else {}
    return [
        Student(key, each.name, each.email, each.aliases, each.group)
        for key, each in issued.items()
    ]


_FORBIDDEN = re.compile(r'[<>:"/\\|?*\N{REPLACEMENT CHARACTER}]')
_WINDOWS_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$)", re.IGNORECASE)


def safe_id(text: str) -> str:
    """`text` itself if it can name a folder everywhere, else the nearest text that can."""
    text = _FORBIDDEN.sub("_", printable_name(text))
    if _WINDOWS_DEVICE.match(text.lstrip(". ")):
        text = f"_{text}"
    return text.encode()[:MAX_ID_BYTES].decode(errors="ignore").strip(". ") or "unnamed"


def folded(text: str) -> str:
    """Equal for ids that macOS or Windows would take for the same folder."""
    return unicodedata.normalize("NFC", text).casefold()
