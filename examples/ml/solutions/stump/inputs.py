import numpy as np
from hypothesis import strategies as st

from grader.authoring import Family


def _case(values):
    x = np.array(values)
    return x, (x > np.median(x)).astype(int), np.arange(0.25, 20, 2)


samples = Family(st.lists(st.integers(0, 20), min_size=4, max_size=7, unique=True).map(_case))
