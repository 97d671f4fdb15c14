from hypothesis import strategies as st

from grader.authoring import Family

sizes = Family(st.tuples(st.integers(4, 30), st.integers(0, 999)), examples=[(5, 0)])
