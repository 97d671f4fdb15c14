from entropy import entropy
from first_split import Rows, best_nodes, gains
from hypothesis import strategies as st
from information_gain import gini_gain, information_gain
from split_rivals import averaged, misled, ratio, summed
from table_shapes import Case, tables, tables_where, themed_table  # noqa: F401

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


any_table = Family(tables().filter(_some_gain), "", 25, 6)
some_features = Family(
    tables().map(_without_the_best).filter(_some_gain), "a column is not in `features`", 10, 3
)
uneven = Family(tables_where(misled(averaged)) | tables_where(misled(summed)), "", 20, 6)
close_call = Family(tables_where(misled(gini_gain)), "", 10, 3)
many_values = Family(tables_where(misled(ratio)), "", 10, 3)
many_classes = Family(
    tables_where(_stays_mixed, classes=4), "the target has more than two classes", 15, 4
)
no_gain = Family(_hopeless(), "no split helps", 10, 5)
