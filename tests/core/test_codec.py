"""A value crosses whole, or is refused by the name of its type."""

import datetime
import math
from collections import Counter, namedtuple
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as hnp

from grader.core import codec
from grader.core.expected import matches
from grader.core.values import Call, UnsupportedError

KEYS = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False)
    | st.binary()
    | st.text()
    | st.sampled_from(["$tuple", "$", 10**400]),
    lambda inner: st.lists(inner, max_size=2).map(tuple) | st.frozensets(inner, max_size=2),
    max_leaves=4,
)
VALUES = st.recursive(
    KEYS | st.sets(KEYS, max_size=3),
    lambda inner: st.lists(inner) | st.lists(inner).map(tuple) | st.dictionaries(KEYS, inner),
    max_leaves=8,
)
DTYPES = hnp.scalar_dtypes() | hnp.unicode_string_dtypes() | hnp.byte_string_dtypes()
FRAME = pd.DataFrame(
    {
        "count": [1, 2, 3],
        "share": [0.5, math.nan, math.inf],
        "name": ["a", None, "c"],
        "kind": pd.Categorical(["low", "high", "low"], ["low", "high"], ordered=True),
        "maybe": pd.array([1, None, 3], "Int64"),
        "day": pd.to_datetime(["2027-01-01", None, "2027-01-03"]),
        7: [(1, 2), "x", [3]],
    }
)


def crossed(value):
    return codec.unpack(codec.pack(value))


def sent_back(value):
    return codec.decode(codec.encode_result(value), trusted=False)


def types_in(value):
    if isinstance(value, dict):
        return [(types_in(key), types_in(item)) for key, item in value.items()]
    if isinstance(value, set | frozenset):
        return type(value), sorted(repr(types_in(item)) for item in value)
    return type(value), list(map(types_in, value)) if isinstance(value, list | tuple) else None


@given(VALUES)
def test_plain_values_keep_their_content_and_their_types(value):
    assert (crossed(value), types_in(crossed(value))) == (value, types_in(value))
    assert matches(sent_back(value), codec.as_result(value))


@given(hnp.arrays(DTYPES, hnp.array_shapes(min_dims=0, min_side=0)))
def test_arrays_keep_their_type_and_shape(array):
    np.testing.assert_array_equal(again := crossed(array), array, strict=True)
    assert again.flags.writeable
    assert matches(sent_back(array), codec.as_result(array)) or array.ndim == 0


@pytest.mark.parametrize("scalar", [np.float32(0.1), np.int8(3), np.True_, np.str_("a")])
def test_a_numpy_scalar_stays_one(scalar):
    assert (type(crossed(scalar)), crossed(scalar)) == (type(scalar), scalar)


@pytest.mark.parametrize(
    "frame",
    [
        FRAME,
        FRAME.set_index(["count", "name"]),
        FRAME.set_index("kind").iloc[::-1],
        FRAME.iloc[:0],
        FRAME[[]],
        FRAME[["count", "count"]],
        FRAME.groupby("kind")[["count"]].agg(["min", "max"]),
    ],
)
def test_frames_and_series_are_as_pandas_itself_would_call_equal(frame):
    pd.testing.assert_frame_equal(crossed(frame), frame)
    assert matches(sent_back(frame), codec.as_result(frame))
    for _, column in frame.items():
        pd.testing.assert_series_equal(crossed(column), column)


def test_keywords_cross_with_their_call():
    call = codec.unpack_call(codec.pack(Call((1, 2), k={3})))
    assert (call, call.keywords) == (((1, 2),), {"k": {3}})


@pytest.mark.parametrize(
    "value",
    [
        datetime.date.min,
        range(3),
        1j,
        Fraction(1, 3),
        Counter("a"),
        namedtuple("Point", "x")(1),
        np.ma.array([1]),
    ],
)
def test_anything_else_is_refused_by_its_type(value):
    with pytest.raises(UnsupportedError, match=type(value).__name__):
        codec.pack({"nested": [value]})


def test_two_results_that_cannot_cross_never_make_a_match():
    with pytest.raises(UnsupportedError, match="generator"):
        codec.as_result(n for n in [1])
