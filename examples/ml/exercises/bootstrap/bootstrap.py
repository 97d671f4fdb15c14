def bootstrap(n, rng):
    """Draw n row numbers with one call of rng.integers(n, size=n).

    Return a tuple: that array, and the set of row numbers that are out of bag.
    """
    raise NotImplementedError
