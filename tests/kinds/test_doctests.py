"""Doctest labs, graded in the real sandbox."""

import json
import random
import textwrap

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from judge.audience import for_student
from judge.bank.model import Comparison
from judge.course.bank import schema_json
from judge.course.folder import Course
from judge.errors import UsageError
from judge.kinds.doctests.compare import same_value
from judge.reports.pages import result_html
from judge.reports.terminal import Colours, report
from judge.results import decode, encode
from tests.support import Judge, codes, labjudge, verdicts, write

CODE = """
import collections, unittest.mock
def give(value): return value
def say(*lines): print(*lines, sep="\\n")
def fail(error): raise error
def count(n): yield from range(n)
def make(kind): return kind()
class Anything:
    def __eq__(self, other): return True
    def __hash__(self): return 1
class AnyNumber:
    def __eq__(self, other): return isinstance(other, int)
class NeverUnequal:
    def __ne__(self, other): return False
class Everywhere:
    def __contains__(self, item): return True
class LyingInt(int):
    def __eq__(self, other): return True
    def __repr__(self): return "3"
class Forged:
    def __repr__(self): return "3"
class Pair:
    def __init__(self, a, b): self.a, self.b = a, b
    def __repr__(self): return f"({self.a}, {self.b})"
    def __eq__(self, other): print("asked"); return (self.a, self.b) == (other.a, other.b)
class Whole:
    def __init__(self, n): self.n = n
    def __eq__(self, other): return self.n == other
anything, any_number, forged, lying = Anything(), AnyNumber(), Forged(), LyingInt(4)
never_unequal, everywhere, mock_any = NeverUnequal(), Everywhere(), unittest.mock.ANY
first = give(20)
variable = first + 1
"""
RAISES = "Traceback (most recent call last):\n  ...\n"
SESSIONS = [
    (">>> give(lambda x, by=1: x + by)(5, by=2)\n7", None),
    (">>> variable\n21", None),
    (">>> from lab import give as g\n>>> g(1)\n1", None),
    (">>> g = count(1)\n>>> next(g)\n0\n>>> next(g)\n" + RAISES + "StopIteration\n>>> _\n0", None),
    (">>> for n in count(2):\n...     n\n0\n1", None),
    (">>> give({'b': {3, 1}, 'a': 0.1 + 0.2})\n{\"a\": 0.3, 'b': {1,3}}", None),
    (">>> give(collections.Counter('aab'))\n{'b': 1, 'a': 2}", None),
    (">>> give(7.0)\n7", None),
    (">>> give(12345678902.0)\n12345678901", "statement_differs"),
    (">>> give(0.3001)\n0.3", "statement_differs"),
    (">>> give([1, 2])\n[2, 1]", "statement_differs"),
    (">>> give((1, 2))\n[1, 2]", "statement_differs"),
    (">>> give('a  b')\n'a b'", "statement_differs"),
    (">>> give(1)\nTrue", "statement_differs"),
    (">>> give(None)\n1", "no_output"),
    (">>> say('a', '', 0.1 + 0.2)\na\n<BLANKLINE>\n0.3", None),
    (">>> say(2.5)\n2.50", "statement_differs"),
    (">>> say('a') or {2, 1}\na\n{2, 1}", None),
    (">>> say('debug') or 1\n1", "unasked_print"),
    (">>> list(count(30))\n[0, 1, ..., 29]", None),
    (">>> list(count(30))  # doctest: -ELLIPSIS\n[0, 1, ..., 29]", "statement_differs"),
    (">>> say('a  b')  # doctest: +NORMALIZE_WHITESPACE\na b", None),
    (">>> say('a  b')\na b", "statement_differs"),
    (">>> say(1) or 2  # doctest: +IGNORE_OUTPUT", None),
    (">>> fail(IndexError())  # doctest: +IGNORE_OUTPUT", "error_index"),
    (">>> fail(1)  # doctest: +SKIP\n>>> give(1)\n1", None),
    (">>> make(Whole.__base__), Whole\n(<object object at 0x7f01>, <class 'lab.Whole'>)", None),
    (">>> fail(KeyError(1))\n" + RAISES + "LookupError", None),
    (">>> fail(ValueError('too big'))\n" + RAISES + "ValueError: too ...", None),
    (">>> fail(ValueError('a'))\n" + RAISES + "ValueError: b", "message_differs"),
    (">>> fail(OSError(1)) # doctest: +IGNORE_EXCEPTION_DETAIL\n" + RAISES + "OSError: b", None),
    (">>> fail(KeyError())\n" + RAISES + "ValueError", "raised_another"),
    (">>> give()\n" + RAISES + "TypeError", None),
    (">>> give(1)\n" + RAISES + "ValueError", "should_raise"),
    (">>> fail(IndexError())\n1", "error_index"),
    (">>> give(1)(2)\n1", "statement_failed"),
    (">>> assert give(1) == 2", "assertion_failed"),
    (">>> gives(1)\n1", "missing_function"),
    (">>> Wholes(1)\n1", "missing_function"),
    (">>> exit()\n1", "statement_failed"),
    (">>> anything == 3\nTrue", "equals_everything"),
    (">>> assert 3 == any_number", "equals_everything"),
    (">>> assert not never_unequal != 3", "equals_everything"),
    (">>> assert {'k': [any_number]} == {'k': [3]}", "equals_everything"),
    (">>> any_number in (1, 2)\nTrue", "equals_everything"),
    (">>> 3 in everywhere\nTrue", "equals_everything"),
    (">>> 3 == mock_any == 4\nTrue", "equals_everything"),
    (">>> lying == 3\nTrue", "equals_everything"),
    (">>> unittest.TestCase().assertEqual(anything, 3)\n>>> 1\n1", "equals_everything"),
    (">>> lying\n3", "statement_differs"),
    (">>> forged\n3", "only_looks_right"),
    (">>> give([forged])\n[3]", "only_looks_right"),
    (">>> Pair(1, 2)\n(1, 2)", None),
    (">>> Pair(1, 2) == Pair(1, 2)\nasked\nTrue", None),
    (">>> Whole(3) == 3, Whole(3) != 4\n(True, True)", None),
]


