from random import Random

from hypothesis import strategies as st

from grader.authoring import Family

_WEIGHT = st.integers(0, 24).map(lambda quarters: quarters / 4)
_LABELS = st.lists(st.sampled_from(["Yes", "No", "Maybe"]), min_size=2, max_size=10)


@st.composite
def _weighted(draw: st.DrawFn, by_sample: bool, by_class: bool) -> tuple[object, ...]:
    labels = draw(_LABELS)
    samples = [draw(_WEIGHT) for _ in labels] if by_sample else None
    classes = {label: draw(_WEIGHT) for label in sorted(set(labels))}
    return (labels, samples, classes) if by_class else (labels, samples)


_THREE = ["Yes", "No", "Yes"]
unweighted = Family(_LABELS, "no weights are given", 20, 3, [_THREE])
by_sample = Family(
    _weighted(True, False), "only sample weights are given", 25, 5, [(_THREE, [1, 2, 0.5])]
)
by_class = Family(
    _weighted(False, True),
    "only class weights are given",
    25,
    5,
    [(_THREE, None, {"Yes": 2, "No": 3})],
)
by_both = Family(
    _weighted(True, True),
    "both kinds of weight are given",
    40,
    5,
    [(_THREE, [1, 2, 0.5], {"Yes": 1, "No": 3})],
)


def mostly_yes(rng: Random) -> list[int]:
    return [rng.randint(8, 24), rng.randint(2, 7)]


def class_weight(rng: Random) -> int:
    return rng.randint(2, 6)
