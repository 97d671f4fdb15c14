"""Thresholds as the ranges that make the same two children."""

from collections.abc import Iterable

from information_gain import gini_gain, merged
from slips import ranked_first
from split_rivals import Score
from threshold import midpoints, sides

from grader.authoring import AnyOf, Between

FAR = 1e18


def like(cut: float, values: list[float]) -> Between:
    low = max((value for value in values if value <= cut), default=-FAR)
    return Between(low, min((value for value in values if value > cut), default=FAR))


def best_among(
    cuts: Iterable[float], values: list[float], labels: list[str], score: Score = gini_gain
) -> AnyOf:
    splits = {cut: sides(values, labels, cut) for cut in cuts}
    if not splits:
        return AnyOf(None)
    best = ranked_first({cut: score(merged(split), split) for cut, split in splits.items()})
    return AnyOf(*(like(cut, values) for cut in best.options))


def best_thresholds(values: list[float], labels: list[str]) -> AnyOf:
    return best_among(midpoints(values), values, labels)