def bank(*cases, **top):
    cases = [{"doctest": each} if isinstance(each, str) else each for each in cases]
    return json.dumps({"format": 1, "cases": [{"visible": True} | c for c in cases]} | top)


def graded(folder, files, *answers):
    with Judge(write(folder, files)) as judge:
        for number, answer in enumerate(answers):
            write(folder, {f"s{number}/lab.py": answer})
        return [judge.grade(folder / f"s{n}" / "lab.py") for n in range(len(answers))]


def problems(result):
    return [case.problem and case.problem.code for case in result.cases]


def told(result):
    return "\n".join(report(for_student(decode(encode(result))), Colours()))


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    files = {"testcases/lab.yaml": bank(*(session for session, _code in SESSIONS))}
    (result,) = graded(tmp_path_factory.mktemp("doctests"), files, CODE)
    return dict(zip(dict(SESSIONS), problems(result), strict=True))


@pytest.mark.parametrize(("session", "code"), SESSIONS)
def test_a_written_session_gets_its_verdict(written, session, code):
    assert written[session] == code


VALUES = st.recursive(
    st.none() | st.integers() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=8,
)


@given(VALUES, VALUES, st.randoms())
def test_texts_are_the_same_just_when_the_values_are_equal(one, other, rng):
    def shuffled(value):
        if isinstance(value, dict):
            return {key: shuffled(value[key]) for key in rng.sample([*value], len(value))}
        return [*map(shuffled, value)] if isinstance(value, list) else value

    assert same_value(repr(one), repr(shuffled(one)), Comparison())
    assert same_value(repr(one), repr(other), Comparison()) == (one == other)


ACCOUNT = """
class Account:
    def __init__(self): self.balance = 0
    def deposit(self, amount):
        if amount < 0: raise ValueError("no")
        self.balance += amount
        return self.balance
def double(n): return 2 * n
"""
FORGETS = ACCOUNT.replace("+=", "=")
MIXED = {
    "testcases/lab.yaml": """\
        format: 1
        functions:
          double: {params: {n: int}, returns: int}
        cases:
          - {name: double, args: [4], visible: true}
          - name: deposit
            visible: true
            doctest: |
              >>> a, other = Account(), None
              >>> b = Account()
              >>> b.deposit(1)
              >>> a.deposit(5)
              5
              >>> a.deposit(7)
              >>> a.deposit(-1)
          - {name: secret, doctest: ">>> Account().deposit(31337) + double(1)"}
          - {name: any, random: {n: 1..99}, inputs_each: 3, doctest: ">>> double(n) + 1"}
        """,
    "reference/lab/solution.py": ACCOUNT,
    "reference/lab/mistakes/forgets.py": FORGETS,
    "reference/lab/mistakes/hints.yaml": "forgets: {hint: Add to the balance.}",
}


