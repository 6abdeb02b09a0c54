"""Float tolerance, and answers whose order does not matter."""

import math
from itertools import permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.bank.model import Comparison
from judge.kinds.functions.compare import compare_values
from judge.kinds.program.compare import compare_output
from judge.kinds.unordered import unmatched
from judge.values import Tolerance, first_difference, parse_type
from tests.grading.labs import open_lab, problems
from tests.support import verdicts

ONE = Tolerance(0, 1)


@pytest.mark.parametrize(
    ("kind", "order", "expected", "actual", "code"),
    [
        ("list[int]", "any", [1, 2, 2], [2, 1, 2], None),
        ("list[int]", "any", [1, 2, 2], [1, 1, 2], "item_count"),
        ("list[int]", "any", [1, 2], [2], "item_missing"),
        ("list[int]", "any", [], [2], "item_extra"),
        ("list[list[int]]", "any", [[1, 2], [3]], [[3], [1, 2]], None),
        ("list[list[int]]", "any", [[1, 2], [3]], [[3], [2, 1]], "item_missing"),
        ("list[list[int]]", "any_deep", [[1, 2], [3]], [[3], [2, 1]], None),
        ("list[tuple[int, int]]", "any_deep", [(1, 2)], [(2, 1)], "item_missing"),
        ("dict[str, list[str]]", "any", {"a": ["x", "y"]}, {"a": ["y", "x"]}, None),
        ("dict[str, list[str]]", "any", {"a": []}, {"b": []}, "key_missing"),
        ("tuple[int, list[int]]", "any", (1, [1, 2]), (2, [2, 1]), "differs_at"),
        ("list[float]", "any", [0.3, math.nan, math.inf], [math.inf, 0.1 + 0.2, math.nan], None),
        ("list[float]", "any", [0.3, 1.0], [1.0, 0.31], "item_missing"),
        (
            "list[list[float]]",
            "any",
            [[0.3, 1.0], [0.3, 2.0]],
            [[0.3, 2.0], [0.1 + 0.2, 1.0]],
            None,
        ),
        ("list[list[float]]", "any_deep", [[0.3, 1.0], []], [[], [1.0, 0.1 + 0.2]], None),
        ("array[array[int]]", "fixed", [[1, 2]], [[1], [2]], "differs_in_shape"),
    ],
)
def test_values(kind, order, expected, actual, code):
    note = compare_values(expected, actual, parse_type(kind), Comparison(order=order))
    assert (note and note.code) == code


POINTS = st.lists(st.lists(st.integers(0, 3).map(float), min_size=2, max_size=2), max_size=5)


@given(POINTS, POINTS)
def test_near_items_are_paired_whenever_some_order_pairs_them(expected, others):
    for actual in (others, (others + expected)[: len(expected)]):
        possible = any(not first_difference(expected, [*o], ONE) for o in permutations(actual))
        assert (unmatched(expected, actual, ONE, False) == (None, None)) == possible


def test_a_long_list_of_noisy_points_is_paired():
    points = [[1.0, float(y)] for y in range(20_000)]
    noisy = [[1.0 + (-1) ** int(y) * 1e-12, y] for _x, y in reversed(points)]
    assert unmatched(points, noisy, Tolerance(1e-9, 1e-9), False) == (None, None)
    assert unmatched(points, noisy[:-1], Tolerance(1e-9, 1e-9), False) == (0, None)
    zeros = [0.0] * 50_000
    assert unmatched(zeros, [*zeros[1:], 5.0], ONE, False) == (49_999, None)


@pytest.mark.parametrize(
    ("actual", "options", "code"),
    [
        ("b  2\n\na 1", {}, None),
        ("b 2\n\na 1", {"space": "lines"}, "line_extra"),
        ("b  2\na 1\n", {"space": "exact"}, "line_extra"),
        ("b 2\n", {}, "line_missing"),
        ("b 2\na 1\nb 2\n", {}, "line_repeated"),
        ("2 b\n1 a\n", {}, "line_extra"),
        ("2 b\n1 a\n", {"order": "any_deep"}, None),
        ("B 2.5\nA 1e0\n", {"ignore_case": True, "tolerance": ONE}, None),
        ("b 3.5\na 1\n", {"tolerance": ONE}, "line_missing"),
    ],
)
def test_lines(actual, options, code):
    note = compare_output("a 1\nb 2\n", actual, Comparison(**{"order": "any"} | options))
    assert (note and note.code) == code


DIVISORS = """\
    functions:
      divisors: {params: {n: int}, returns: "list[int]", compare: {order: any}}
      third: {params: {x: float}, returns: float, compare: {tolerance: {absolute: 0.01}}}
    cases:
      - {function: divisors, args: [6], expected: [6, 3, 2, 1], visible: true}
      - {function: third, args: [1], visible: true}
      - {function: third, args: [1000], visible: true}
    """
SOLUTION = """\
    def divisors(n):
        return {d for d in range(1, n + 1) if n % d == 0}
    def third(x):
        return x / 3
    """


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with open_lab(tmp_path_factory.mktemp("divisors"), DIVISORS, SOLUTION) as opened:
        yield opened


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("python", "def divisors(n): return [6, 1, 3, 2]\ndef third(x): return round(x / 3, 2)"),
        (
            "java",
            "import java.util.*; class A { Set<Integer> divisors(int n) {"
            " return Set.of(6, 1, 3, 2); } float third(float x) { return x / 3; } }",
        ),
        (
            "cpp",
            "#include <set>\nstd::set<int> divisors(int n) { return {6, 1, 3, 2}; }\n"
            "float third(float x) { return x / 3; }",
        ),
    ],
)
def test_each_function_has_its_own_comparison(lab, language, text):
    assert verdicts(lab.grade(text, language)) == ["accepted"] * 3


def test_the_student_is_told_the_item_and_the_tolerance(lab):
    result = lab.grade("def divisors(n): return [3, 2, 1]\ndef third(x): return x * 0.333")
    assert problems(result) == ["item_missing", None, "differs"]
    assert "The list lacks the item 6. The order does not matter." in lab.told(result)
    assert "A number may be off by 0.01 at most." in lab.told(result)
