"""Derived inputs keep what the bank's own have in common, and still get small."""

import re
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.bank.domain.draw import small_values
from judge.bank.domain.facts import in_order
from judge.bank.domain.model import Domain
from judge.bank.domain.simpler import simpler_values
from judge.kinds.program.fields import find_fields
from judge.values import Mismatch, Type, conform, parse_type

POINT = Type("record", (Type("int"), Type("str")), class_name="Point", fields=("x", "name"))


def allowed(domain, kinds, candidates):
    for values in candidates:
        try:
            values = [*map(conform, values, kinds)]
        except Mismatch:
            continue
        if domain.allows(values):
            yield values


def shrunk(domain, kinds, values, fails=bool):
    """The end of a greedy descent, and all that it met."""
    met = []
    while True:
        met += (steps := [*allowed(domain, kinds, simpler_values(domain, values))])
        size = len(repr(values)), repr(values)
        smaller = (each for each in steps if (len(repr(each)), repr(each)) < size and fails(each))
        if (step := next(smaller, None)) is None:
            return values, met
        values = step


def rising(items):
    return items == sorted({*items})


TASKS = {
    "sorted, distinct and not empty": (
        "list[int]",
        [[[2, 5, 9, 14]], [[-3, 0]], [[1, 4, 6]]],
        lambda xs: xs and rising(xs) and -3 <= xs[0] <= xs[-1] <= 14,
        [[0]],
    ),
    "k is at most the length": (
        "list[int]; int",
        [[[7, 3, 9, 3, 20], 5], [[8, 1, 6], 1], [[4, 4], 2]],
        lambda xs, k: 1 <= k <= len(xs),
        [[1], 1],
    ),
    "n is the length of both": (
        "int; list[int]; list[float]",
        [[4, [7, 3, 9, 3], [0.5, 2.0, 1.5, 9.0]], [3, [8, 0, 6], [1.0, 1.0, 0.0]]],
        lambda n, xs, ys: n == len(xs) == len(ys) > 0,
        [1, [0], [0.0]],
    ),
    "the item is there": (
        "list[str]; str",
        [[["cat", "dog", "ant"], "dog"], [["bee", "fly"], "bee"], [["ox"], "ox"]],
        lambda words, word: word in words and all(words),
        [["b"], "b"],
    ),
    "a permutation": (
        "list[int]",
        [[[2, 0, 3, 1, 4]], [[1, 0]], [[0, 2, 1]]],
        lambda xs: sorted(xs) == [*range(len(xs))],
        [[0]],
    ),
    "edges join two nodes that exist": (
        "int; list[list[int]]",
        [[5, [[0, 4], [3, 1], [2, 0]]], [2, [[1, 0]]], [3, [[0, 2], [1, 2]]]],
        lambda n, edges: all(len(e) == 2 and e[0] != e[1] and 0 <= max(e) < n for e in edges),
        [2, [[1, 0]]],
    ),
    "intervals": (
        "list[tuple[int, int]]",
        [[[(5, 9), (1, 3), (2, 8)]], [[(0, 4)]]],
        lambda spans: all(start < end for start, end in spans),
        [[(0, 3)]],
    ),
    "a maze has one start and one end": (
        "list[str]",
        [[["S..#", ".#..", "...E"]], [["E.", "#S"]], [["..S", "E#."]], [["S#E"]]],
        lambda rows: len({*map(len, rows)}) == 1 and [*map("".join(rows).count, "SE")] == [1, 1],
        [["S#", "#E"]],
    ),
    "a search tree": (
        "tree[int]",
        [[[8, 3, 10, 1, 6, None, 14]], [[2, None, 5]], [[4, 2]]],
        lambda tree: rising([tree[at] for at in in_order(tree)]),
        [[1]],
    ),
    "a few words": (
        "list[int]; str",
        [[[3, 1, 2], "down"], [[1], "up"], [[], "up"], [[5, 5], "down"]],
        lambda xs, way: way in ("up", "down"),
        [[], "up"],
    ),
    "dates": (
        "str",
        [["2024-12-31"], ["1999-01-05"], ["2000-02-29"]],
        lambda date: re.fullmatch(r"\d{4}-\d\d-\d\d", date),
        ["1999-01-05"],
    ),
    "single spaces between words": (
        "str",
        [["the quick brown fox"], ["a cat"], ["hello"]],
        lambda text: text and text == " ".join(text.split()),
        ["a"],
    ),
    "balanced brackets": (
        "str",
        [["(()[])()"], ["[]"], ["([])"]],
        lambda text: text.count("(") == text.count(")") and text[0] in "([",
        ["[]"],
    ),
    "neighbours are keys": (
        "dict[str, list[str]]; str",
        [[{"a": ["b", "c"], "b": ["c"], "c": []}, "a"], [{"x": ["y"], "y": ["x"]}, "y"]],
        lambda graph, start: {start}.union(*graph.values()) <= {*graph},
        [{"a": []}, "a"],
    ),
    "records, sets and None": (
        "list[Point]; set[int]; int | None",
        [[[{"x": 30, "name": "ann"}, {"x": 0, "name": "bo"}], [4, 8], 12], [[], [0], None]],
        lambda points, numbers, limit: numbers and all(each["name"] for each in points),
        [[], [0], 12],
    ),
}


