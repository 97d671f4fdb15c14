# You may use your earlier work:
#     from entropy import entropy
#     from gini import gini


def information_gain(parent: list[float], children: list[list[float]]) -> float:
    """Return the parent's entropy minus its children's, in bits. Do not round it.

    Each node is a list of class counts, which need not be whole. There may be any number of
    children, each weighted by its share of the examples. An empty child counts for nothing.

    >>> information_gain([2, 2], [[2, 0], [0, 2]])
    1.0
    """
    raise NotImplementedError


def gini_gain(parent: list[float], children: list[list[float]]) -> float:
    """Return the same decrease, measured by Gini impurity.

    >>> gini_gain([2, 2], [[2, 0], [0, 2]])
    0.5
    """
    raise NotImplementedError
