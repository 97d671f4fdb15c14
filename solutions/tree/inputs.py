from random import Random
from typing import Any

from first_split import Rows, gains
from hypothesis import strategies as st
from split_rivals import averaged, misled
from table_shapes import Case, tables, tables_where, themed_table, widened, written
from tree import Tree, build_tree, groups

from grader.authoring import Family


def _depth(tree: Tree) -> int:
    return 1 + max(map(_depth, tree["branches"].values())) if isinstance(tree, dict) else 0


def _consistent(rows: Rows, features: list[str], target: str) -> bool:
    labels: dict[tuple[str, ...], str] = {}
    return all(
        labels.setdefault(tuple(r[f] for f in features), r[target]) == r[target] for r in rows
    )


def _deep(*case: Any) -> bool:
    return _consistent(*case) and _depth(build_tree(*case)) >= 2


def _gains_twice(*case: Any) -> bool:
    return _deep(*case) and max(gains(*case).values()) > 0.01


def _outvoted(rows: Rows, features: list[str], target: str) -> bool:
    """Some rows are alike in every feature, and the first of them is in the minority."""
    alike: dict[tuple[str, ...], list[str]] = {}
    for row in rows:
        alike.setdefault(tuple(row[name] for name in features), []).append(row[target])
    return any(2 * labels.count(labels[0]) < len(labels) for labels in alike.values())


def _gain_comes_later(rows: Rows, features: list[str], target: str) -> bool:
    """A mixed node has no gain, yet splitting it twice sorts it out."""
    stalled = len(groups(rows, target)) > 1 and max(gains(rows, features, target).values()) < 1e-9
    return stalled and _consistent(rows, features, target)


def _dated(case: Case) -> Case:
    """With a feature that names each row, and so has as many branches as there are rows."""
    rows, features, target = case
    return [{"Day": f"D{n}"} | row for n, row in enumerate(rows, 1)], [*features, "Day"], target


@st.composite
def _parity(draw: st.DrawFn) -> Case:
    names = draw(st.permutations(["Left", "Right", "Lamp", "Fan", "Door"]))
    yes, no = draw(st.permutations(["Yes", "No"]))
    pairs = draw(st.permutations([(a, b) for a in ("Up", "Down") for b in ("Up", "Down")]))
    rows = [{names[0]: a, names[1]: b, names[2]: yes if a == b else no} for a, b in pairs]
    return rows, list(names[:2]), names[2]


@st.composite
def _tree_and_row(draw: st.DrawFn, unseen: bool) -> tuple[Tree, dict[str, str]]:
    rows, features, target = draw(tables_where(_deep, widest=3, classes=3))
    tree = build_tree(rows, features, target)
    row = {name: value for name, value in draw(st.sampled_from(rows)).items() if name != target}
    if unseen:
        path, node = [], tree
        while isinstance(node, dict):
            path.append(node["feature"])
            node = node["branches"][row[node["feature"]]]
        row[draw(st.sampled_from(path[::-1]))] = "Other"
    return tree, row


def _days(lines: str) -> Case:
    return written("Sky Wind Play", lines)


# These alone tell each mistake from the others, whatever else is drawn.
_SKY = written("Sky Play", "Rain No, Sun Yes, Sun Yes")
_SKY_AND_WIND = _days("Sun Weak Yes, Sun Strong No, Rain Weak No, Rain Strong No, Rain Weak No")
_TWO_MIXED_BRANCHES = _days(
    "Sun Weak Yes, Sun Weak Yes, Sun Strong No, Rain Weak No, Rain Weak No, Rain Strong Yes"
)
_WIND_FIRST = _days("Fog Strong Yes, Sun Strong Yes, Sun Weak No, Sun Weak Yes")
_OUTVOTED = written("Sky Play", "Sun No, Sun Yes, Sun Yes, Rain No, Rain No")
_EITHER_OR = _days("Sun Weak Yes, Sun Strong No, Rain Weak No, Rain Strong Yes")
_NESTED = {
    "feature": "Sky",
    "branches": {
        "Sun": "Yes",
        "Rain": {"feature": "Wind", "branches": {"Weak": "Yes", "Strong": "No"}, "default": "No"},
    },
    "default": "Yes",
}

shallow = Family(
    tables(widest=3).filter(lambda c: _depth(build_tree(*c)) <= 1),
    "",
    20,
    4,
    [_SKY],
)
deep = Family(
    tables_where(_deep),
    "the tree has more than one level",
    32,
    5,
    [_SKY_AND_WIND, _TWO_MIXED_BRANCHES],
)
wide = Family(
    tables_where(_gains_twice, widest=2).map(widened),
    "the tree has more than one level",
    3,
    1,
    [widened(_SKY_AND_WIND)],
)
many_values = Family(
    tables_where(_deep, widest=2).map(_dated),
    "a feature has many values",
    2,
    1,
    [_dated(_SKY_AND_WIND)],
)
uneven = Family(tables_where(misled(averaged), widest=3), "", 15, 3, [_WIND_FIRST])
contradictory = Family(
    tables_where(_outvoted, widest=2, classes=3), "the features run out", 25, 4, [_OUTVOTED]
)
no_first_gain = Family(
    _parity().filter(lambda case: _gain_comes_later(*case)),
    "no single split helps",
    8,
    3,
    [_EITHER_OR],
)
known_values = Family(
    _tree_and_row(False),
    "",
    55,
    6,
    [
        (_NESTED, {"Sky": "Rain", "Wind": "Weak"}),
        (_NESTED, {"Sky": "Rain", "Wind": "Strong"}),
        ("No", {"Sky": "Sun"}),
    ],
)
unseen_values = Family(
    _tree_and_row(True),
    "a value has no branch",
    50,
    6,
    [(_NESTED, {"Sky": "Rain", "Wind": "Gale"})],
)


def table_with_mixed_branch(rng: Random) -> dict[str, Any]:
    """The question names the first split, so that one must be clear too."""
    while True:
        table = themed_table(rng)
        best, second, *_ = sorted(gains(**table).values(), reverse=True)
        if best - second > 0.02:
            return table
