from collections.abc import Callable

from entropy import entropy
from gini import gini

Counts = list[float]


def decrease(impurity: Callable[[Counts], float], parent: Counts, children: list[Counts]) -> float:
    left = sum(sum(child) * impurity(child) for child in children if sum(child) > 0)
    return impurity(parent) - left / sum(parent)


def information_gain(parent: Counts, children: list[Counts]) -> float:
    return decrease(entropy, parent, children)


def gini_gain(parent: Counts, children: list[Counts]) -> float:
    return decrease(gini, parent, children)


def merged(children: list[Counts]) -> Counts:
    return [sum(column) for column in zip(*children, strict=True)]
