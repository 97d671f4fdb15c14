"""Tables that the exercises on splits and trees draw their inputs from."""

from collections.abc import Callable
from random import Random
from typing import Any

from hypothesis import strategies as st

Rows = list[dict[str, str]]
Case = tuple[Rows, list[str], str]

# Each theme is a target with its two classes, then features with their values.
THEMES = [
    {
        "Play": "Yes No",
        "Weather": "Sunny Overcast Rain",
        "Pitch": "Dry Damp Worn",
        "Humidity": "High Normal",
        "Wind": "Weak Strong",
    },
    {
        "Loan": "Approved Refused",
        "Income": "Low Middle High",
        "Home": "Owns Rents Family",
        "Debts": "Some None",
        "Job": "Steady Casual",
    },
    {
        "Edible": "Yes No",
        "Cap": "Flat Bell Cone",
        "Colour": "Brown White Red",
        "Smell": "Sweet Sharp",
        "Ring": "Present Absent",
    },
    {
        "Mail": "Spam Genuine",
        "Sender": "Friend Shop Unknown",
        "Length": "Short Medium Long",
        "Links": "Many Few",
        "Sent": "Day Night",
    },
    {
        "Train": "Late Punctual",
        "Line": "Coast Valley City",
        "Season": "Winter Spring Summer",
        "Hour": "Peak Quiet",
        "Works": "Planned None",
    },
]
GRADES = "Gold Silver Bronze Tin"


def _table(pick: Callable[[list[Any]], Any], size: int, width: int, classes: int = 2) -> Case:
    """`pick` chooses from a list, so Hypothesis and a seeded generator can both drive it."""
    (target, labels), *columns = pick(THEMES).items()
    if classes > 2:
        target, labels = "Grade", GRADES
    values = dict(columns.pop(pick(list(range(len(columns))))) for _ in range(width))
    choices = {name: text.split() for name, text in values.items()}
    choices[target] = labels.split()[:classes]
    rows = [{name: pick(options) for name, options in choices.items()} for _ in range(size)]
    return rows, list(values), target


@st.composite
def tables(draw: st.DrawFn, widest: int = 4) -> Case:
    size, width = draw(st.integers(3, 14)), draw(st.integers(2, widest))
    return _table(lambda options: draw(st.sampled_from(options)), size, width)


def tables_where(
    wanted: Callable[..., object], widest: int = 4, classes: int = 2
) -> st.SearchStrategy[Case]:
    """For properties too rare for Hypothesis to filter by."""

    def search(seed: int) -> Case:
        rng = Random(seed)
        while True:
            case = _table(rng.choice, rng.randint(5, 14), rng.randint(2, widest), classes)
            if wanted(*case):
                return case

    return st.integers(0, 2**64).map(search)


def written(header: str, lines: str) -> Case:
    """A table spelt out, with commas between its rows and the target last."""
    *features, target = names = header.split()
    rows = [dict(zip(names, line.split(), strict=True)) for line in lines.split(",")]
    return rows, features, target


def widened(case: Case) -> Case:
    """The same table behind four features that never vary."""
    rows, features, target = case
    idle = {"Site": "East", "Year": "Last", "Desk": "Two", "Form": "Old"}
    return [idle | row for row in rows], [*idle, *features], target


def themed_table(rng: Random) -> dict[str, Any]:
    """A table small enough to work by hand, in which no two rows contradict each other."""
    size = rng.randint(10, 14)
    rows, features, target = _table(rng.choice, 3 * size, 4)
    distinct = {tuple(row[name] for name in features): row for row in rows}
    return {"rows": list(distinct.values())[:size], "features": features, "target": target}
