import math


def surprise(p: float) -> float:
    if not 0 < p <= 1:
        raise ValueError("a probability lies above 0, up to 1")
    return -math.log2(p)


def more_informative(chances: list[float]) -> float:
    return max(chances, key=surprise)
