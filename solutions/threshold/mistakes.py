import statistics
from collections.abc import Callable
from itertools import pairwise

from cuts import FAR, best_among, best_thresholds, like
from gini import gini
from information_gain import Counts, gini_gain, information_gain, merged
from slips import ranked_first
from threshold import cut_gains, midpoints, sides

from grader.authoring import AnyOf, Between, Raises, mistake

Values = list[float]
Labels = list[str]
Pairs = list[tuple[float, str]]
_NOISE = 1e-9


def _by_position(pairs: Pairs, *, skip_equal: bool = False) -> AnyOf:
    """The best cuts when the list is split by position, and not by comparing with the threshold."""
    values, labels = [value for value, _ in pairs], [label for _, label in pairs]
    gains = cut_gains(list(range(len(pairs))), labels)
    gains = {
        at: g for at, g in gains.items() if not skip_equal or values[int(at)] != values[int(at) + 1]
    }
    positions = [int(at) for at in ranked_first(gains).options] if gains else []
    return AnyOf(
        *(
            like(cut, values)
            for at in positions
            for cut in (values[at], sum(values[at : at + 2]) / 2)
        )
    )


def _best_gain(values: Values, labels: Labels) -> float:
    return max(cut_gains(values, labels).values(), default=0)


def _least_impurity(values: Values, labels: Labels) -> float:
    return gini(merged(sides(values, labels, 0))) - _best_gain(values, labels)


def _unless_all_equal(values: Values, outcome: Callable[[], object]) -> object:
    return outcome() if len(set(values)) > 1 else AnyOf(None, values[0])


@mistake(of="best_threshold")
def cuts_between_equals(values: Values, labels: Labels) -> object:
    """Your choice counts on parting two equal values, which no threshold can do. A cut lies where
    the value changes."""
    pairs = list(zip(values, labels, strict=True))
    orders = [sorted(pairs), sorted(pairs, key=lambda pair: pair[0])]
    return _unless_all_equal(values, lambda: AnyOf(*map(_by_position, orders)))


@mistake(of="best_threshold")
def only_the_mean(values: Values, labels: Labels) -> object:
    """You cut at the mean of the values, which takes no notice of the labels. Try every cut."""
    return _unless_all_equal(values, lambda: statistics.mean(values))


@mistake(of="best_threshold")
def only_the_median(values: Values, labels: Labels) -> object:
    """You cut at the middle value, which takes no notice of the labels. Try every cut."""
    return _unless_all_equal(values, lambda: statistics.median(values))


@mistake(of="best_threshold")
def empty_side_wins(values: Values, labels: Labels) -> object:
    """Your threshold can put every value on one side, which is no split. An empty child is not a
    pure one: try only cuts between two values."""
    one_sided = AnyOf(like(FAR / 2, values), like(-FAR / 2, values))
    if _least_impurity(values, labels) < _NOISE:  # a perfect cut ties with it
        return AnyOf(one_sided, best_thresholds(values, labels))
    return _unless_all_equal(values, lambda: one_sided)


@mistake(of="best_threshold", same_as=[empty_side_wins])
def empty_side_ties(values: Values, labels: Labels) -> object:
    right = best_thresholds(values, labels)
    if len(set(values)) == 1 or _best_gain(values, labels) > _NOISE:
        return right
    return AnyOf(empty_side_wins(values, labels), right)


@mistake(of="best_threshold")
def not_sorted(values: Values, labels: Labels) -> object:
    """Your choice depends on the order of the list. The cuts lie between values that are neighbours
    in size."""
    cuts = [(one + other) / 2 for one, other in pairwise(values)]
    different = [(one + other) / 2 for one, other in pairwise(values) if one != other]
    return _unless_all_equal(
        values, lambda: AnyOf(*(best_among(c, values, labels) for c in (cuts, different)))
    )


@mistake(of="best_threshold", same_as=[not_sorted])
def split_in_place(values: Values, labels: Labels) -> object:
    pairs = list(zip(values, labels, strict=True))
    return _unless_all_equal(
        values, lambda: AnyOf(_by_position(pairs), _by_position(pairs, skip_equal=True))
    )


@mistake(of="best_threshold")
def labels_left_behind(values: Values, labels: Labels) -> object:
    """Your threshold is the best one for the values in order and the labels as they came. Each
    label belongs with its own value."""
    return best_thresholds(sorted(values), labels)


@mistake(of="best_threshold")
def equal_goes_right(values: Values, labels: Labels) -> object:
    """Your threshold is the first value of the right child. A value equal to the threshold goes
    left."""
    return AnyOf(*(cut and cut.high for cut in best_thresholds(values, labels).options))


@mistake(of="best_threshold")
def children_unweighted(values: Values, labels: Labels) -> object:
    """Both children count equally in your score, so peeling off one value looks better than it
    is. Weight each by its size."""

    def score(parent: Counts, children: list[Counts]) -> float:
        return -sum(map(gini, children))

    return best_among(midpoints(values), values, labels, score)


@mistake(of="best_threshold")
def worst_cut(values: Values, labels: Labels) -> object:
    """You keep the cut with the highest impurity. The best cut has the lowest."""
    return best_among(midpoints(values), values, labels, lambda *split: -gini_gain(*split))


@mistake(of="best_threshold")
def entropy_instead(values: Values, labels: Labels) -> object:
    """You score the cuts by entropy. It often agrees with Gini, but here Gini is wanted."""
    return best_among(midpoints(values), values, labels, information_gain)


@mistake(of="best_threshold")
def impurity_returned(values: Values, labels: Labels) -> object:
    """You return the best cut's impurity. Return the threshold itself."""
    return _unless_all_equal(values, lambda: _least_impurity(values, labels))


@mistake(of="best_threshold")
def all_equal_unhandled(values: Values, labels: Labels) -> object:
    """When all the values are equal there is nowhere to cut. Return None."""
    if len(set(values)) > 1:
        return best_thresholds(values, labels)
    return AnyOf(Between(-FAR, FAR), Raises(Exception))


@mistake(of="best_threshold")
def no_gain_unhandled(values: Values, labels: Labels) -> object:
    """When no cut lowers the impurity, you return None. There is still a best cut: None is only
    for values that are all equal."""
    right = best_thresholds(values, labels)
    return right if _best_gain(values, labels) > _NOISE else AnyOf(None, right)
