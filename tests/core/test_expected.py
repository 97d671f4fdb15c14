import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.core.expected import (
    AnyOf,
    Between,
    DictWith,
    Raises,
    as_outcome,
    from_json,
    matches,
    satisfies,
    to_json,
)
from grader.runner.wire import Opaque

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
    again = from_json(json.loads(json.dumps(to_json(expected))))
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
    ],
)
def test_comparison_is_fair_and_cannot_be_fooled(value, expected, right):
    assert matches(value, expected) == right