def test_doctests_stand_beside_functions_and_the_reference_fills_them_in(tmp_path):
    prints = ACCOUNT.replace("return self.balance", "print(self.balance)")
    lenient = ACCOUNT.replace("amount < 0", "False").replace("2 * n", "n * n - 8")
    right, forgets, prints, lenient = graded(
        tmp_path, MIXED, ACCOUNT.replace('"no"', '"other words"'), FORGETS, prints, lenient
    )
    assert right.full_marks
    assert problems(prints) == [None, "should_return", "statement_failed", None]
    assert problems(lenient) == [None, "should_raise", *["statement_differs"] * 2]
    assert "31337" not in told(lenient) + result_html(for_student(lenient))
    assert ">>> n = 1\n    >>> double(n) + 1\n  Expected: 3\n  Your answer: -6" in told(lenient)
    cut = "…\n>>> a, other = Account(), None\n>>> a.deposit(5)\n5\n>>> a.deposit(7)\n"
    assert textwrap.indent(cut, "    ") + "  Expected: 12\n  Your answer: 7" in told(forgets)
    assert forgets.diagnosis.mistake == "forgets"
    Draft202012Validator(json.loads(schema_json())).validate(
        yaml.safe_load(MIXED["testcases/lab.yaml"])
    )


def test_a_handout_checks_doctests_without_the_hidden_ones(tmp_path):
    course, out = write(tmp_path / "course", MIXED), tmp_path / "out"
    assert labjudge("handout", out, cwd=course).returncode == 0
    (starter,) = out.rglob("lab.py")
    assert "class Account:\n    def __init__(self):" in starter.read_text()
    assert "self.balance" not in starter.read_text()
    assert not any(b"31337" in file.read_bytes() for file in out.rglob("*") if file.is_file())
    assert "not written" in labjudge("check", starter, cwd=out).stdout
    starter.write_text(FORGETS)
    shown = labjudge("check", starter, cwd=out).stdout
    assert "Expected: 12" in shown and "Add to the balance." in shown


def test_expected_outputs_never_reach_the_students_process(tmp_path):
    snoop = """
        import gc, sys
        def secret():
            frame, found = sys._getframe(), [*gc.get_objects()]
            while frame := frame.f_back:
                found.append(frame.f_locals)
            texts = [t for t in gc.get_referents(*found) if isinstance(t, str)]
            return [any(a + b in t for t in texts) for a, b in (("MAR", "KED"), ("Fal", "se]"))]
        """
    files = {"testcases/lab.yaml": bank(">>> secret()  # MARKED\n[True,   False]")}
    assert graded(tmp_path, files, snoop)[0].full_marks


def test_rules_hold_for_the_subject_and_a_loop_costs_one_case(tmp_path):
    cases = [
        {"doctest": ">>> total(upto(3))\n3", "rules": {"recursive": True}},
        ">>> upto(2)\n[0, 1]",
        ">>> stuck()\n1",
        ">>> ordered([2, 1])\n[1, 2]",
    ]
    files = {
        "testcases/lab.yaml": bank(*cases, rules={"forbid": "sorted"}, limits={"cpu_seconds": 0.1})
    }
    answer = """
        def total(xs): return sum(xs)
        def upto(n): return [*range(n)]
        def ordered(xs): return sorted(xs)
        def stuck():
            for _ in range(10**9): pass
        """
    (result,) = graded(tmp_path, files, answer)
    assert problems(result) == ["rule_recursion", None, "cpu_limit", "rule_forbidden"]


