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


def _in_sixteenths(split: Split) -> tuple[list[float], list[list[float]]]:
    parent, *children = ([count / 16 for count in node] for node in (split[0], *split[1]))
    return parent, children


@st.composite
def sharp_splits(draw: st.DrawFn) -> Split:
    """Each of many classes all but gets a child of its own, so the gain is above 1 bit."""
    classes = range(draw(st.integers(5, 6)))
    own, stray = st.integers(12, 30), st.integers(0, 1)
    return with_parent([[draw(own if i == j else stray) for j in classes] for i in classes])


# The lightest child catches code that takes "less than 1" for "empty".
FRACTIONAL_SPLITS = (
    splits(1, 3)
    .map(lambda split: with_parent([*split[1], [1] * len(split[0])]))
    .map(_in_sixteenths)
)
SHARP_EXAMPLE = with_parent([[3, 0, 0], [0, 2, 0], [0, 1, 2], [0, 0, 3]])
FRACTIONAL_EXAMPLE = ([1.75, 0.75], [[1.5, 0.5], [0.25, 0.25]])


def mixed_pair(rng: Random) -> list[int]:
    """Never a node that the lesson's slider, which has 14 days, can be set to."""
    pair = rng.sample(range(2, 26), 2)
    return pair if 14 * pair[0] % sum(pair) else mixed_pair(rng)


def mixed_triple(rng: Random) -> list[int]:
    return rng.sample(range(1, 13), 3)


def two_children(rng: Random) -> list[list[int]]:
    return [[rng.randint(3, 11), rng.randint(1, 4)], [rng.randint(1, 4), rng.randint(2, 9)]]
