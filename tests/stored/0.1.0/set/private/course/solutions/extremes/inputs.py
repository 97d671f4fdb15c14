from hypothesis import strategies as st

from grader.authoring import Family

lists = Family(st.lists(st.integers(-9, 9), min_size=2, max_size=5), examples=[[4, 9, 2]])
three_values = lambda rng: rng.sample(range(1, 200), 3)
