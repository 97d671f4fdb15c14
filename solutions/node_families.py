"""The families of class counts on which every measure of one node is checked."""

from count_shapes import EMPTY, FRACTIONAL, MANY, PAIR, WITH_ZERO

from grader.authoring import Family

two_classes = Family(PAIR, "there are two classes", 30, 6, [[9, 5], [3, 1], [5, 5]])
many_classes = Family(
    MANY, "there are three or more classes", 35, 6, [[2, 1, 1], [1, 2, 5], [4, 3, 2, 1]]
)
absent_class = Family(
    WITH_ZERO,
    "a count is 0",
    25,
    8,
    [[4, 0], [0, 4], [3, 1, 0], [0, 2, 2], [1, 0, 3], [2, 3, 0, 1]],
)
fractional = Family(FRACTIONAL, "the counts are not whole", 20, 5, [[1.5, 0.5], [0.25, 0.5]])
empty = Family(EMPTY, hidden=4, practice=3, examples=[[0, 0]])
