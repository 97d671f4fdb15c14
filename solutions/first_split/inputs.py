from entropy import entropy
from first_split import Rows, best_nodes, gains
from hypothesis import strategies as st
from information_gain import gini_gain, information_gain
from split_rivals import averaged, misled, ratio, summed
from table_shapes import Case, tables, tables_where, themed_table, widened, written  # noqa: F401

from grader.authoring import Family


def _some_gain(case: Case) -> bool:
    return max(gains(*case).values()) > 0.01


def _stays_mixed(rows: Rows, features: list[str], target: str) -> bool:
    """Even the best split leaves over 1 bit, and it is not the first feature."""
    parent, children = best_nodes(rows, features, target)
    gain = information_gain(parent, children)
    first = gains(rows, features[:1], target)[features[0]]
    return entropy(parent) - gain > 1.01 and gain > first + 0.01


def _without_the_best(case: Case) -> Case:
    rows, features, target = case
    return rows, sorted(features, key=gains(*case).__getitem__)[:-1], target


@st.composite
def _hopeless(draw: st.DrawFn) -> Case:
    """Either the node is pure already, or every row has a twin of the other class."""
    rows, features, target = draw(tables(widest=3))
    labels = draw(st.sampled_from([["Yes"], ["Yes", "No"]]))
    return [row | {target: label} for row in rows[:5] for label in labels], features, target


def _days(lines: str) -> Case:
    return written("Sky Wind Play", lines)


# These alone tell each mistake from the others, whatever else is drawn.
_WINDY = _days("Sun Weak Yes, Sun Strong No, Rain Weak Yes")
_CLOUDY = _days("Sun Weak Yes, Rain Weak No, Rain Strong No")
_FAIR = _days("Rain Weak No, Sun Strong No, Sun Strong Yes, Sun Weak Yes")
_THREE_RANKS = written(
    "Sky Wind Pitch Play",
    "Sun Weak Dry Yes, Sun Weak Damp Yes, Rain Weak Worn Yes, Rain Strong Dry No, "
    "Rain Strong Damp No, Rain Strong Worn No",
)
_TINY_PURE_CHILD = _days("Fog Strong Yes, Sun Strong Yes, Sun Weak No, Sun Weak Yes")
_ONE_CHILD = _days("Fog Strong No, Fog Strong Yes, Fog Weak No")
_GINI_DIFFERS = _days(
    "Fog Strong No, Rain Strong No, Rain Strong No, Rain Strong No, "
    "Rain Strong Yes, Rain Weak No, Rain Weak Yes"
)
_RATIO_DIFFERS = _days("Fog Weak No, Rain Strong No, Rain Strong Yes, Sun Strong Yes")
_PURE = _days("Sun Weak Yes, Rain Strong Yes")
_GAIN_ABOVE_ONE = written("Sky Lane Grade", "Sun Left Gold, Sun Middle Silver, Rain Right Bronze")
_LEAVES_ABOVE_ONE = written(
    "Sky Lane Grade", "Fog Left Gold, Fog Right Gold, Fog Right Silver, Fog Right Tin"
)

any_table = Family(tables().filter(_some_gain), "", 25, 6, [_WINDY, _CLOUDY, _FAIR, _THREE_RANKS])
wide = Family(
    tables(widest=2).filter(_some_gain).map(widened),
    "there are many features",
    3,
    1,
    [widened(_WINDY)],
)
some_features = Family(
    tables().map(_without_the_best).filter(_some_gain),
    "a column is not in `features`",
    10,
    3,
    [_without_the_best(_WINDY)],
)
uneven = Family(
    tables_where(misled(averaged)) | tables_where(misled(summed)),
    "",
    20,
    6,
    [_TINY_PURE_CHILD, _ONE_CHILD],
)
close_call = Family(tables_where(misled(gini_gain)), "", 10, 3, [_GINI_DIFFERS])
many_values = Family(tables_where(misled(ratio)), "", 10, 3, [_RATIO_DIFFERS])
many_classes = Family(
    tables_where(_stays_mixed, classes=4),
    "the target has more than two classes",
    15,
    5,
    [_LEAVES_ABOVE_ONE, _GAIN_ABOVE_ONE],
)
no_gain = Family(_hopeless(), "no split helps", 10, 5, [_PURE])
