"""Inputs that a bank describes itself."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from judge.bank.hooks import Hooks
from judge.bank.recipe.draw import small_inputs
from judge.course.bank import read_bank
from judge.course.draw import case_inputs
from judge.errors import UsageError
from judge.values import conform
from tests.grading.labs import open_lab, write_lab
from tests.test_values import TYPES


def hooks_of(folder, params, random, files=None):
    """`params` is None for a whole program."""
    task = f"functions: {{f: {{params: {{{params}}}, returns: int}}}}" if params else "program: {}"
    write_lab(folder, f"{task}\ncases:\n- inputs_each: 60\n  random: {random}\n", files=files)
    return Hooks(read_bank(folder / "testcases/lab.yaml", folder / "reference/lab"))


def drawn(folder, params, random, files=None, seed=1):
    (case,) = case_inputs(hooks_of(folder, params, random, files), seed)
    return [given.args for given in case.inputs]


@pytest.mark.parametrize(
    ("kind", "description", "measure", "values"),
    [
        ("int", "-1 .. 2", int, {-1, 0, 1, 2}),
        ("int", "1e3", int, {1000}),
        ("int", "{one_of: [007, 9]}", int, {7, 9}),
        ("bool", "{}", bool, {False, True}),
        ("float", "{range: 0.05..0.3, decimals: 1}", float, {0.1, 0.2, 0.3}),
        ("float", "0..0.001", lambda x: 0 <= x <= 0.001 and x == round(x, 6), {True}),
        ("str", "{length: 1, letters: ก..ฃ9}", str, {"ก", "ข", "ฃ", "9"}),
        ("str", "{length: 0..2, letters: [no], separator: ' '}", str, {"", "no", "no no"}),
        ("list[int]", "{length: 0..3}", len, {0, 1, 2, 3}),
        ("list[int]", "{length: 3, of: 1..3, unique: yes, sorted: yes}", tuple, {(1, 2, 3)}),
        ("list[str]", "{length: 2, of: {one_of: [a, b]}, unique: yes}", "".join, {"ab", "ba"}),
        ("list[str]", "{same_length: true}", lambda rows: len({*map(len, rows)}), {1}),
        ("array[array[array[int]]]", "{}", lambda a: len({len(r) for p in a for r in p}), {1}),
        ("list[list[int]]", "{of: {length: len(x)}}", lambda m: len(m[-1]) - len(m), {0}),
        ("tuple[int, str]", "[1..2, {one_of: [a]}]", tuple, {(1, "a"), (2, "a")}),
        ("dict[int, int]", "{length: 2, keys: 1..2, of: 0}", lambda d: d == {1: 0, 2: 0}, {True}),
    ],
)
def test_a_description_gives_just_these(tmp_path, kind, description, measure, values):
    inputs = drawn(tmp_path, f'x: "{kind}"', f"{{x: {description}}}")
    assert {measure(x) for (x,) in inputs} == values


@given(TYPES)
def test_any_type_has_a_default(tmp_path_factory, kind):
    if str(kind).count("[") < 3:
        for (x,) in drawn(tmp_path_factory.getbasetemp() / "any", f'x: "{kind}"', "true"):
            assert repr(conform(x, kind)) == repr(x)


def test_a_size_may_follow_an_earlier_one_whatever_the_order_of_the_parameters(tmp_path):
    random = "{n: 0..4, xs: {length: n}, i: 0..len(xs)-1, j: i..n-1}"
    inputs = drawn(tmp_path, 'j: int, i: int, xs: "list[int]", n: int', random)
    assert all(0 <= i <= j < len(xs) == n for j, i, xs, n in inputs)


def test_a_seed_repeats_and_has_both_ends(tmp_path):
    first, again, other = (drawn(tmp_path, "n: int", "{n: 1..9999999}", seed=s) for s in (1, 1, 2))
    assert first == again != other
    assert [1] in other and [9999999] in other


def test_valid_sifts_them(tmp_path):
    files = {"generators.py": "def valid(case):\n    return case.args[0] % 2\n"}
    assert {n for (n,) in drawn(tmp_path, "n: int", "{n: 0..4}", files)} == {1, 3}


@pytest.mark.parametrize(
    ("random", "pattern"),
    [
        ("{n: 2, xs: {length: n, of: 0..9}}", r"2\n\d \d\n"),
        ("{x: {range: 0..9, decimals: 2}, w: {one_of: [007]}}", r"\d\.\d\d\n007\n"),
        ("{rows: {length: 2, of: [1..9, {letters: a}, 0]}}", r"(\d a+ 0\n){2}"),
        ('{x: {length: 3, of: 7}}\n  layout: "{len(x)} {{x:,}} {1, 2}"', r"3 \{7,7,7\} \{1, 2\}\n"),
        ("{edges: {length: 2, of: [1..9, 0.5..0.9]}}", r"(\d 0\.\d+\n){2}"),
        (
            '{h: 2, w: 3, g: {length: h, of: {length: w, letters: "#."}}}\n'
            '  layout: "{h} {w} {}\\n{g}"',
            r"2 3 \{\}\n([#.]{3}\n){2}",
        ),
    ],
)
def test_a_whole_programs_input(tmp_path, random, pattern):
    assert all(re.fullmatch(pattern, text) for (text,) in drawn(tmp_path, None, random))


@pytest.mark.parametrize(
    ("params", "random", "cure"),
    [
        ("n: int", "{m: 1..2}", "Use one of: n"),
        ("n: int", "{n: 9..1}", "from its lower end"),
        ("n: int", "{n: 1-9}", "such as 1..9"),
        ("n: int", "{n: 0.5..2}", "such as 1..9"),
        ("n: int", "{n: [1, 9]}", "as 1..9 or {one_of"),
        ("n: int", "{n: {one_of: []}}", "at least one value"),
        ("n: int", "{n: {one_of: [1], range: 2}}", "no other key"),
        ("n: int", "{n: 1..n}", "described before this one"),
        ("n: int", "no", "`key: value`"),
        ("x: float", "{x: {range: 0.11..0.12, decimals: 1}}", "from its lower end"),
        ("x: float", "{x: 0..inf}", "from its lower end"),
        ("s: str", "{s: a..z}", "letters: a..z"),
        ("s: str", "{s: {letters: z..a}}", "such as a..z"),
        ("s: str", "{s: {lenght: 2}}", "Did you mean `length`?"),
        ("s: str", "{s: {length: -1..2}}", "cannot be negative"),
        ("s: str", "{s: {length: 1e9}}", "fewer or shorter"),
        ("s: str, i: int", "{s: {}, i: 0..s}", "len(s)"),
        ('x: "list[int]"', "{x: {length: 5, of: 1..3, unique: true}}", "Widen the ranges"),
        ('x: "list[int]"', "{x: {same_length: true}}", "Only lists and texts"),
        ('x: "array[int]"', "{x: {of: 0..1e20}}", "64 bits"),
        (None, "true", "`key: value`"),
        (None, "{}", "Name each part"),
    ],
)
def test_a_faulty_description_is_refused(tmp_path, params, random, cure):
    with pytest.raises(UsageError, match=r"lab\.yaml:5: ") as raised:
        drawn(tmp_path, params, random)
    assert cure in str(raised.value)


WORDS = "{ } [ ] , : length: of: keys: one_of: unique: same_length: sorted: range: letters: true"
WORDS += " decimals: 0 2 1..3 0.5..1 len(x) x -1 {} []"


@given(TYPES, st.lists(st.sampled_from(WORDS.split()), max_size=7))
def test_no_description_ends_in_a_traceback(tmp_path_factory, kind, words):
    folder = tmp_path_factory.getbasetemp() / "descriptions"
    for params in (f'x: "{kind}"', None) if str(kind).count("[") < 3 else ():
        try:
            drawn(folder, params, f"{{x: {{{' '.join(words)}}}}}")
        except UsageError as error:
            assert "lab.yaml:" in str(error)


def test_small_inputs_keep_to_the_description(tmp_path):
    hooks = hooks_of(tmp_path, 'x: "list[int]"', "{x: {length: 2..90, of: 50..99}}")
    inputs = [given.args[0] for given in small_inputs(hooks, "f")]
    assert inputs[0] == [50, 50] and len(inputs) > 50
    assert all(len(x) >= 2 and min(x) >= 50 for x in inputs)


def test_a_student_gets_a_small_counterexample_without_a_hook(tmp_path):
    bank = """\
        functions: {largest: {params: {xs: "list[int]"}, returns: int}}
        cases: [{random: {xs: {length: 1..30, of: -999..5}}, inputs_each: 20}]
        """
    with open_lab(tmp_path, bank, "def largest(xs): return max(xs)") as lab:
        assert lab.grade("def largest(xs): return max(0, *xs)").counterexample.args == [[-1]]


@pytest.mark.parametrize("key", ['layout: "%s"', 'given: {in.txt: "%s"}'])
@pytest.mark.parametrize(
    ("field", "cure"),
    [
        ("{len(x)}", "Did you mean `len(xs)`?"),
        ("{len(n)}", "len(xs)"),
        ("{n+1}", "Write {n}, or use a `generator`"),
        ("{ n }", "Write {n},"),
        ("{xs[0]}", "Write {xs}, {len(xs)}, {xs:lines}, {xs:,}, or"),
        ("{sum(xs)}", "`{sum(xs)}` cannot be filled in"),
        ("{xs:line}", "{xs:lines}"),
    ],
)
def test_what_is_meant_as_a_field_is_never_left_as_text(tmp_path, key, field, cure):
    with pytest.raises(UsageError, match=r"lab\.yaml:6: ") as raised:
        drawn(tmp_path, None, "{n: 1..9, xs: {of: 1..9}}\n  " + key % field)
    assert cure in str(raised.value)
