from count_shapes import EMPTY, FRACTIONAL, MANY, PAIR, WITH_ZERO, mixed_pair  # noqa: F401
from hypothesis import strategies as st

from grader.authoring import Family

_LABEL = st.sampled_from(["Yes", "No", "Maybe", "cat", "dog"])

labels = Family(
    st.lists(_LABEL, min_size=1, max_size=14),
    examples=[["Yes", "No", "Yes"], ["cat", "dog", "cat", "Yes"]],
)
whole = Family(PAIR | MANY, hidden=60, examples=[[3, 1], [4, 3, 2, 1]])
unusual = Family(WITH_ZERO | FRACTIONAL, hidden=50, examples=[[4, 0], [0, 1, 3], [0.5, 0.25]])
empty = Family(EMPTY, hidden=4, practice=3, examples=[[0, 0]])
