"""Which student on a roster a download or a gradebook row belongs to. In doubt: nobody."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from grader.classroom.students import CANVAS, MOODLE, Student, folded

Keys = Callable[[Student], set[str]]
Rule = tuple[Keys, Keys, Callable[[Student, Student], bool]]  # a claim's keys, a student's, a check


def match_students(claims: Sequence[Student], roster: Sequence[Student]) -> dict[int, int]:
    """Positions in `claims` -> positions in `roster`, one to one, by the surest sign first."""
    return _match(claims, roster, [*_BY_ID, *_BY_NAME])


def match_ids(claims: Sequence[Student], roster: Sequence[Student]) -> dict[int, int]:
    """The same, but never by name: a newcomer may share one with someone who has left."""
    return _match(claims, roster, [rule for rule in _BY_ID if rule[0] is not _moodle_number])


def find_student(handle: str, roster: Sequence[Student]) -> Student | None:
    """The one student with this id, login or email."""
    return next((roster[at] for at in match_ids([Student(handle)], roster).values()), None)


def _match(
    claims: Sequence[Student], roster: Sequence[Student], rules: Sequence[Rule]
) -> dict[int, int]:
    matches: dict[int, int] = {}
    for claim_keys, student_keys, check in rules:
        if len(matches) == len(claims):
            break
        index = defaultdict(set)
        for position, student in enumerate(roster):
            for key in student_keys(student):
                index[key].add(position)
        proposals = {}
        for position, claim in enumerate(claims):
            candidates = set().union(*(index[key] for key in claim_keys(claim)))
            if len(candidates) == 1 and check(claim, roster[only := candidates.pop()]):
                proposals[position] = only
        demand = Counter([*proposals.values(), *matches.values()])
        matches = {claim: at for claim, at in proposals.items() if demand[at] == 1} | matches
    return matches


def _tagged(platform: str) -> Keys:
    return lambda student: {alias for alias in student.aliases if alias.startswith(platform)}


def _own_id(student: Student) -> set[str]:
    return {student.id} - {""}


def _handles(student: Student) -> set[str]:
    untagged = [alias for alias in student.aliases if ":" not in alias]
    return set(map(folded, [student.id, student.email, *untagged])) - {""}


def _without_zeros(student: Student) -> set[str]:
    """A spreadsheet turns the id 007 into 7."""
    return {handle.lstrip("0") for handle in _handles(student) if handle.isdigit()}


def _bare_numbers(student: Student) -> set[str]:
    """For a roster typed by hand, whose ids are the platform's numbers."""
    return {
        alias.partition(":")[2] for alias in _tagged(CANVAS)(student) | _tagged(MOODLE)(student)
    }


def _spellings(student: Student) -> set[str]:
    """`Ada Roe`, `Roe, Ada` and Canvas's `roeada` all have `roeada` among theirs."""
    name = student.name or ("" if re.search(r"\d", student.id) else student.id)  # ada_roe
    letters = unicodedata.normalize("NFKD", name).casefold()
    words = re.findall(r"[^\W_]+", re.sub(r"[\u0300-\u036f]", "", letters))
    return {"".join(words[at:] + words[:at]) for at in range(len(words))}


def _always(claim: Student, student: Student) -> bool:
    return True


def names_agree(claim: Student, student: Student) -> bool:
    return not (claim.name and student.name) or bool(_spellings(claim) & _spellings(student))


def _same_account(claim: Student, student: Student) -> bool:
    """Canvas ids are permanent, so two different ones are two people."""
    ours, theirs = _tagged(CANVAS)(claim), _tagged(CANVAS)(student)
    return not (ours and theirs) or ours == theirs


def _nothing_differs(claim: Student, student: Student) -> bool:
    emails = {folded(claim.email), folded(student.email)} - {""}
    return len(emails) < 2 and _same_account(claim, student) and names_agree(claim, student)


_moodle_number = _tagged(MOODLE)
_BY_ID: list[Rule] = [
    (_tagged(CANVAS), _tagged(CANVAS), _always),
    # Moodle numbers a team's folder by group, which may be some participant's number too.
    (_moodle_number, _moodle_number, names_agree),
    (_own_id, _own_id, _same_account),
    (_handles, _handles, _same_account),
    (_without_zeros, _without_zeros, _nothing_differs),
]
_BY_NAME: list[Rule] = [
    (_bare_numbers, _handles, _nothing_differs),
    (_spellings, _spellings, _nothing_differs),
]
