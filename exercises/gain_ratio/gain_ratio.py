# You may use your earlier work:
#     from entropy import entropy
#     from information_gain import information_gain


def gain_ratio(parent: list[float], children: list[list[float]]) -> float:
    """Return the information gain divided by the split information. Do not round it.

    Each node is a list of class counts, which need not be whole. An empty child counts for nothing.
    Return 0 where the split information is 0.

    >>> gain_ratio([2, 2], [[1, 0], [1, 0], [0, 1], [0, 1]])
    0.5
    """
    raise NotImplementedError
