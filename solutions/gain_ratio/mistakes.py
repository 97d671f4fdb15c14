import math

from entropy import entropy
from gain_ratio import gain_ratio, split_information
from information_gain import Counts, information_gain
from slips import UNDEFINED

from grader.authoring import AnyOf, mistake


def _divided(top: float, bottom: float) -> object:
    return top / bottom if abs(bottom) > 1e-9 else AnyOf(0, ..., UNDEFINED)


@mistake(of="gain_ratio")
def plain_gain(parent: Counts, children: list[Counts]) -> object:
    """This is the information gain. Divide it by the split information."""
    return information_gain(parent, children)


@mistake(of="gain_ratio")
def divides_by_parent_entropy(parent: Counts, children: list[Counts]) -> object:
    """Your result is the gain over the parent's entropy. Split information is the entropy of the
    children's sizes, whatever their classes."""
    return _divided(information_gain(parent, children), entropy(parent))


@mistake(of="gain_ratio")
def upside_down(parent: Counts, children: list[Counts]) -> object:
    """The ratio is upside down. The gain goes on top."""
    return _divided(split_information(children), information_gain(parent, children))


@mistake(of="gain_ratio")
def mixed_units(parent: Counts, children: list[Counts]) -> object:
    """Your ratio is off by the factor between bits and nats. Its two halves need the same unit."""
    return gain_ratio(parent, children) / math.log(2)


@mistake(of="gain_ratio", same_as=[mixed_units])
def gain_in_nats(parent: Counts, children: list[Counts]) -> object:
    return gain_ratio(parent, children) * math.log(2)


@mistake(of="gain_ratio")
def zero_split_unguarded(parent: Counts, children: list[Counts]) -> object:
    """When one child takes every example, the split information is 0 and your code breaks. The
    answer there is 0."""
    return gain_ratio(parent, children) if split_information(children) else UNDEFINED


@mistake(of="gain_ratio")
def empty_child_unguarded(parent: Counts, children: list[Counts]) -> object:
    """A child with no examples breaks your code. It counts for nothing: skip it."""
    if all(map(sum, children)):
        return gain_ratio(parent, children)
    return UNDEFINED if split_information(children) else AnyOf(UNDEFINED, 0)
