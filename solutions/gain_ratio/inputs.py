from random import Random

from count_shapes import splits, two_children, with_parent

from grader.authoring import Family

any_split = Family(splits(2, 5), "", 70, 10, [with_parent([[2, 3], [4, 0], [3, 2]])])
empty_child = Family(splits(2, 3, empty=1), "a child is empty", 25, 5)
no_split = Family(
    splits(1, 1) | splits(1, 1, empty=1),
    "one child takes every example",
    15,
    4,
    [([3, 2], [[3, 2]])],
)


def three_children(rng: Random) -> list[list[int]]:
    return [*two_children(rng), [rng.randint(1, 5), rng.randint(0, 3)]]
