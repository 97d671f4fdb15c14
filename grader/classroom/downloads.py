"""Whose files are whose, in a plain folder and in each platform's bulk download.

A platform writes who handed a file in before the name that the student chose, so every pattern
here settles on its leftmost reading: nothing in the student's part can change the owner.
"""

import os
import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import PurePosixPath

from msgspec import Struct, field, structs

from grader.classroom.gradescope_export import METADATA, Record, read_metadata
from grader.classroom.students import CANVAS, GRADESCOPE, MOODLE, Student, folded
from grader.core.errors import SubmissionError
from grader.core.paths import ANSWERS_FILE
from grader.core.sheets import WORKBOOKS
from grader.core.text import as_text
from grader.submission.limits import MAX_METADATA_BYTES, MB, check_size
from grader.submission.names import Kind, parse_name
from grader.submission.tree import Node


class HandIn(Struct):
    sender: Student  # as far as the download says; the id is empty if it gives none
    parts: list[Node] = field(default_factory=list)
    late: bool = False
    time: datetime | None = None
    as_downloaded: list[Node] = field(default_factory=list)  # Canvas's files, under its own names


Matches = Sequence[tuple[Node, re.Match[str]]]

_CANVAS = re.compile(
    r"(?:(?P<anonymous>(?:LATE_)?anon)_(?P<code>[^\W_]+)|(?P<name>(?:\w|[^\0-\x7f])*?)(?:_LATE)?_(?P<id>\d+))"
    r"_(?:\d+_(?P<file>.+)|(?:text|link)\.html)",
    re.DOTALL,
)
_MOODLE = re.compile(
    r"(?P<name>.*?)_(?P<id>\d+)_assignsubmission_[a-z]+(?:_(?P<file>.*))?", re.DOTALL
)
_BLACKBOARD = re.compile(
    r"(?P<head>.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:\.txt|_(?P<file>.+))", re.DOTALL
)
_RECEIPT = re.compile(r"[^:\n]*:(?P<name>.*)\((?P<login>[^()\n]+)\)")
_GRADESCOPE = re.compile(r"submission_(?P<id>\d+)")
_NUMBERED_GROUP = re.compile(
    r"(?P<name>\w*?_\d{1,3})(?:_LATE)?_(?P<id>\d+)_\d+_(?P<file>.+)", re.DOTALL
)
_GROUP_WORD = re.compile(r"(?:team|group|gruppe|grupo|groupe|groep|gruppo|équipe|equipo|pair)$")
# A loose file of these kinds is the instructor's, unless it is named for someone on the roster.
_STAFF_FILES = (
    ".csv",
    ".tsv",
    ".md",
    ".txt",
    ".html",
    ".xml",
    ".log",
    ".db",
    ".ini",
    "",
    *WORKBOOKS,
)


def from_platform(nodes: Sequence[Node], roster: Sequence[Student]) -> list[HandIn] | None:
    """None unless most of the names follow one platform's pattern."""
    layouts: list[tuple[re.Pattern[str], Callable[[Matches], list[HandIn]]]] = [
        (_MOODLE, _moodle),
        (_BLACKBOARD, _blackboard),
        (_CANVAS, lambda matches: _canvas(matches, roster)),
    ]
    if metadata := next((node for node in nodes if node.name == METADATA), None):
        layouts.insert(0, (_GRADESCOPE, lambda matches: _gradescope(matches, metadata)))
        nodes = [node for node in nodes if node is not metadata]
    readings = [(_matching(pattern, nodes), read) for pattern, read in layouts]
    matches, read = max(readings, key=lambda reading: len(reading[0]))
    matched = {node.name for node, _ in matches}
    others = from_plain_folder([node for node in nodes if node.name not in matched], roster)
    return read(matches) + others if len(matches) > len(others) else None


def from_plain_folder(nodes: Sequence[Node], roster: Sequence[Student]) -> list[HandIn]:
    """A folder's name is the student, and so is a file's stem."""
    parts: dict[str, list[Node]] = defaultdict(list)
    ids = {folded(student.id) for student in roster}
    for node in nodes:
        name, path = parse_name(node.name), PurePosixPath(node.name)
        if node.children:
            parts[node.name].append(node)
        elif name.kind is not Kind.OTHER:
            parts[name.stem] += _named(
                node, ANSWERS_FILE if name.kind is Kind.ANSWERS else node.name
            )
        elif path.suffix.lower() not in _STAFF_FILES or folded(path.stem) in ids:
            parts[path.stem].append(node)
    return [HandIn(Student(student), files) for student, files in parts.items()]


