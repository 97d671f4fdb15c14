from proportions import proportions


def gini(counts: list[float]) -> float:
    return 1 - sum(p**2 for p in proportions(counts))
