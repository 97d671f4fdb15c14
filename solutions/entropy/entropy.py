from proportions import proportions
from surprise import surprise


def entropy(counts: list[float]) -> float:
    return sum(p * surprise(p) for p in proportions(counts) if p > 0)
