from math import e, log2  # noqa: F401 (the questions use e)

from entropy import entropy


def entropy_in_base(counts: list[float], base: float) -> float:
    return entropy(counts) / log2(base)
