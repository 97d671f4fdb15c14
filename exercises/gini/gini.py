# You may use your earlier work:
#     from proportions import proportions


def gini(counts: list[float]) -> float:
    """Return the Gini impurity of a node with these class counts. Do not round it.

    There may be any number of classes. A count may be 0, or not a whole number.
    Raise ValueError if the total is 0.

    >>> gini([3, 1])
    0.375
    """
    raise NotImplementedError
