"""Every right tree for a table, as one expectation. Each rule can be swapped for a wrong one."""

from collections.abc import Callable
from typing import NamedTuple

from first_split import Rows
from slips import ranked_first
from split_rivals import best_splits
from tree import groups

from grader.authoring import AnyOf, DictWith


def majorities(rows: Rows, target: str) -> AnyOf:
    return ranked_first({label: len(part) for label, part in groups(rows, target).items()})


def is_pure(rows: Rows, features: list[str], target: str) -> bool:
    return len(groups(rows, target)) == 1


class Rules(NamedTuple):
    stops: Callable[[Rows, list[str], str], bool] = is_pure
    chooses: Callable[[Rows, list[str], str], AnyOf] = best_splits
    leaf: Callable[[Rows, str], AnyOf] = majorities
    default: Callable[[Rows, str], AnyOf] | None = majorities

    def trees(self, rows: Rows, features: list[str], target: str) -> AnyOf:
        if not features or self.stops(rows, features, target):
            return self.leaf(rows, target)
        nodes, leaves = [], set()
        majority = majorities(rows, target)
        for feature in self.chooses(rows, features, target).options:
            rest = [name for name in features if name != feature]
            below = {v: self.trees(part, rest, target) for v, part in groups(rows, feature).items()}
            # A branch for an unseen value may be spelt out, if it says what the default says.
            node = {"feature": feature, "branches": DictWith(below, others=majority)}
            if self.default:
                nodes.append(DictWith(node | {"default": self.default(rows, target)}))
            else:
                nodes.append(DictWith(node, others=None))
            # So may a subtree that gives one label whatever the row be folded into a leaf.
            leaves |= {m for m in majority.options if all(m in t.options for t in below.values())}
        return AnyOf(*nodes, *sorted(leaves))


def right_trees(rows: Rows, features: list[str], target: str) -> AnyOf:
    return Rules().trees(rows, features, target)
