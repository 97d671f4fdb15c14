def class_counts(labels: list[str]) -> dict[str, int]:
    """Return how many times each label occurs.

    >>> class_counts(["Yes", "No", "Yes"])
    {'Yes': 2, 'No': 1}
    """
    raise NotImplementedError


def proportions(counts: list[float]) -> list[float]:
    """Return each count's share of the total, in the same order and unrounded.

    There may be any number of classes. A count may be 0, or not a whole number.
    Raise ValueError if the total is 0.

    >>> proportions([3, 1])
    [0.75, 0.25]
    """
    raise NotImplementedError
