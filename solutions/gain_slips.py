"""Wrong ways to set children against their parent, whatever the measure of impurity."""

from collections.abc import Callable
from typing import Any, NamedTuple

from slips import UNDEFINED, WRONG_LENGTH

from grader.authoring import AnyOf, mistake


class Measured(NamedTuple):
    """A split: the parent's impurity, and each child's share and impurity (0 if it is empty)."""

    parent: float
    shares: list[float]
    impurities: list[float]

    @property
    def terms(self) -> list[float]:
        return [s * impurity for s, impurity in zip(self.shares, self.impurities, strict=True)]


def children_summed(split: Measured) -> object:
    """The children's impurities count in full in your result. Each should count by its share of
    the examples."""
    return split.parent - sum(split.impurities)


def children_averaged(split: Measured) -> object:
    """Every child counts equally in your result, a tiny one as much as a large one. Each should
    count by its share of the examples."""
    sizes = {len(split.shares), sum(share > 0 for share in split.shares)}
    return AnyOf(*(split.parent - sum(split.impurities) / size for size in sizes))


def one_weight(split: Measured) -> object:
    """One child's weight is used for all of them. Each child has its own: its size over the
    parent's."""
    filled = [share for share in split.shares if share]
    weights = (split.shares[0], split.shares[-1], filled[0], filled[-1])
    return AnyOf(*(split.parent - weight * sum(split.impurities) for weight in weights))


def child_impurity_returned(split: Measured) -> object:
    """This is the impurity that is left in the children. The gain is how far that lies below
    the parent's."""
    return sum(split.terms)


def sign_reversed(split: Measured) -> object:
    """The subtraction is the wrong way round. A gain is the parent's impurity minus the
    children's."""
    return sum(split.terms) - split.parent


def returns_in_loop(split: Measured) -> object:
    """Only the first child is taken away. Every child has a term."""
    first_filled = next(t for t, share in zip(split.terms, split.shares, strict=True) if share)
    return AnyOf(split.parent - first_filled, split.parent - split.terms[0])


def two_children_assumed(split: Measured) -> object:
    """Your result allows for two children only. A split may have any number."""
    gain = split.parent - sum(split.terms[:2])
    return gain if len(split.shares) == 2 else AnyOf(gain, WRONG_LENGTH)


def empty_child_unguarded(split: Measured) -> object:
    """A child with no examples breaks your code. It counts for nothing: skip it."""
    return UNDEFINED if 0 in split.shares else split.parent - sum(split.terms)


_SLIPS = (
    children_summed,
    children_averaged,
    one_weight,
    child_impurity_returned,
    sign_reversed,
    returns_in_loop,
    two_children_assumed,
    empty_child_unguarded,
)


def slips_of(function: str, measure: Callable[..., Measured]) -> list[Any]:
    """Each slip above as a mistake of `function`, whose arguments `measure` takes."""

    def declared(slip: Callable[[Measured], object]) -> Any:
        def behaviour(*arguments: Any) -> object:
            return slip(measure(*arguments))

        behaviour.__name__, behaviour.__doc__ = slip.__name__, slip.__doc__
        return mistake(of=function)(behaviour)

    return [declared(slip) for slip in _SLIPS]
