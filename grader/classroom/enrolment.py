"""Who is in a class, and whether they answered the problem set that is about to be marked."""

from collections import Counter
from collections.abc import Sequence

from msgspec import structs

from grader.classroom.entries import Entry
from grader.classroom.matching import match_ids, match_students
from grader.classroom.students import Student, folded, issued_students
from grader.core.errors import GraderError
from grader.course.assignment import Assignment
from grader.course.manifest import Manifest
from grader.submission.reading import read_answers_alone

_POLLED = 11  # submissions that are asked which set they answer
_UNNAMED_QUORUM = 3  # one or two students may just have deleted the line


def class_list(
    manifest: Manifest | None, roster: Sequence[Student] | None, sheet: Sequence[Student]
) -> list[Student] | None:
    """The roster decides who is in the class; else the set does; else the platform's sheet."""
    issued = issued_students(manifest)
    if roster is None and manifest:
        students = [each for each in issued if not manifest.students[each.id].has_left]
    else:
        students = list(roster or sheet)
    if roster and manifest:
        known = match_ids(roster, issued)
        students = [
            issued[known[at]].updated_by(each) if at in known else each
            for at, each in enumerate(roster)
        ]
    for at, known_at in match_students(sheet, students).items():
        student = students[known_at]
        students[known_at] = structs.replace(
            student.updated_by(sheet[at]),
            name=student.name if roster and student.name else sheet[at].name or student.name,
            group=student.group or sheet[at].group,
        )
    if len({folded(each.id) for each in students}) < len(students):
        raise GraderError("The roster gives one of the set's ids to someone else. Mend its ids.")
    return students or None


def confirm_the_set(entries: Sequence[Entry], assignment: Assignment) -> None:
    """Stop if the class, and not just one student, answers a set other than this one."""
    hand_ins = [entry.files for entry in entries if entry.files]
    votes: Counter[str | None] = Counter()
    for files in hand_ins:
        if (answers := read_answers_alone(files, assignment.course.functions)).path:
            votes[answers.set_id] += 1
        if votes.total() == _POLLED:
            break
    expected = assignment.set_id
    agree = votes.pop(expected, 0)
    for named, count in votes.items():
        outvoted = count > agree and count >= min(2, len(hand_ins))
        if outvoted if named else not agree and count >= _UNNAMED_QUORUM:
            theirs = f"problem set {named[:40]}" if named else "no problem set"
            ours = f"--set is {expected}" if expected else "no --set was given"
            raise GraderError(
                f"These submissions answer {theirs}, and {ours}, so nothing was marked. "
                "Give --set the folder that their handouts came from, if they had any."
            )
