"""Class counts and splits that several exercises draw their inputs from."""

from random import Random

from hypothesis import strategies as st

Split = tuple[list[int], list[list[int]]]

COUNT = st.integers(1, 60)


def hundredths(low: float, high: float) -> st.SearchStrategy[float]:
    return st.integers(round(low * 100), round(high * 100)).map(lambda n: n / 100)


PAIR = st.lists(COUNT, min_size=2, max_size=2)
MANY = st.lists(COUNT, min_size=3, max_size=6)
WITH_ZERO = st.lists(COUNT, min_size=1, max_size=4).flatmap(lambda c: st.permutations([*c, 0]))
FRACTIONAL = st.lists(hundredths(0.05, 4), min_size=2, max_size=4)
EMPTY = st.integers(1, 9).map(lambda classes: [0] * classes)


def with_parent(children: list[list[int]]) -> Split:
    return [sum(column) for column in zip(*children, strict=True)], children


@st.composite
def splits(draw: st.DrawFn, fewest: int, most: int, empty: int = 0) -> Split:
    """A parent and from `fewest` to `most` children with rows, plus `empty` ones without."""
    classes = draw(st.integers(2, 4))
    child = st.lists(st.integers(0, 15), min_size=classes, max_size=classes).filter(any)
    children = draw(st.lists(child, min_size=fewest, max_size=most))
    return with_parent(draw(st.permutations(children + [[0] * classes for _ in range(empty)])))


def mixed_pair(rng: Random) -> list[int]:
    return rng.sample(range(2, 26), 2)


def mixed_triple(rng: Random) -> list[int]:
    return rng.sample(range(1, 13), 3)


def two_children(rng: Random) -> list[list[int]]:
    return [[rng.randint(3, 11), rng.randint(1, 4)], [rng.randint(1, 4), rng.randint(2, 9)]]
