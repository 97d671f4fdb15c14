from typing import Any

from first_split import Rows, best_split, gains
from right_trees import Rules, is_pure, majorities, right_trees
from tree import Tree, groups, predict

from grader.authoring import AnyOf, Raises, mistake

Names = list[str]


def _any_label(rows: Rows, target: str) -> AnyOf:
    return AnyOf(rows[0][target], *groups(rows, target))


def _runs_out(rows: Rows, features: Names, target: str) -> bool:
    alike = {(*(row[name] for name in features), row[target]) for row in rows}
    return len({row[:-1] for row in alike}) < len(alike)


@mistake(of="build_tree")
def one_level(rows: Rows, features: Names, target: str) -> object:
    """Your tree stops after one split. Each child that is still mixed needs a tree of its own."""
    return Rules(stops=lambda r, f, t: is_pure(r, f, t) or f != features).trees(
        rows, features, target
    )


@mistake(of="build_tree")
def features_in_order(rows: Rows, features: Names, target: str) -> object:
    """You split on the features in the order given. Each node should pick the best for its rows."""
    return Rules(chooses=lambda r, f, t: AnyOf(f[0])).trees(rows, features, target)


@mistake(of="build_tree")
def splits_pure_nodes(rows: Rows, features: Names, target: str) -> object:
    """You go on splitting a node that is already pure. Make it a leaf."""
    return Rules(
        stops=lambda r, f, t: False, chooses=lambda *case: AnyOf(*_near_best(*case))
    ).trees(rows, features, target)


def _near_best(rows: Rows, features: Names, target: str) -> Names:
    """In a pure node every order ties. The two ends are what code really picks."""
    if is_pure(rows, features, target):
        return list(dict.fromkeys([features[0], features[-1]]))
    return Rules().chooses(rows, features, target).options


@mistake(of="build_tree")
def stops_at_zero_gain(rows: Rows, features: Names, target: str) -> object:
    """You stop when no split has any gain. Two splits together may still sort the rows out: stop
    only when the node is pure or no feature is left."""
    return Rules(stops=lambda *case: max(gains(*case).values()) < 1e-9).trees(
        rows, features, target
    )


@mistake(of="build_tree")
def no_default(rows: Rows, features: Names, target: str) -> object:
    """Your nodes have no "default". Store the majority label there, for values that the node
    has never seen."""
    return Rules(default=None).trees(rows, features, target)


@mistake(of="build_tree")
def not_the_majority(rows: Rows, features: Names, target: str) -> object:
    """Your splits are right, but a leaf or a default is not the majority label of that node's
    own rows."""
    overall = majorities(rows, target)
    return Rules(leaf=_any_label, default=lambda r, t: AnyOf(_any_label(r, t), overall)).trees(
        rows, features, target
    )


@mistake(of="build_tree")
def features_run_out(rows: Rows, features: Names, target: str) -> object:
    """Rows that agree on every feature, but not on the label, break your code. A feature is used
    once on the way down and, when none is left, the node is a leaf."""
    return (
        Raises(Exception)
        if _runs_out(rows, features, target)
        else right_trees(rows, features, target)
    )


@mistake(of="build_tree")
def shared_feature_list(rows: Rows, features: Names, target: str) -> object:
    """A feature that one branch has used is missing from its siblings. Each branch may use any
    feature that is not above it."""

    def grow(part: Rows, left: Names, order: Any) -> object:
        if not left or is_pure(part, left, target):
            return majorities(part, target)
        left.remove(best := best_split(part, left, target))
        below = {
            value: grow(each, left, order) for value, each in order(groups(part, best).items())
        }
        return {"feature": best, "branches": below, "default": majorities(part, target)}

    return AnyOf(*(grow(rows, list(features), order) for order in (list, sorted)))


def _last_node(tree: Tree, row: dict[str, str]) -> Tree:
    while isinstance(tree, dict) and row[tree["feature"]] in tree["branches"]:
        tree = tree["branches"][row[tree["feature"]]]
    return tree


@mistake(of="predict")
def unseen_value_unhandled(tree: Tree, row: dict[str, str]) -> object:
    """A value with no branch leaves you without a label. Answer with that node's default."""
    stuck = isinstance(_last_node(tree, row), dict)
    return AnyOf(Raises(KeyError), None) if stuck else predict(tree, row)


@mistake(of="predict")
def root_default(tree: Tree, row: dict[str, str]) -> object:
    """For an unseen value you use the root's default. Use the default of the node where the row
    got stuck."""
    stuck = isinstance(_last_node(tree, row), dict)
    return tree["default"] if stuck and isinstance(tree, dict) else predict(tree, row)


@mistake(of="predict")
def one_step(tree: Tree, row: dict[str, str]) -> object:
    """You take one step and return what is there, which may be another node. Keep going until
    you reach a label."""
    if not isinstance(tree, dict):
        return AnyOf(tree, Raises(TypeError))
    return tree["branches"].get(row[tree["feature"]], tree["default"])
