"""Deadlines, and how many days late a hand-in is."""

import math
import re
import warnings
from datetime import date, datetime, time, timedelta, timezone

from grader.classroom.entries import Entry

_DAY = timedelta(days=1)


def read_deadline(text: str) -> datetime:
    """A bare date is the end of that day. With no zone, it is this machine's. Raises ValueError.

    A spreadsheet saves a date in its own style, so any is taken that has only one reading.
    """
    from dateutil.parser import parse  # most runs have no deadline

    is_year_first = bool(re.match(r"\s*\d{4}", text))
    has_time = bool(re.search(r"(?i)\d:\d|\d *[ap]m|\dT\d", text))
    hour = time() if has_time else time(23, 59, 59)
    with warnings.catch_warnings(action="error"):  # of an unknown zone
        try:
            readings = {
                parse(
                    text,
                    default=datetime.combine(unsaid, hour),
                    dayfirst=day_first and not is_year_first,
                )
                for unsaid, day_first in ((date(2000, 1, 1), True), (date(2004, 3, 3), False))
            }
        except (OverflowError, RuntimeWarning) as error:
            raise ValueError(text) from error
    [instant] = readings  # or ValueError
    offset = instant.utcoffset()
    return instant.astimezone(None if offset is None else timezone(offset))


def instant_text(instant: datetime) -> str:
    return instant.isoformat(" ", "seconds")


def time_of(entry: Entry) -> datetime | None:
    return (entry.hand_in.time or entry.student.handed_in) if entry.hand_in else None


def days_late(entry: Entry, due: datetime | None, extension: datetime | None) -> int:
    """Days begun. Where the download has no times, the platform's own word is taken."""
    if not entry.hand_in:
        return 0
    deadline, handed_in = extension or due, time_of(entry)
    if deadline and handed_in:
        # Blackboard and Moodle give the course's wall clock.
        handed_in = handed_in if handed_in.tzinfo else handed_in.replace(tzinfo=deadline.tzinfo)
        return max(0, math.ceil((handed_in.replace(microsecond=0) - deadline) / _DAY))
    flagged = entry.student.days_late or int(entry.hand_in.late)
    if extension:  # in doubt, the student is taken to have met it
        return max(0, flagged - math.ceil((extension - due) / _DAY)) if due else 0
    return flagged
