from random import Random

from count_shapes import hundredths
from hypothesis import strategies as st

from grader.authoring import Family


def _between(low: float, high: float) -> st.SearchStrategy[float]:
    return st.integers(round(low * 10_000), round(high * 10_000)).map(lambda n: n / 10_000)


unlikely = Family(_between(0.01, 0.4999), "p is below 0.5", 55, examples=[0.25, 0.125, 0.1])
probable = Family(_between(0.5, 0.9999), "p is 0.5 or more", 55, examples=[0.5, 0.8, 0.9])
impossible = Family(
    hundredths(-3, -0.01) | hundredths(1.01, 3), hidden=20, practice=4, examples=[1.5, -0.5]
)


def likely(rng: Random) -> float:
    return rng.randint(66, 94) / 100


def middling(rng: Random) -> float:
    return rng.randint(26, 64) / 100


def rare(rng: Random) -> float:
    return rng.randint(2, 24) / 100


def two_chances(rng: Random) -> list[float]:
    return [likely(rng), rare(rng)]
