from itertools import pairwise

from information_gain import Counts, gini_gain, merged


def midpoints(values: list[float]) -> list[float]:
    return [(low + high) / 2 for low, high in pairwise(sorted(set(values)))]


def sides(values: list[float], labels: list[str], cut: float) -> list[Counts]:
    classes = sorted(set(labels), reverse=True)
    left = [label for value, label in zip(values, labels, strict=True) if value <= cut]
    return [[left.count(c) for c in classes], [labels.count(c) - left.count(c) for c in classes]]


def cut_gains(values: list[float], labels: list[str]) -> dict[float, float]:
    splits = {cut: sides(values, labels, cut) for cut in midpoints(values)}
    return {cut: gini_gain(merged(children), children) for cut, children in splits.items()}


def best_threshold(values: list[float], labels: list[str]) -> float | None:
    gains = cut_gains(values, labels)
    return max(gains, key=gains.__getitem__, default=None)


def those(values: list[float], labels: list[str]) -> list[float]:
    return [value for value, label in zip(values, labels, strict=True) if label == "Yes"]
