import json

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge import codec
from judge.values import Opaque, Raised, parse_type

KEYS = st.integers() | st.text() | st.tuples(st.integers(), st.text())
VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | KEYS | st.sampled_from([Opaque("T"), Raised("E")]),
    lambda inner: (
        st.lists(inner)
        | st.lists(inner).map(tuple)
        | st.dictionaries(KEYS, inner)
        | st.sets(KEYS, max_size=1)
    ),
    max_leaves=8,
)


@given(VALUES)
def test_a_value_comes_back_as_it_was(value):
    encoded = codec.encode(value)
    for data in (json.dumps(encoded, allow_nan=False), msgspec.json.encode(encoded)):
        assert repr(codec.decode(msgspec.json.decode(data))) == repr(value)


@pytest.mark.parametrize(
    "data",
    [{}, {"a": 1}, {"tuple": 1}, {"float": "1"}, {"set": [[1]]}, {"tuple": [], "set": []}],
    ids=str,
)
def test_other_data_is_refused(data):
    with pytest.raises((ValueError, TypeError)):
        codec.decode(data)


def test_plain_json_gets_its_types_back():
    kind = parse_type("dict[int, list[tuple[str, int]]]")
    assert repr(codec.decode_untagged({"-1": [["a", 2]]}, kind)) == "{-1: [('a', 2)]}"
    assert codec.decode_untagged("{1: [('a', …", kind) == "{1: [('a', …"
