def extremes(values):
    """Return the smallest value and the largest."""
    raise NotImplementedError


def tally(values):
    """Return how often each value occurs."""
    raise NotImplementedError


def scaled(values):
    """Return each value doubled."""
    raise NotImplementedError
