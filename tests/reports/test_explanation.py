"""Expected and actual never look alike."""

import json

import pytest

from judge.reports import terminal
from tests.support import Judge, write

COUNTING = "".join(f"{n}\n" for n in range(60))
ANY_DIFFERENCE = """\
from judge.lab import Fault

def same(case):
    return None if case.actual == case.expected else Fault("Not the same.")
"""


def explained(folder, bank, code):
    files = {"testcases/lab.yaml": json.dumps({"format": 1} | bank, ensure_ascii=False)}
    write(folder, files | {"lab.py": code, "reference/lab/checker.py": ANY_DIFFERENCE})
    with Judge(folder) as judge:
        result = judge.grade(folder / "lab.py")
    (case,) = result.cases
    assert case.verdict == "wrong_answer"
    return "\n".join(terminal.case_lines(result, case))


def sides(text):
    """The two answers as the eye takes them."""
    expected, actual = text.partition("Expected:")[2].split("Difference:")[0].split("Your answer:")
    return expected.split(), actual.split()


@pytest.mark.parametrize(
    ("returns", "expected", "answer", "telling"),
    [
        ("bool", True, "'True'", "of type str"),
        ("bool", True, "1", "of type int"),
        ("int", 2, "2.0", "of type float"),
        ("str", "a", r"'\u0430'", r"\u0430"),
        ("str", "น้ำ", r"'น\u0e4d\u0e49\u0e32'", r"\u0e4d"),
        ("str", "a b", "'a  b'", "a··b"),
        ("str", "x" * 900 + "a", "'x' * 900 + 'b'", "xb'"),
        ("list[int]", [0] * 500, "[0] * 499 + [7]", "0, 7]"),
    ],
    ids=lambda value: ascii(value)[:12],
)
def test_returned_values(tmp_path, returns, expected, answer, telling):
    bank = {
        "functions": {"f": {"params": {"n": "int"}, "returns": returns}},
        "cases": [{"args": [1], "expected": expected, "visible": True}],
    }
    text = explained(tmp_path, bank, f"def f(n):\n    return {answer}\n")
    assert telling in text
    wanted, found = sides(text)
    assert wanted != found


@pytest.mark.parametrize(
    ("program", "expected", "printed", "telling"),
    [
        ({}, "a\n", "a \n", "a·⏎"),
        ({}, "a\n", "a", "a⏎"),
        ({}, "a b\n", "a\tb\n", "a→b"),
        ({}, "a\n", "a\u200b\n", r"a\u200b"),
        ({}, "a\n", "\u0430\n", "U+0430"),
        ({}, COUNTING + "end\n", COUNTING + "END\n", "END"),
        ({"checker": "same"}, "a\n", "a \n", "a·⏎"),
        ({"checker": "same"}, COUNTING + "end\n", COUNTING + "END\n", "END"),
    ],
    ids=lambda value: ascii(value)[:12],
)
def test_printed_output(tmp_path, program, expected, printed, telling):
    bank = {"program": program, "compare": {"space": "exact"}}
    bank["cases"] = [{"stdin": "1", "stdout": expected, "visible": True}]
    text = explained(tmp_path, bank, f"print({printed!r}, end='')\n")
    assert telling in text
    wanted, found = sides(text)
    assert wanted != found