@pytest.mark.parametrize(("types", "examples", "is_valid", "least"), TASKS.values(), ids=TASKS)
def test_derived_inputs_keep_to_the_task(types, examples, is_valid, least):
    kinds = [parse_type(text, {"Point": POINT}) for text in types.split(";")]
    domain = Domain(kinds, examples, [])
    assert all(map(domain.allows, examples))
    end, met = shrunk(domain, kinds, examples[0])
    drawn = [*allowed(domain, kinds, small_values(domain))]
    assert len({*map(repr, drawn)}) >= 3
    assert [values for values in (*met, *drawn) if not is_valid(*values)] == []
    assert end == least


def test_equal_values_get_smaller_together():
    kinds, start = [parse_type("list[int]")], [[850, 17, -40, 850, 99]]
    domain = Domain(kinds, [start, [[3]]], [])
    assert shrunk(domain, kinds, start, lambda v: len({*v[0]}) < len(v[0]))[0] == [[0, 0]]


def test_a_value_of_a_hidden_input_is_never_used():
    kinds = [Type("int"), Type("str")]
    domain = Domain(kinds, [], [[4711, "swordfish"], [4712, "swordfish"], [4730, "tuna"]])
    drawn = [*allowed(domain, kinds, small_values(domain))]
    assert not re.search("4711|4712|4730|swordfish|tuna", repr(drawn))


_TYPED = {
    "list[list[int]]": st.lists(st.lists(st.integers(), max_size=3), max_size=3),
    "list[float]": st.lists(st.floats(allow_nan=False), max_size=4),
    "dict[str, tuple[bool, str]]": st.dictionaries(
        st.text(max_size=3), st.tuples(st.booleans(), st.text(max_size=3)), max_size=3
    ),
    "list[str | None]": st.lists(st.none() | st.text(max_size=4), max_size=4),
    "int": st.integers(-(10**400), 10**400),
}


@given(st.data())
def test_any_bank_has_a_domain_that_allows_its_inputs(data):
    types = data.draw(st.lists(st.sampled_from([*_TYPED]), min_size=1, max_size=3))
    one = st.tuples(*map(_TYPED.get, types)).map(list)
    examples, kinds = data.draw(st.lists(one, min_size=1, max_size=4)), [*map(parse_type, types)]
    domain = Domain(kinds, examples, [])
    assert all(map(domain.allows, examples))
    for candidates in (small_values(domain), simpler_values(domain, examples[0])):
        assert all(len(v) == len(kinds) for v in allowed(domain, kinds, islice(candidates, 30)))


@pytest.mark.parametrize(
    ("texts", "types"),
    [
        (["3\n1 2 3\n", "1\n7\n"], "int; list[int]"),
        (["2\n1.5\n2.5\n", "3\n1.0\n2.0\n4.0\n"], "int; list[float]"),
        (["2 3\n1 2 3\n4 5 6\n", "1 2\n8 9\n"], "int; int; list[list[int]]"),
        (["2\nann 3\nbo 4\nann\n", "1\ncy 1\nbo\n"], "int; list[tuple[str, int]]; str"),
        (["4\n5\n0\n", "9\n0\n"], "list[int]; int"),
        (["push 3\npop\n", "push 1\npop\npush 2\n"], "list[str]"),
        (["one two\n", "three\n"], "str"),
        (["1\n2\n4 5\n", "2\n1\n7\n3\n1 2 3\n"], None),
    ],
)
def test_the_fields_of_a_programs_input_are_found(texts, types):
    fields = find_fields(texts)
    assert (fields and "; ".join(map(str, fields.kinds))) == types
    for text in texts if fields else ():
        assert fields.args(fields.values([text])) == [text]
