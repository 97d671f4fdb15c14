from count_shapes import (
    FRACTIONAL_EXAMPLE,
    FRACTIONAL_SPLITS,
    SHARP_EXAMPLE,
    sharp_splits,
    splits,
    two_children,  # noqa: F401
    with_parent,
)

from grader.authoring import Family

two_way = Family(splits(2, 2), "there are two children", 35, 6, [with_parent([[6, 2], [3, 3]])])
many_way = Family(
    splits(3, 5), "there are three or more children", 35, 5, [with_parent([[2, 3], [4, 0], [3, 2]])]
)
empty_child = Family(
    splits(2, 3, empty=1), "a child is empty", 25, 5, [with_parent([[3, 1], [0, 0], [1, 2]])]
)
sharp = Family(sharp_splits(), "there are three or more children", 4, 1, [SHARP_EXAMPLE])
fractional = Family(FRACTIONAL_SPLITS, "the counts are not whole", 8, 1, [FRACTIONAL_EXAMPLE])
