def surprise(p: float) -> float:
    """Return the surprise, in bits, of an event with probability p. Do not round it.

    Raise ValueError unless 0 < p <= 1.

    >>> surprise(0.25)
    2.0
    """
    raise NotImplementedError
