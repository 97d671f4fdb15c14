def mean(values: list[float]) -> float:
    return sum(values) / len(values)


def variance(values: list[float]) -> float:
    if not values:
        raise ValueError("an empty node has no variance")
    centre = mean(values)
    return mean([(value - centre) ** 2 for value in values])


def variance_reduction(children: list[list[float]]) -> float:
    parent = [value for child in children for value in child]
    left = sum(len(child) * variance(child) for child in children if child)
    return variance(parent) - left / len(parent)
