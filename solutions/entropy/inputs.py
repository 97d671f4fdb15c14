from count_shapes import mixed_pair, mixed_triple  # noqa: F401
from node_families import absent_class, empty, fractional, many_classes, two_classes  # noqa: F401
