"""A whole class: who handed in what, who handed in nothing, and who is not on the roster."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.classroom.downloads import HandIn, from_plain_folder, from_platform
from grader.classroom.matching import match_students
from grader.classroom.students import Student, folded, safe_id
from grader.core.errors import GraderError
from grader.core.text import printable_name
from grader.submission.archives import open_class_zip
from grader.submission.names import is_skipped
from grader.submission.tree import Node, on_disk


class Entry(Struct, frozen=True):
    student: Student
    files: list[Node] | None  # None: on the roster, but nothing was handed in
    late: bool = False
    unknown: bool = False  # handed in, but not on the roster


def find_class(
    path: Path, roster: Sequence[Student] | None, due: datetime | None = None
) -> list[Entry]:
    """Everyone in the folder or download at `path`, and everyone on the roster, sorted by id."""
    students = roster or ()
    try:
        hand_ins = _find_hand_ins(path, students)
    except OSError as error:
        raise GraderError(
            f"{error.filename or path} cannot be read: {error.strerror}. Check the path."
        ) from None
    if not hand_ins:
        raise GraderError(
            f"{path} holds no submissions. Give a folder with a folder, zip or file for each "
            "student, or a platform's bulk download."
        )
    matches = match_students([hand_in.sender for hand_in in hand_ins], students)
    present = set(matches.values())
    entries = [Entry(student, None) for at, student in enumerate(students) if at not in present]
    taken = {folded(student.id) for student in students}
    # Ids that are usable as they stand are given out first, so that no made-up id displaces one.
    for at, hand_in in sorted(enumerate(hand_ins), key=lambda pair: _needs_new_id(pair[1].sender)):
        sender = hand_in.sender
        student = students[matches[at]] if at in matches else _newcomer(sender, taken)
        # A worksheet's status is about this assignment only if its participant number is too.
        late = student.late and not set(student.aliases).isdisjoint(sender.aliases)
        entries.append(
            Entry(
                student=_with_details_of(sender, student),
                files=hand_in.parts,
                late=late or hand_in.late or _is_after(hand_in.time, due),
                unknown=roster is not None and at not in matches,
            )
        )
    return sorted(entries, key=lambda entry: folded(entry.student.id))


def _find_hand_ins(path: Path, roster: Sequence[Student]) -> list[HandIn]:
    nodes = _inside(
        on_disk(path) if path.is_dir() else Node("", children=lambda: open_class_zip(path))
    )
    plain = from_plain_folder(nodes)
    if _count_known(plain, roster) * 2 > len(plain):
        return plain
    if found := from_platform(nodes):
        return found
    folders = [node for node in nodes if node.children]
    if len(plain) != 1 or len(folders) != 1:
        return plain
    # A lone folder is either the only student or a wrapper around the class.
    inside = _inside(folders[0])
    wrapped = from_plain_folder(inside)
    holds_class = _count_known(wrapped, roster) or (
        not path.is_dir()
        and len(wrapped) > 1
        and all(part.name.endswith(".zip") for part in _loose_files(inside))
    )
    return from_platform(inside) or (wrapped if holds_class else plain)


def _inside(folder: Node) -> list[Node]:
    """On disk, a link here is the instructor's own, and each student's files are a root."""
    if folder.path:
        nodes = [
            on_disk(path) for path in sorted(folder.path.absolute().iterdir()) if path.exists()
        ]
    else:
        nodes = folder.children() if folder.children else []
    return [node for node in nodes if not is_skipped(node.name)]


def _loose_files(nodes: Sequence[Node]) -> list[Node]:
    files = from_plain_folder([node for node in nodes if not node.children])
    return [part for hand_in in files for part in hand_in.parts]


def _count_known(hand_ins: Sequence[HandIn], roster: Sequence[Student]) -> int:
    ids = {folded(student.id) for student in roster}
    return sum(folded(hand_in.sender.id) in ids for hand_in in hand_ins)


def _needs_new_id(sender: Student) -> bool:
    return sender.id != safe_id(sender.id)


def _newcomer(sender: Student, taken: set[str]) -> Student:
    """Gives someone who is not on the roster an id of their own, and adds it to `taken`."""
    numbers = [alias.partition(":")[2] for alias in sender.aliases]
    base = unique = safe_id(sender.id or "_".join([*sender.name.split(), *numbers]))
    copy = 1
    while folded(unique) in taken:
        copy += 1
        unique = f"{base}~{copy}"
    taken.add(folded(unique))
    return Student(unique)


def _with_details_of(sender: Student, student: Student) -> Student:
    return replace(
        student,
        name=student.name or printable_name(sender.name),
        email=student.email or sender.email,
        aliases=tuple(dict.fromkeys(student.aliases + sender.aliases)),
    )


def _is_after(time: datetime | None, due: datetime | None) -> bool:
    if time is None or due is None:
        return False
    if time.tzinfo is None:  # Blackboard gives the course's wall clock
        return time > due.replace(tzinfo=None)
    return time > due.astimezone()
