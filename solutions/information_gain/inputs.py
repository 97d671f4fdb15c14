from count_shapes import splits, two_children, with_parent  # noqa: F401

from grader.authoring import Family

two_way = Family(splits(2, 2), "there are two children", 40, 7, [with_parent([[6, 2], [3, 3]])])
many_way = Family(
    splits(3, 5), "there are three or more children", 40, 6, [with_parent([[2, 3], [4, 0], [3, 2]])]
)
empty_child = Family(
    splits(2, 3, empty=1), "a child is empty", 25, 5, [with_parent([[3, 1], [0, 0], [1, 2]])]
)
