"""A worker's replies are untrusted: any bytes give replies or one kind of error."""

import contextlib
import json
from collections import Counter
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.core.codec import encode_result
from grader.core.expected import matches
from grader.diagnosis.describe import value_text
from grader.runner.replies import GarbledError, Outcomes, ReplyReader
from grader.runner.wire import REPLY_MARK

SCALARS = (
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text()
)
PLAIN = st.recursive(
    SCALARS, lambda inner: st.lists(inner) | st.dictionaries(SCALARS, inner), max_leaves=12
)
TAGS = st.sampled_from(
    [
        "$dict",
        "$opaque",
        "$array",
        "$set",
        "$frame",
        "$index",
        "$any_of",
        "float64",
        "kind",
        "message",
        "place",
        "raised",
    ]
)
NEAR_MISSES = st.recursive(
    SCALARS | TAGS | st.floats(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TAGS, inner),
)


def line(reply):
    return REPLY_MARK + json.dumps(reply).encode() + b"\n"


def sent(value):
    [reply] = ReplyReader().feed(line(["outcomes", [[encode_result(value), "", None]]]))
    return reply.outcomes[0].value


@given(PLAIN)
def test_plain_data_arrives_as_it_left(value):
    assert sent(value) == value


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (np.float32(0.5), 0.5),
        (np.longdouble(0.5), 0.5),
        (np.array(0.5), 0.5),
        (pd.Index(["a", "b"]), ["a", "b"]),
        ({np.int64(1)}, {1}),
        ((1, Fraction(1, 2), Decimal("0.25")), (1, 0.5, 0.25)),
        (Counter(np.array(["a", "a"])), {"a": 2}),
    ],
)
def test_other_spellings_of_a_value_become_plain(value, expected):
    assert repr(sent(value)) == repr(expected)


@given(st.sampled_from(["at", "loaded", "outcomes", "memory"]), NEAR_MISSES)
def test_a_forged_reply_is_refused_or_safe_to_use(tag, payload):
    for reply in ([tag, payload], ["outcomes", [[payload]]], ["outcomes", [[1, "", payload]]]):
        with contextlib.suppress(GarbledError):
            [read] = ReplyReader().feed(line(reply))
            for outcome in read.outcomes if isinstance(read, Outcomes) else []:
                assert len(value_text(outcome.value)) < 500
                assert matches(outcome.value, 0.123456) == (outcome.value == 0.123456)


@given(st.lists(st.binary(max_size=30) | st.sampled_from([REPLY_MARK, b"\n", b'["at", [0, 1]]'])))
def test_how_bytes_are_split_makes_no_difference(chunks):
    def read(pieces):
        reader = ReplyReader()
        try:
            return [reply for piece in pieces for reply in reader.feed(piece)]
        except GarbledError:
            return None

    assert read(chunks) == read([b"".join(chunks)])


@pytest.mark.parametrize(
    "value",
    [
        "[" * 100_000,
        "[" * 400 + "]" * 400,
        "1e999",
        '{"$any_of": [1]}',
        '{"$array": ["U99999999", [1], ["a"]]}',
        '{"$array": ["int8", [1000000000, 0], []]}',
        '{"$array": ["object", [1], {"$bytes": "AAAAAAAAAAA="}]}',
        '"\\ud800"',
    ],
    ids=lambda v: v[:6],
)
def test_extreme_values_are_refused(value):
    with pytest.raises(GarbledError):
        ReplyReader().feed(REPLY_MARK + f'["outcomes", [[{value}]]]\n'.encode())