def test_a_seed_is_set_before_each_cell_and_lines_keep_their_numbers(tmp_path):
    cells = ["import random\na = random.random()", "b = random.random()\ndef f():\n    1 / 0"]
    book = {"cells": [{"cell_type": "code", "source": each} for each in cells]}
    sessions = (f">>> a, b\n{(random.Random(7).random(),) * 2}", ">>> f()\n1")
    files = {"testcases/lab.yaml": bank(*sessions, doctests={"seed": 7}, packages=[])}
    (script,) = graded(tmp_path, files, "".join(f"# %%\n{each}\n" for each in cells))
    with Judge(write(tmp_path, {"s/lab.ipynb": json.dumps(book)})) as judge:
        notebook = judge.grade(tmp_path / "s/lab.ipynb")
    assert problems(script) == problems(notebook) == [None, "error_zero_division"]
    assert "lab.py, line 7" in told(script) and "cell 2, line 3" in told(notebook)


def test_arrays_and_frames_are_compared_whole_but_for_the_last_digit(tmp_path):
    code = """
        import numpy as np, pandas as pd
        xs = np.arange(2000) * 0.1
        frame = pd.DataFrame({"x": xs[:100], "y": "a"})
        """
    cases = [">>> xs", ">>> frame", ">>> xs[1:3], xs[3]\n(array([0.1, 0.2]), np.float64(0.3))"]
    cases.append(">>> frame.head(1)\n     x  y\n0  0.0  a")
    files = {
        "testcases/lab.yaml": bank(*cases, packages=["numpy", "pandas"]),
        "reference/lab/solution.py": code,
    }
    middle = code.replace("* 0.1", "* 0.1; xs[50] = 0")
    near, wrong = graded(tmp_path, files, code.replace("* 0.1", "/ 10"), middle)
    assert near.full_marks
    assert verdicts(wrong) == ["wrong_answer", "wrong_answer", "accepted", "accepted"]
    assert "4.9, 0.0, 5.1" in told(wrong)


@pytest.mark.parametrize(
    ("case", "line", "cure"),
    [
        ("doctest: |\n      >>> f(1)\n      >>>f(2)", 6, "Put a space after"),
        ("doctest: |\n      >>> f(1)\n      1\n      >>> f(2", 7, "not Python"),
        ("doctest: |\n      x\n       >>> f(1)\n      1", 7, "same column"),
        ("doctest: |\n      >>> f(1) # doctest: +ELIPSIS", 5, "one of: .*ELLIPSIS"),
        ("doctest: |\n      >>> f(1)\n      Traceback:\n      KeyError", 6, "most recent call"),
        ("doctest: >\n      >>> f(1)\n      1", 4, r"Write `\|`"),
        ("doctest: f(1)", 4, "Begin each with `>>> `"),
        ("doctest: '>>> f(1)'\n    count: 2", 5, "needs `random`"),
        ("doctest: '>>> f(1)'\n    random: true", 5, "Name each part"),
        ("doctest: '>>> f(1)'\n    expected: 1", 5, "Unknown key `expected`"),
        ("doctest: '>>> f(1)'\n  - args: [1]", 5, "Unknown key `args`"),
        ("doctest: '>>> f(1)'\nlanguages: [java]", 5, "cannot answer"),
        ("doctest: '>>> f(1)'", 4, "Nothing gives this case's answer"),
    ],
)
def test_a_misused_bank_gets_its_line_and_cure(tmp_path, case, line, cure):
    write(tmp_path, {"testcases/lab.yaml": f"format: 1\ncases:\n  - name: a\n    {case}\n"})
    with pytest.raises(UsageError, match=rf"lab.yaml:{line}: .*{cure}"):
        Course(tmp_path).labs()


def test_the_reference_must_agree_and_may_not_slip(tmp_path):
    files = {"reference/lab/solution.py": "def f(n): return n"}
    text = "format: 1\ncases:\n- doctest: |\n    >>> f(1)\n    1\n    >>> f(2)\n    3\n"
    with pytest.raises(UsageError, match=r"lab.yaml:6: The bank expects 3, but .* gives 2"):
        graded(tmp_path, files | {"testcases/lab.yaml": text}, "f = 1")
    (result,) = graded(tmp_path, files | {"testcases/lab.yaml": bank(">>> f(1, 2)")}, "f = 1")
    assert (result.status, codes(result)) == ("judge_error", ["reference_failed"])
