"""The right way to rank a table's features, and the near misses that inputs must tell from it."""

from collections.abc import Callable

from entropy import entropy
from first_split import Rows, gains, nodes
from information_gain import Counts, information_gain
from slips import ranked_first

from grader.authoring import AnyOf

Score = Callable[[Counts, list[Counts]], float]


def best_splits(rows: Rows, features: list[str], target: str) -> AnyOf:
    return ranked_first(gains(rows, features, target))


def best_by(score: Score, rows: Rows, features: list[str], target: str) -> AnyOf:
    return ranked_first({feature: score(*nodes(rows, feature, target)) for feature in features})


def averaged(parent: Counts, children: list[Counts]) -> float:
    return -sum(map(entropy, children)) / len(children)


def summed(parent: Counts, children: list[Counts]) -> float:
    return -sum(map(entropy, children))


def spread(parent: Counts, children: list[Counts]) -> float:
    return entropy([sum(child) for child in children])


def ratio(parent: Counts, children: list[Counts]) -> float:
    return information_gain(parent, children) / (spread(parent, children) or 1)


def misled(score: Score) -> Callable[[Rows, list[str], str], bool]:
    """A test for tables on which this score picks only wrong features."""

    def test(rows: Rows, features: list[str], target: str) -> bool:
        right = best_splits(rows, features, target).options
        return set(right).isdisjoint(best_by(score, rows, features, target).options)

    return test
