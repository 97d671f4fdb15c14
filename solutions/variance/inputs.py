from random import Random

from count_shapes import hundredths
from hypothesis import strategies as st

from grader.authoring import Family

_WHOLE = st.integers(0, 90)
_SIXTEENTHS = st.integers(-40, 40).map(lambda n: n / 16)
_CHILD = st.lists(_WHOLE, min_size=1, max_size=6)
_WITH_EMPTY = st.lists(_CHILD, min_size=2, max_size=3).flatmap(lambda c: st.permutations([*c, []]))

whole = Family(st.lists(_WHOLE, min_size=2, max_size=9), "", 60, 8, [[1, 5], [2, 4, 9]])
signed = Family(
    st.lists(hundredths(-20, 20) | _SIXTEENTHS, min_size=1, max_size=8),
    "",
    45,
    6,
    [[-1.5, 2.5], [7]],
)
two_way = Family(
    st.lists(_CHILD, min_size=2, max_size=2),
    "there are two children",
    40,
    6,
    [[[1, 3], [5, 9, 13]]],
)
many_way = Family(
    st.lists(_CHILD, min_size=3, max_size=6),
    "there are three or more children",
    40,
    6,
    [[[1, 3], [4, 5, 9], [10, 16], [20, 22]]],
)
empty_child = Family(_WITH_EMPTY, "a child is empty", 25, 5, [[[1, 3], [], [5, 9, 13]]])


def some_scores(rng: Random) -> list[int]:
    """Five values with a whole mean, so that the squares can be done by hand."""
    centre, offsets = rng.randint(30, 90), [rng.randint(-7, 7) for _ in range(4)]
    return sorted(centre + offset for offset in [*offsets, -sum(offsets)])
