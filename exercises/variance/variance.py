def variance(values: list[float]) -> float:
    """Return the mean squared distance of the values from their mean. Do not round it.

    Divide by n. Raise ValueError if there are no values.

    >>> variance([1, 5])
    4.0
    """
    raise NotImplementedError


def variance_reduction(children: list[list[float]]) -> float:
    """Return the parent's variance minus its children's, each weighted by its size.

    Each child is a list of values, and the parent holds all of them. There may be any number
    of children. A child with no values counts for nothing.

    >>> variance_reduction([[1, 3], [7, 9]])
    9.0
    """
    raise NotImplementedError
