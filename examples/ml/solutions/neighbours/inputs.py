import numpy as np
from hypothesis import strategies as st

from grader.authoring import Call, Family


def _case(seed, **options):
    points = np.random.default_rng(seed).normal(size=(7, 2)).round(2)
    return Call(points[1:], points[0], **options)


def _has_no_tie(call):
    return np.diff(np.sort(np.linalg.norm(call[0] - call[1], axis=1))).min() > 1e-3


_SEEDS = st.integers(0, 10**6)
one = Family(st.builds(_case, _SEEDS).filter(_has_no_tie), hidden=40)
several = Family(st.builds(_case, _SEEDS, k=st.integers(4, 6)).filter(_has_no_tie), hidden=60)
