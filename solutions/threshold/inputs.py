from random import Random
from typing import Any

from count_shapes import hundredths
from cuts import best_among, best_thresholds
from hypothesis import strategies as st
from information_gain import information_gain
from threshold import midpoints

from grader.authoring import Family

Case = tuple[list[float], list[str]]
_TWO, _THREE, _SIX = ["Yes", "No"], ["Yes", "No", "Maybe"], list("ABCDEF")


def _labelled(values: st.SearchStrategy[list[Any]], classes: list[str]) -> st.SearchStrategy[Case]:
    def with_labels(drawn: list[float]) -> st.SearchStrategy[Case]:
        labels = st.lists(st.sampled_from(classes), min_size=len(drawn), max_size=len(drawn))
        return st.tuples(st.just(drawn), labels.filter(lambda found: len(set(found)) > 1))

    return values.flatmap(with_labels)


def _entropy_disagrees(seed: int) -> Case:
    rng = Random(seed)
    classes = rng.choice([_THREE, _SIX])
    while True:
        values: list[float] = list(rng.sample(range(1, 60), rng.randint(6, 12)))
        labels = rng.choices(classes, k=len(values))
        rival = best_among(midpoints(values), values, labels, information_gain).options
        if not any(cut in rival for cut in best_thresholds(values, labels).options):
            return values, labels


def _cut_at_zero(low: int, high: int) -> Case:
    """Whether code cuts at a value or at a midpoint, some of these give 0, which is falsy."""
    return [low - 2, low, high, high + 3], ["No", "No", "Yes", "Yes"]


_DISTINCT = st.lists(st.integers(1, 99) | hundredths(-9, 9), min_size=4, max_size=12, unique=True)
_REPEATS = st.lists(st.integers(1, 5), min_size=6, max_size=12).filter(lambda v: len(set(v)) > 1)
_EQUAL = st.builds(lambda value, n: [value] * n, st.integers(0, 50), st.integers(2, 6))

in_order = Family(
    _labelled(_DISTINCT.map(sorted), _TWO),
    "",
    22,
    5,
    [([10, 20, 30, 90], ["No", "Yes", "Yes", "Yes"])],
)
around_zero = Family(
    st.integers(1, 40).map(lambda n: _cut_at_zero(-n if n % 4 else 0, n)),
    "the best threshold can be 0",
    8,
    1,
    [_cut_at_zero(-1, 1)],
)
close_together = Family(
    _labelled(
        st.lists(hundredths(0.01, 0.49), min_size=4, max_size=8, unique=True).map(sorted), _TWO
    ),
    "the values are close together",
    3,
    1,
    [([0.1, 0.2, 0.4], ["No", "No", "Yes"])],
)
one_class = Family(
    _DISTINCT.map(lambda values: (values, ["No"] * len(values))),
    "no cut lowers the impurity",
    2,
    1,
    [([3, 1, 2], ["No", "No", "No"])],
)
any_order = Family(
    _labelled(_DISTINCT, _TWO),
    "the values are not sorted",
    25,
    8,
    [
        ([2, 3, 0, 1], ["Yes", "No", "No", "No"]),
        ([5, 1, 9, 2, 6], ["Yes", "No", "Yes", "Yes", "Yes"]),
    ],
)
many_classes = Family(
    st.integers(0, 2**64).map(_entropy_disagrees),
    "there are three or more classes",
    15,
    4,
    [([1, 2, 3, 4, 5, 6], list("CAACBA"))],
)
repeats = Family(
    _labelled(_REPEATS, _TWO),
    "values repeat",
    35,
    9,
    [
        ([1, 2, 2, 2, 3], ["No", "No", "Yes", "Yes", "Yes"]),
        ([1, 1, 2, 2, 2, 2, 3], ["No", "No", "No", "Yes", "Yes", "Yes", "Yes"]),
        ([1, 1, 2, 2], ["Yes", "No", "Yes", "No"]),
        ([1, 1, 1, 2, 2, 2, 2], ["Yes", "No", "No", "No", "No", "No", "Yes"]),
    ],
)
all_equal = Family(
    _labelled(_EQUAL, _TWO), "all the values are equal", 10, 4, [([5, 5], ["Yes", "No"])]
)


def eight_incomes(rng: Random) -> list[int]:
    return sorted(rng.sample(range(20, 200, 5), 8))


def some_defaults(rng: Random) -> list[str]:
    defaults = rng.randint(3, 4)
    return rng.sample(_TWO, 8, counts=[defaults, 8 - defaults])
