# You may use your earlier work:
#     from entropy import entropy


def entropy_in_base(counts: list[float], base: float) -> float:
    """Return a node's entropy, using logarithms to this base (which is above 1). Do not round it.

    There may be any number of classes. A count may be 0, or not a whole number.
    Raise ValueError if the total is 0.

    >>> entropy_in_base([1, 1], 4)
    0.5
    """
    raise NotImplementedError
