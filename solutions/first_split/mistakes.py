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
    """Your choice follows how mixed the feature's own values are. What matters is how mixed the
    target is within each of the feature's groups."""
    return best_by(spread, rows, features, target)


@mistake(of="best_split", same_as=[feature_entropy])
def least_feature_entropy(rows: Rows, features: Names, target: str) -> object:
    return best_by(lambda *split: -spread(*split), rows, features, target)


@mistake(of="best_split")
def no_gain_unhandled(rows: Rows, features: Names, target: str) -> object:
    """When no split has any gain, you end up with no feature. They all tie then, so any of them is
    right."""
    if max(gains(rows, features, target).values()) > _NOISE:
        return best_splits(rows, features, target)
    return AnyOf(_NOTHING_CHOSEN, *features)  # rounding can leave a gain just above 0


@mistake(of="best_split")
def best_starts_at_one(rows: Rows, features: Names, target: str) -> object:
    """Your choice is right only where the best score passes 1. Entropy can be above 1 and gain
    below it, and the best must win whatever its size."""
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
    """The first feature wins every time, whatever the gains are."""
    if gains(rows, features[:1], target)[features[0]] > _NOISE:
        return features[0]
    return AnyOf(features[0], None)


@mistake(of="best_split")
def best_not_updated(rows: Rows, features: Names, target: str) -> object:
    """A feature at the end of the list wins, even where an earlier one has a larger gain."""
    useful = [name for name, gain in gains(rows, features, target).items() if gain > _NOISE]
    return AnyOf(*features[features.index(useful[-1]) :]) if useful else AnyOf(*features)


@mistake(of="best_split")
def gini_instead(rows: Rows, features: Names, target: str) -> object:
    """Your choices are those of Gini gain. It often agrees with information gain, but not
    always."""
    return best_by(gini_gain, rows, features, target)


@mistake(of="best_split")
def gain_ratio_instead(rows: Rows, features: Names, target: str) -> object:
    """Your choices are those of gain ratio. Here the plain information gain is wanted."""
    return best_by(ratio, rows, features, target)


@mistake(of="best_split")
def features_ignored(rows: Rows, features: Names, target: str) -> object:
    """You can choose a column that is not in `features`. Only those are allowed."""
    return best_splits(rows, [name for name in rows[0] if name != target], target)
