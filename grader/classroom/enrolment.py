"""Who is in a class, and whether they answered the problem set that is about to be marked."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from msgspec import structs

from grader.classroom.entries import Entry
from grader.classroom.roster import Student, read_roster
from grader.core.errors import GraderError, SubmissionError
from grader.course.assignment import Assignment
from grader.submission.reading import read_submission

_POLLED = 11  # submissions that are asked which set they answer
_UNNAMED_QUORUM = 3  # one or two students may just have deleted the line


def class_list(assignment: Assignment, rosters: Sequence[Path]) -> list[Student] | None:
    """The set's students, else the first roster's, with every name that the rosters give them."""
    lists = [assignment.students, *map(read_roster, rosters)]
    students, *others = [each for each in lists if each] or [[]]
    known_as: dict[str, list[str]] = defaultdict(list)
    for other in (student for each in others for student in each):
        for handle in _handles(other):
            known_as[handle] += [other.id, *other.aliases]

    def with_aliases(student: Student) -> Student:
        more = [alias for handle in _handles(student) for alias in known_as[handle]]
        return structs.replace(student, aliases=tuple(dict.fromkeys([*student.aliases, *more])))

    return list(map(with_aliases, students)) or None


def _handles(student: Student) -> list[str]:
    return [handle.casefold() for handle in (student.id, student.email) if handle]


def confirm_the_set(entries: Sequence[Entry], assignment: Assignment) -> None:
    """Stop if the class, and not just one student, answers a set other than this one."""
    origins = [entry.files for entry in entries if entry.files]
    votes: Counter[str | None] = Counter()
    for origin in origins:
        try:
            answers = read_submission(origin, assignment.course.functions).answers
        except SubmissionError:
            continue
        votes.update([answers.set_id] if answers.path else [])
        if votes.total() == _POLLED:
            break
    expected = assignment.set_id
    agree = votes.pop(expected, 0)
    for named, count in votes.items():
        outvoted = count > agree and count >= min(2, len(origins))
        if outvoted if named else not agree and count >= _UNNAMED_QUORUM:
            theirs = f"problem set {named[:40]}" if named else "no problem set"
            ours = f"--set is {expected}" if expected else "no --set was given"
            raise GraderError(
                f"These submissions answer {theirs}, and {ours}, so nothing was marked. "
                "Give --set the folder that their handouts came from, if they had any."
            )
