from random import Random

from count_shapes import mixed_pair  # noqa: F401
from node_families import absent_class, empty, fractional, many_classes, two_classes  # noqa: F401


def some_classes(rng: Random) -> int:
    return rng.randint(3, 12)
