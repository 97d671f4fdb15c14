import math
from random import Random

from count_shapes import EMPTY, FRACTIONAL, MANY, PAIR, WITH_ZERO, mixed_pair  # noqa: F401
from hypothesis import strategies as st

from grader.authoring import Family

_BASE = st.sampled_from([2, 3, 4, 10, 1.5, math.e])

nats = Family(st.tuples(PAIR | MANY, st.just(math.e)), "the base is e", 30, 5, [([10, 10], math.e)])
any_base = Family(
    st.tuples(PAIR | MANY | FRACTIONAL, _BASE), "", 50, 8, [([1, 1], 4), ([9, 5], 10)]
)
absent_class = Family(st.tuples(WITH_ZERO, _BASE), "a count is 0", 30, 6, [([3, 0, 1], 4)])
empty = Family(st.tuples(EMPTY, _BASE), hidden=6, practice=3, examples=[([0, 0], 2)])


def lopsided_pair(rng: Random) -> list[int]:
    return [rng.randint(1, 4), rng.randint(11, 39)]
