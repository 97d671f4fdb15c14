import math
from collections.abc import Callable
from functools import partial

from entropy import entropy
from gain_slips import Measured, slips_of
from gini import gini
from information_gain import Counts, gini_gain, information_gain

from grader.authoring import mistake


def _measured(
    impurity: Callable[[Counts], float], parent: Counts, children: list[Counts]
) -> Measured:
    shares = [sum(child) / sum(parent) for child in children]
    return Measured(impurity(parent), shares, [impurity(c) if sum(c) else 0 for c in children])


in_bits = slips_of("information_gain", partial(_measured, entropy))
by_gini = slips_of("gini_gain", partial(_measured, gini))


@mistake(of="information_gain")
def parent_taken_as_one(parent: Counts, children: list[Counts]) -> object:
    """Your result has a fixed number where the parent's impurity should be. That holds only for two
    evenly mixed classes: it depends on the parent's counts."""
    return information_gain(parent, children) - entropy(parent) + 1


@mistake(of="gini_gain", same_as=[parent_taken_as_one])
def gini_parent_as_one(parent: Counts, children: list[Counts]) -> object:
    return gini_gain(parent, children) - gini(parent) + 1


@mistake(of="gini_gain", same_as=[parent_taken_as_one])
def gini_parent_as_half(parent: Counts, children: list[Counts]) -> object:
    return gini_gain(parent, children) - gini(parent) + 0.5


@mistake(of="information_gain")
def natural_log(parent: Counts, children: list[Counts]) -> object:
    """Your gain looks like nats. The idea is right and the unit is not. Which logarithm gives
    bits?"""
    return information_gain(parent, children) * math.log(2)


@mistake(of="information_gain")
def gini_instead(parent: Counts, children: list[Counts]) -> object:
    """This is the Gini gain. Information gain measures each node by its entropy."""
    return gini_gain(parent, children)


@mistake(of="gini_gain")
def entropy_instead(parent: Counts, children: list[Counts]) -> object:
    """This is the information gain. The Gini gain measures each node by its Gini impurity."""
    return information_gain(parent, children)
