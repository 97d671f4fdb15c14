import pandas as pd
from hypothesis import strategies as st

from grader.authoring import Family

_ROW = st.tuples(st.sampled_from(["apple", "fig", "plum"]), st.just("east"), st.integers(30, 250))
_ROWS = st.lists(_ROW, min_size=1, max_size=4)
more = Family(_ROWS.map(lambda rows: pd.DataFrame(rows, columns=["fruit", "orchard", "grams"])))
