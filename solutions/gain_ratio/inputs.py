from random import Random

from count_shapes import (
    FRACTIONAL_EXAMPLE,
    FRACTIONAL_SPLITS,
    SHARP_EXAMPLE,
    sharp_splits,
    splits,
    two_children,
    with_parent,
)

from grader.authoring import Family

any_split = Family(splits(2, 5), "", 60, 8, [with_parent([[2, 3], [4, 0], [3, 2]])])
sharp = Family(sharp_splits(), "", 4, 1, [SHARP_EXAMPLE])
fractional = Family(FRACTIONAL_SPLITS, "the counts are not whole", 8, 1, [FRACTIONAL_EXAMPLE])
empty_child = Family(
    splits(2, 3, empty=1), "a child is empty", 25, 5, [with_parent([[3, 1], [0, 0], [1, 2]])]
)
no_split = Family(
    splits(1, 1) | splits(1, 1, empty=1),
    "one child takes every example",
    15,
    4,
    [([3, 2], [[3, 2]])],
)


def three_children(rng: Random) -> list[list[int]]:
    return [*two_children(rng), [rng.randint(1, 5), rng.randint(0, 3)]]
