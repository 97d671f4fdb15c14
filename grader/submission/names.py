"""What a file's name says about it, after browsers, editors and platforms have decorated it."""

import re
from enum import Enum
from functools import lru_cache

from msgspec import Struct

from grader.core.paths import ENGINE_INSTALLER


class Kind(Enum):
    PYTHON = "py"
    NOTEBOOK = "ipynb"
    ANSWERS = "yaml"
    ARCHIVE = "zip"
    OTHER = ""


class Name(Struct, frozen=True):
    kind: Kind
    stem: str  # "entropy (2)" for "entropy (2).py.txt"
    original: str  # "entropy"
    copy: int  # 2


_COPY = r"(?: ?\((\d{1,4})\)|[- ](\d{1,4})|-[0-9a-f]{8}-[-0-9a-f]{27})?"
_KINDS = {
    **dict.fromkeys(["py", "pyw"], Kind.PYTHON),
    "ipynb": Kind.NOTEBOOK,
    **dict.fromkeys(["yaml", "yml"], Kind.ANSWERS),
    **dict.fromkeys(["zip", "tar", "tgz", "gz", "bz2", "xz"], Kind.ARCHIVE),
}
_SUFFIXES = "|".join(_KINDS)
_NAME = re.compile(
    rf"(?P<stem>(?P<original>.+?){_COPY})(?:\.(?P<suffix>{_SUFFIXES}){_COPY})+(?:\.txt|\.json)?",
    re.IGNORECASE | re.ASCII,
)
_ANSWERS_AS_TEXT = re.compile(rf"(answers{_COPY})\.(?:txt|json)", re.IGNORECASE)
_LONGEST = 255
_SKIPPED = frozenset({"__MACOSX", "__pycache__", "site-packages", "node_modules", ENGINE_INSTALLER})

ENVIRONMENT_MARKERS = frozenset({"pyvenv.cfg", "conda-meta"})


def is_skipped(name: str) -> bool:
    """Whether a file or folder was made by a tool and not by the student."""
    return name.startswith(".") or name in _SKIPPED


@lru_cache(maxsize=1024)
def parse_name(name: str) -> Name:
    match = len(name) <= _LONGEST and _NAME.fullmatch(_ANSWERS_AS_TEXT.sub(r"\1.yaml", name))
    if not match:
        return Name(Kind.OTHER, name, name, 0)
    copy = max(int(number or 0) for number in match.group(3, 4, 6, 7))
    return Name(_KINDS[match["suffix"].lower()], match["stem"], match["original"], copy)


@lru_cache(maxsize=1024)
def exercises_named(stem: str, exercises: tuple[str, ...]) -> frozenset[str]:
    """The exercises that a file is named for: `ada_gain_ratio` is for `gain_ratio`, not `gain`."""
    if stem in exercises:
        return frozenset({stem})
    rest = stem.casefold()
    named = set()
    for exercise in sorted(exercises, key=len, reverse=True):
        words = r"[\W_]*".join(re.findall(r"[^\W_]+", exercise.casefold()))
        runs_on = r"\d" if exercise[-1:].isdigit() else "[a-z]"
        rest, count = re.subn(rf"(?<![a-z]){words}(?!{runs_on})", "/", rest)
        if count:
            named.add(exercise)
    return frozenset(named)