def group_key(name: str) -> str:
    """The same for `Team 2` on a roster and `team_2` in a download."""
    return "".join(filter(str.isalnum, folded(name)))


def _named(node: Node, name: str) -> list[Node]:
    """Under the name that the student gave it."""
    return [structs.replace(node, name=name)]


def _read(node: Node, limit: int) -> bytes:
    check_size(node.name, node.size, limit)
    return node.read() if node.read else b""


def _matching(pattern: re.Pattern[str], nodes: Sequence[Node]) -> Matches:
    may_be_folder = pattern in (_MOODLE, _GRADESCOPE)
    return [
        (node, match)
        for node in nodes
        if (may_be_folder or not node.children) and (match := pattern.fullmatch(node.name))
    ]


def _canvas(matches: Matches, roster: Sequence[Student]) -> list[HandIn]:
    found: dict[Student, HandIn] = {}
    groups = {group_key(student.group) for student in roster}
    by_number = {student.number(CANVAS): student for student in roster}
    for node, match in matches:
        if match["anonymous"]:
            sender = Student(f"anon_{match['code']}")
        else:
            # `team_2_812_9003_a.py` is user 812's, in a group whose name ends in a number.
            other = _NUMBERED_GROUP.fullmatch(node.name)
            if other and other["name"] == f"{match['name']}_{match['id']}":
                is_unknown = match["id"] not in by_number and other["id"] in by_number
                if (
                    is_unknown
                    or group_key(other["name"]) in groups
                    or _GROUP_WORD.search(match["name"].lower())
                ):
                    match = other
            sender = Student("", match["name"], aliases=(CANVAS + match["id"],))
        hand_in = found.setdefault(sender, HandIn(sender))
        hand_in.parts += _named(node, match["file"] or node.name)
        hand_in.as_downloaded += [node] if match["file"] else []
        hand_in.late |= "LATE" in node.name.removesuffix(match["file"] or "").split("_")
    return list(found.values())


def _moodle(matches: Matches) -> list[HandIn]:
    found: dict[Student, HandIn] = {}
    for node, match in matches:
        name = "" if match["name"] == "Participant" else match["name"]
        sender = Student("", name, aliases=(MOODLE + match["id"],))
        found.setdefault(sender, HandIn(sender)).parts += _named(node, match["file"] or node.name)
    return list(found.values())


def _blackboard(matches: Matches) -> list[HandIn]:
    attempts = defaultdict(list)
    for node, match in matches:
        attempts[match["head"]].append((node, match))
    # Each name starts `<title>_<login>`, and either may itself hold underscores.
    title = os.path.commonprefix(list(attempts)).rpartition("_")[0]  # noqa: RUF071 (not paths)
    found = []
    for head, files in attempts.items():
        latest = max(match["time"] for _, match in files)
        hand_in = HandIn(Student(head.removeprefix(f"{title}_")))
        with suppress(ValueError):
            hand_in.time = datetime.strptime(latest, "%Y-%m-%d-%H-%M-%S")
        for node, match in files:
            if not match["file"]:
                hand_in.sender = _named_in_receipt(node, head) or hand_in.sender
            elif match["time"] == latest:
                hand_in.parts += _named(node, match["file"])
        found.append(hand_in)
    return found


def _named_in_receipt(receipt: Node, head: str) -> Student | None:
    """Only its first line is read: further down, it quotes what the student typed."""
    with suppress(SubmissionError):
        first_line = _read(receipt, MB).partition(b"\n")[0][:500]
        match = _RECEIPT.match(as_text(first_line) or "")
        if match and head.endswith(f"_{match['login']}"):
            return Student(match["login"], match["name"].strip())
    return None


def _gradescope(matches: Matches, metadata: Node) -> list[HandIn]:
    """Each member of a group gets the group's files."""
    records = read_metadata(_read(metadata, MAX_METADATA_BYTES))
    found = []
    for node, match in matches:
        record = records.get(node.name, Record())
        alias = GRADESCOPE + match["id"]
        senders = [
            Student(person.sid or person.email, person.name, person.email, (alias,))
            for person in record.people
        ]
        for sender in senders or [Student(node.name, aliases=(alias,))]:
            found.append(HandIn(sender, _named(node, node.name), time=record.time))
    return found
