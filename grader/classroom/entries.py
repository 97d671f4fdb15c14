"""A whole class: who handed in what, who handed in nothing, and who is not on the roster."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from grader.classroom.downloads import HandIn, from_plain_folder, from_platform, group_key
from grader.classroom.matching import match_students, names_agree
from grader.classroom.students import CANVAS, MOODLE, Student, folded, safe_id
from grader.core.errors import GraderError
from grader.core.text import printable_name
from grader.submission.archives import open_class_zip
from grader.submission.names import is_skipped
from grader.submission.tree import Node, on_disk


class Entry(Struct, frozen=True):
    student: Student
    hand_in: HandIn | None  # None: on the roster, but nothing was handed in
    unknown: bool = False  # handed in, but not on the roster
    group: tuple[str, ...] = ()  # everyone who shares this hand-in, if it is shared

    @property
    def files(self) -> list[Node]:
        return self.hand_in.parts if self.hand_in else []


class Classroom(Struct):
    entries: list[Entry]  # sorted by id
    notes: list[str]  # for staff


def find_class(path: Path, roster: Sequence[Student] | None) -> Classroom:
    """Everyone in the folder or download at `path`, and everyone on the roster."""
    students = roster or ()
    try:
        hand_ins, nodes = _find_hand_ins(path, students)
    except OSError as error:
        raise GraderError(
            f"{error.filename or path} cannot be read: {error.strerror}. Check the path."
        ) from None
    if not hand_ins:
        raise GraderError(
            f"{path} holds no submissions. Give a folder with a folder, zip or file for each "
            "student, or a platform's bulk download."
        )
    owners = _owners(hand_ins, students)
    present = {at for each in owners.values() for at in each}
    entries = [Entry(student, None) for at, student in enumerate(students) if at not in present]
    taken = {folded(student.id) for student in students}
    # Ids that are usable as they stand are given out first, so that no made-up id displaces one.
    for at, hand_in in sorted(enumerate(hand_ins), key=lambda pair: _needs_new_id(pair[1].sender)):
        members = [students[each] for each in owners.get(at, [])]
        if len(members) > 1:  # the download's number is the group's, or one member's
            entries += [Entry(member, hand_in) for member in members]
        else:
            student = _with_details_of(
                hand_in.sender, members[0] if members else _newcomer(hand_in.sender, taken)
            )
            entries.append(Entry(student, hand_in, unknown=roster is not None and not members))
    entries = sorted(_with_groups(entries), key=lambda entry: folded(entry.student.id))
    return Classroom(entries, _doubts(entries, hand_ins, nodes))


def _owners(hand_ins: Sequence[HandIn], roster: Sequence[Student]) -> dict[int, list[int]]:
    """A hand-in under a group's name is every member's, but for those who have their own."""
    groups = defaultdict(list)
    for at, student in enumerate(roster):
        groups[group_key(student.group)].append(at)
    ids = {group_key(student.id) for student in roster}
    names = [group_key(each.sender.name or each.sender.id) for each in hand_ins]
    shared = {at for at, name in enumerate(names) if name and name in groups and name not in ids}
    single = [at for at in range(len(hand_ins)) if at not in shared]
    matches = match_students([hand_ins[at].sender for at in single], roster)
    owners = {single[claim]: [student] for claim, student in matches.items()}
    taken = set(matches.values())
    for at in sorted(shared):
        owners[at] = [member for member in groups[names[at]] if member not in taken]
        taken.update(owners[at])
    return owners


def _with_groups(entries: Sequence[Entry]) -> list[Entry]:
    sharing = defaultdict(list)
    for entry in entries:
        if entry.files and (origin := _origin(entry.files[0])):
            sharing[origin].append(entry.student.id)
    shared = (tuple(sorted(ids)) for ids in sharing.values() if len(ids) > 1)
    groups = {name: group for group in shared for name in group}
    return [replace(entry, group=groups.get(entry.student.id, ())) for entry in entries]


def _origin(node: Node) -> object:
    """The same for a file or folder under any name that it has been given."""
    return node.read or node.children


def _doubts(
    entries: Sequence[Entry], hand_ins: Sequence[HandIn], nodes: Sequence[Node]
) -> list[str]:
    notes = []
    used = {_origin(part) for each in hand_ins for part in each.parts}
    is_plain = not any(each.sender.aliases or each.time for each in hand_ins)
    if is_plain and (loose := [n.name for n in nodes if _origin(n) not in used]):
        notes.append(f"Not taken for anyone's work: {', '.join(map(printable_name, loose[:12]))}.")
    nameless = [
        printable_name(entry.hand_in.sender.name)
        for entry in entries
        if entry.hand_in and not entry.group
        if entry.hand_in.sender.number(CANVAS) or entry.hand_in.sender.number(MOODLE)
        if entry.unknown or not names_agree(entry.hand_in.sender, replace(entry.student, id=""))
    ]
    if any(nameless) and any(not entry.hand_in for entry in entries):
        notes.append(
            f"These hand-ins are under no student's name: {', '.join(nameless[:12])}. If they are "
            "groups, their other members are listed as missing. Add a `group` column with those "
            "names to the roster, and grade again with --roster."
        )
    return notes


def _find_hand_ins(path: Path, roster: Sequence[Student]) -> tuple[list[HandIn], list[Node]]:
    """With the files and folders that they were found among."""
    nodes = _inside(
        on_disk(path) if path.is_dir() else Node("", children=lambda: open_class_zip(path))
    )
    plain = from_plain_folder(nodes, roster)
    if _count_known(plain, roster) * 2 > len(plain):
        return plain, nodes
    if found := from_platform(nodes, roster):
        return found, nodes
    folders = [node for node in nodes if node.children]
    if len(plain) != 1 or len(folders) != 1:
        return plain, nodes
    # A lone folder is either the only student or a wrapper around the class.
    inside = _inside(folders[0])
    wrapped = from_plain_folder(inside, roster)
    loose = [part for each in wrapped for part in each.parts if not part.children]
    holds_class = _count_known(wrapped, roster) or (
        not path.is_dir() and len(wrapped) > 1 and all(part.name.endswith(".zip") for part in loose)
    )
    found = from_platform(inside, roster) or (wrapped if holds_class else None)
    return (found, inside) if found else (plain, nodes)


def _inside(folder: Node) -> list[Node]:
    """On disk, a link here is the instructor's own, and each student's files are a root."""
    if folder.path:
        paths = sorted(folder.path.absolute().iterdir())
        nodes = [on_disk(path) for path in paths if path.exists()]
    else:
        nodes = folder.children() if folder.children else []
    return [node for node in nodes if not is_skipped(node.name)]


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
    """The download's numbers come first, since Moodle's change with every assignment."""
    # A worksheet's status is about this assignment only if its participant number is too.
    is_current = student.number(MOODLE) == sender.number(MOODLE)
    return replace(
        student,
        name=student.name or printable_name(sender.name),
        email=student.email or sender.email,
        aliases=tuple(dict.fromkeys(sender.aliases + student.aliases)),
        days_late=student.days_late * is_current,
        handed_in=student.handed_in if is_current else None,
    )
