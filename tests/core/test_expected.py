import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.core.codec import pack, unpack
from grader.core.expected import as_outcome, matches, satisfies
from grader.core.values import AnyOf, Between, DictWith, Opaque, Raises

VALUES = st.none() | st.booleans() | st.integers(-99, 99) | st.floats(-99, 99) | st.text(max_size=3)
EXPECTATIONS = st.recursive(
    VALUES | st.builds(Between, st.floats(-9, 0), st.floats(1, 9)),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.lists(inner, min_size=1, max_size=3).map(lambda options: AnyOf(*options))
        | st.dictionaries(st.text(max_size=2) | st.integers(), inner, max_size=3).flatmap(
            lambda d: st.sampled_from([d, DictWith(d)])
        )
    ),
    max_leaves=8,
)


@given(EXPECTATIONS | st.just(Raises(ValueError, "why")))
def test_an_expectation_survives_json_and_accepts_its_own_instance(expected):
    again = unpack(pack(expected))
    assert satisfies(as_outcome(expected), again)
    assert not matches(Opaque("anything else"), again)


@pytest.mark.parametrize(
    ("value", "expected", "right"),
    [
        (0, 0.0, True),
        (-0.0, 0, True),
        (-1e-16, 0, True),
        (0.9402859, 0.940286, True),
        (0.94029, 0.940286, False),
        (True, 1, False),
        (1, True, False),
        ("1", 1, False),
        (None, 0, False),
        ([1], 1, False),
        ([1, 2], [1], False),
        ({"a": 1, "b": 0}, {"a": 1}, False),
        ({"a": 1, "b": 0}, DictWith({"a": 1}, others=0), True),
        (95, Between(95, 100), True),
        (100, Between(95, 100), False),
        (10**7 + 1, 10**7, False),
        (10**400 + 1, 10**400, False),
        (10**400, 1.0, False),
        (math.nan, math.nan, True),
        (math.nan, 0.0, False),
        (-math.inf, math.inf, False),
        (1e308, math.inf, False),
        ((1, 2), [1, 2], True),
        (np.array([[1, 2]]), [(1.0, 2.0)], True),
        ([1, 2], np.array([[1, 2]]), False),
        (np.array([1]), np.array([1, 1]), False),
        (np.array([True]), np.array([1]), False),
        (np.array([math.inf, math.nan]), np.array([math.inf, math.nan]), True),
        (np.array([math.inf]), np.array([1.0]), False),
        ({1, 2}, frozenset({2, 1}), True),
        ({1, 2}, {1, 3}, False),
        ({1, 2, 3}, {1, 2}, False),
        ({True}, {1}, False),
        ({(0.1 + 0.2, 1)}, {(0.3, 1)}, True),
        ([1, 2], {1, 2}, False),
        (b"a", "a", False),
        (pd.Series([1, None], dtype="Int64"), pd.Series([1.0, math.nan], name="x"), True),
        (pd.Series([1, 2], ["b", "a"]), pd.Series([1, 2], ["a", "b"]), False),
        (pd.DataFrame({"a": [1], "b": [2]}), pd.DataFrame({"a": [1.0], "b": [2.0]}), True),
        (pd.DataFrame({"a": [1], "b": [3]}), pd.DataFrame({"a": [1], "b": [2]}), False),
        (pd.DataFrame({"a": [1], "c": [2]}), pd.DataFrame({"a": [1], "b": [2]}), False),
        (pd.DataFrame({"a": [1]}), pd.Series([1], name="a"), False),
    ],
    ids=lambda value: type(value).__name__,
)
def test_comparison_is_fair_and_cannot_be_fooled(value, expected, right):
    assert matches(value, expected) == right


@given(st.lists(st.tuples(st.floats(), st.floats(-3e-6, 3e-6)), min_size=1))
def test_arrays_are_held_to_the_same_tolerance_as_lists(pairs):
    expected = [number for number, _ in pairs]
    value = [number + error * max(1, abs(number)) for number, error in pairs]
    assert matches(np.array(value), np.array(expected)) == matches(value, expected)
