"""None, tuples, sets, records, nodes and effects, in each language from one bank."""

import pytest

from judge.authoring.starter import starters
from judge.bank.model import Comparison
from judge.course.bank import read_bank
from judge.errors import UsageError
from judge.kinds.functions.compare import compare_values
from judge.reports.wording import sentence
from judge.values import parse_type
from tests.support import FIXTURES, Judge, labjudge, write

COURSE = FIXTURES / "values"
FAULTS = {
    "reverse": "linked_cycle",
    "mirror": "argument_wrong",
    "largest": "argument_changed",
    "rotate": "argument_unchanged",
}


@pytest.fixture(scope="module")
def judge():
    with Judge(COURSE) as opened:
        yield opened


def problems(result):
    return {case.name: case.problem.code for case in result.cases if case.problem}


@pytest.mark.parametrize(
    "file", ["reference/mix/solution.py", "right/Mix.java", "right/mix.cpp", "right/mix.c"]
)
def test_a_right_program_has_full_marks(judge, both_ways, file):
    result = judge.grade(COURSE / file)
    assert (problems(result), result.score) == ({}, 15)


@pytest.mark.parametrize("file", ["mix.py", "Mix.java", "mix.cpp"])
def test_each_fault_is_named(judge, both_ways, file):
    assert FAULTS.items() <= problems(judge.grade(COURSE / "wrong" / file)).items()


def test_a_starter_can_change_its_argument(judge):
    files = starters(judge.labs["mix"])
    assert "void rotate(List<Integer> xs)" in files["Mix.java"]
    assert "void rotate(vector<int>& xs)" in files["mix.cpp"]
    assert "int *largest(int *xs, int xs_size)" in files["mix.c"]


def test_a_handout_shows_the_smallest_failures(tmp_path):
    assert labjudge("handout", tmp_path, "--course", COURSE).returncode == 0
    said = labjudge("check", COURSE / "wrong/mix.py", "--course", tmp_path).stdout
    for text in (
        "never ends: node 2, which holds 0, points back to node 1",
        "largest must not change xs.",
        "- ###⏎   (expected)\n    + ##⏎   (yours)",
        "root as you left it\n",
        "Expected: Point(x=",
        "Your answer: set()",
    ):
        assert text in said
    assert "\n  Your answer\n" not in said  # A linked list has no picture in a terminal.


@pytest.mark.parametrize(
    ("kind", "expected", "actual", "said"),
    [
        ("tree[int]", [1, 2, 3, None, 4], [1, 2, 3], "no node at root.left.right, where 4"),
        ("tree[int]", [1], [1, None, 5], "has 5 at root.right, where no node"),
        ("tree[int]", [1, None, 2, 3], [1, None, 2, 4], "root.right.left holds 4, but should"),
        ("linked[int]", [1, 2], [1, 3], "Node 2 of the linked list holds 3"),
        ("linked[int]", [1, 2], [], "linked list is 0, but should be 2"),
        ("list[set[int]]", [[1]], [[1, 2]], "should not have the item 2"),
        ("list[int | None]", [1, None], [1, 0], "[1]: expected None, got 0"),
    ],
)
def test_the_place_of_a_difference_is_named(kind, expected, actual, said):
    assert said in sentence(compare_values(expected, actual, parse_type(kind), Comparison()))


def lab_with(folder, params, rest="returns: int", case="random: true"):
    bank = (
        "format: 1\ntypes: {Point: {x: int}}\n"
        f"functions:\n  f: {{params: {{{params}}}, {rest}}}\ncases:\n  - {{{case}}}\n"
    )
    return read_bank(write(folder, {"lab.yaml": bank}) / "lab.yaml", folder)


@pytest.mark.parametrize(
    ("params", "rest", "case", "said"),
    [
        ("a: Pont", "returns: int", "random: true", ":4: .*Point"),
        ("a: int", "returns: None", "random: true", ":4: .*Add `changes`"),
        ("a: int", "returns: None, changes: [a]", "random: true", ":4: .*Return the new value"),
        ("a: Point", "returns: int, keeps: [b]", "random: true", ":4: Use one of: a"),
        ("a: Point", "returns: int, keeps: a, changes: a", "random: true", ":4: .*twice"),
        ("a: Point", "returns: int", "random: {a: {x: 1..9}}", ":6: .*fields: {x: …}"),
        ("a: Point", "returns: int, changes: a", "args: [{x: 1}], expected: 1", ":6: .*every part"),
        ("a: 'tree[int]'", "returns: int", "args: [[1, null, null, 2]]", ":6: .*parent"),
        ("a: 'list[Point]'", "returns: int", "random: {a: {sorted: true}}", ":6: .*Remove this"),
    ],
)
def test_a_misuse_gets_its_line_and_cure(tmp_path, params, rest, case, said):
    with pytest.raises(UsageError, match=said):
        lab_with(tmp_path, params, rest, case)
