# You may use your earlier work:
#     from proportions import proportions
#     from surprise import surprise


def entropy(counts: list[float]) -> float:
    """Return the entropy, in bits, of a node with these class counts. Do not round it.

    There may be any number of classes. A count may be 0, or not a whole number.
    Raise ValueError if the total is 0.

    >>> entropy([2, 1, 1])
    1.5
    """
    raise NotImplementedError
