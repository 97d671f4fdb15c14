from entropy import entropy
from first_split import Rows, gains, nodes
from information_gain import gini_gain
from slips import ranked_first
from split_rivals import averaged, best_by, best_splits, ratio, spread, summed

from grader.authoring import AnyOf, Raises, mistake

Names = list[str]
_NOTHING_CHOSEN = AnyOf(None, "", -1, Raises(Exception))
_NOISE = 1e-9


@mistake(of="best_split")
def children_unweighted(rows: Rows, features: Names, target: str) -> object:
    """Every child counts equally in your ranking, so a tiny pure child looks better than it is.
    Weight each child by its share of the rows."""
    return best_by(averaged, rows, features, target)


@mistake(of="best_split", same_as=[children_unweighted])
def children_summed(rows: Rows, features: Names, target: str) -> object:
    return best_by(summed, rows, features, target)


@mistake(of="best_split")
def worst_split(rows: Rows, features: Names, target: str) -> object:
    """You pick the feature with the smallest gain. The best split has the largest gain, and so
    leaves the least entropy."""
    return ranked_first({name: -gain for name, gain in gains(rows, features, target).items()})


@mistake(of="best_split")
def feature_entropy(rows: Rows, features: Names, target: str) -> object:
    """You measure how mixed the feature's own values are. Group the rows by the feature, then
    measure the entropy of the target within each group."""
    return best_by(spread, rows, features, target)


@mistake(of="best_split", same_as=[feature_entropy])
def least_feature_entropy(rows: Rows, features: Names, target: str) -> object:
    return best_by(lambda *split: -spread(*split), rows, features, target)


@mistake(of="best_split")
def no_gain_unhandled(rows: Rows, features: Names, target: str) -> object:
    """When no split helps, you end up with no feature. If the best gain so far starts at 0, a gain
    of 0 never beats it: start lower."""
    if max(gains(rows, features, target).values()) > _NOISE:
        return best_splits(rows, features, target)
    return AnyOf(_NOTHING_CHOSEN, *features)  # rounding can leave a gain just above 0


@mistake(of="best_split")
def best_starts_at_one(rows: Rows, features: Names, target: str) -> object:
    """Your best-so-far seems to start at 1, and on some tables nothing beats it. Entropy can be
    above 1 and gain below it: start from infinity, or use min or max."""
    before = entropy(nodes(rows, features[0], target)[0])
    left = before - max(gains(rows, features, target).values())
    if left < 1 - _NOISE:
        return best_splits(rows, features, target)
    unbeaten = AnyOf(_NOTHING_CHOSEN, features[0])
    return unbeaten if left > 1 + _NOISE else AnyOf(unbeaten, best_splits(rows, features, target))


@mistake(of="best_split", same_as=[best_starts_at_one])
def best_gain_starts_at_one(rows: Rows, features: Names, target: str) -> object:
    gain, right = max(gains(rows, features, target).values()), best_splits(rows, features, target)
    if gain > 1 + _NOISE:
        return right
    return AnyOf(None, "") if gain < 1 - _NOISE else AnyOf(None, "", right)


@mistake(of="best_split")
def gain_returned(rows: Rows, features: Names, target: str) -> object:
    """You return the best gain. Return the name of the feature that has it."""
    return max(gains(rows, features, target).values())


@mistake(of="best_split", same_as=[gain_returned])
def name_and_gain(rows: Rows, features: Names, target: str) -> object:
    pair = [best_splits(rows, features, target), gain_returned(rows, features, target)]
    return AnyOf(pair, pair[::-1])


@mistake(of="best_split")
def always_first(rows: Rows, features: Names, target: str) -> object:
    """The first feature wins every time. Is `return` inside the loop? Or do all features score
    the same, as when you count the feature's values and not the target's?"""
    if gains(rows, features[:1], target)[features[0]] > _NOISE:
        return features[0]
    return AnyOf(features[0], None)


@mistake(of="best_split")
def best_not_updated(rows: Rows, features: Names, target: str) -> object:
    """The last useful feature wins every time. When you find a better feature, remember its gain
    as well as its name."""
    useful = [name for name, gain in gains(rows, features, target).items() if gain > _NOISE]
    return AnyOf(*features[features.index(useful[-1]) :]) if useful else AnyOf(*features)


@mistake(of="best_split")
def gini_instead(rows: Rows, features: Names, target: str) -> object:
    """You rank the features by Gini gain. It often agrees with information gain, but not always."""
    return best_by(gini_gain, rows, features, target)


@mistake(of="best_split")
def gain_ratio_instead(rows: Rows, features: Names, target: str) -> object:
    """You rank the features by gain ratio. Here the plain information gain is wanted."""
    return best_by(ratio, rows, features, target)


@mistake(of="best_split")
def features_ignored(rows: Rows, features: Names, target: str) -> object:
    """You consider every column of the table. Choose only among those in `features`."""
    return best_splits(rows, [name for name in rows[0] if name != target], target)
