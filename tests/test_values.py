import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.values import (
    Mismatch,
    Opaque,
    Tolerance,
    Type,
    conform,
    first_difference,
    parse_type,
    show,
)

TYPES = st.recursive(
    st.sampled_from(["bool", "int", "float", "str"]).map(Type),
    lambda inner: (
        st.builds(Type, st.just("list"), st.tuples(inner))
        | st.builds(Type, st.just("tuple"), st.tuples(inner, inner))
        | st.builds(Type, st.just("dict"), st.tuples(st.just(Type("int")), inner))
    ),
    max_leaves=4,
)


@given(TYPES)
def test_a_type_reads_back(kind):
    assert parse_type(str(kind)) == kind


def test_case_and_spaces_in_a_type_do_not_matter():
    assert str(parse_type(" Dict[ str,List[int] ] ")) == "dict[str, list[int]]"


@pytest.mark.parametrize(
    "text",
    [
        *("", "list", "list[", "list[]", "int[]", "int int", "set[list[int]]", "tuple[]"),
        *("int | str", "list[None]", "tree[int | None]", "tuple[int, int, ...]", "dict[int]"),
        *("dict[float, int]", "list[" * 2000 + "int" + "]" * 2000),
    ],
    ids=lambda text: text[:20],
)
def test_what_is_not_a_type(text):
    with pytest.raises(ValueError):
        parse_type(text)


def test_only_an_int_and_a_list_of_two_are_converted():
    kind = parse_type("dict[str, tuple[float, int]]")
    assert repr(conform({"a": [1, 2]}, kind)) == "{'a': (1.0, 2)}"


@pytest.mark.parametrize(
    ("value", "kind", "path", "found"),
    [
        (1, "bool", "", 1),
        (True, "int", "", True),
        (True, "float", "", True),
        (2.0, "int", "", 2.0),
        (2**1024, "float", "", 2**1024),
        ((1, 2), "list[int]", "", (1, 2)),
        ([1, 2, 3], "tuple[int, int]", "", [1, 2, 3]),
        ([[1], [2, None]], "list[list[int]]", "[1][1]", None),
        ([None], "list[list[int]]", "[0]", None),
        ({"a": [True]}, "dict[str, list[int]]", "['a'][0]", True),
        ({1: 1}, "dict[str, int]", "[1]", 1),
    ],
)
def test_a_mismatch_names_its_place(value, kind, path, found):
    with pytest.raises(Mismatch) as raised:
        conform(value, parse_type(kind))
    assert (raised.value.path, raised.value.found) == (path, found)


def test_conform_copies():
    board = [[1], [2]]
    conform(board, parse_type("list[list[int]]"))[0].append(3)
    assert board == [[1], [2]]


@pytest.mark.parametrize(
    ("expected", "actual", "difference"),
    [
        ([0.3, 1e9, math.nan], [0.1 + 0.2, 1e9 + 1, float("nan")], None),
        ({"a": 1, "b": 2}, {"b": 2, "a": 1}, None),
        (10**9, 10**9 + 1, ("", 10**9, 10**9 + 1)),
        (1.0, 1.001, ("", 1.0, 1.001)),
        (math.inf, 1e308, ("", math.inf, 1e308)),
        ([(1, "a")], [(1, "b")], ("[0][1]", "a", "b")),
        ([[1, 2]], [[1]], ("[0]", [1, 2], [1])),
        ({"a": 1}, {"b": 1}, ("", {"a": 1}, {"b": 1})),
    ],
)
def test_first_difference(expected, actual, difference):
    assert first_difference(expected, actual, Tolerance(1e-6, 1e-6)) == difference


def test_shown_values_are_short_and_printable():
    assert show("x" * 50, 4) == "'xxx…"
    assert show(Opaque("a\x1b")).isprintable()
