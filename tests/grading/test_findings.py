"""Each wrong function gets its own smallest input, beside its own hint."""

import pytest

from judge import results
from judge.reports.pages import result_html
from tests.grading.labs import open_lab
from tests.support import Judge

BANK = """\
    functions:
      twice: {params: {n: int}, returns: int}
      negated: {params: {number: int}, returns: int}
    cases:
      - {name: a, function: twice, random: {n: 1..999}, count: 4}
      - {name: b, function: negated, random: {number: 1..999}, count: 4}
    """
CODE = "def twice(n):\n    return 2 * n%s\n\ndef negated(number):\n    return -number%s\n"
MISTAKES = {
    "mistakes/sign.py": CODE % ("", " * -1"),
    "mistakes/more.py": CODE % (" + 1", ""),
    "mistakes/hints.yaml": "sign: {hint: Mind the `-` sign.}\nmore: {hint: One too many.}\n",
}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with open_lab(tmp_path_factory.mktemp("two"), BANK, CODE % ("", ""), MISTAKES) as made:
        yield made


def found(result):
    return [
        (each.function, each.counterexample.args, each.diagnosis and each.diagnosis.mistake)
        for each in result.findings
    ]


def test_a_hint_stands_with_the_input_of_its_own_function(lab):
    result = lab.grade(CODE % (" + 7", " * -1"))
    assert found(result) == [("negated", [1], "sign"), ("twice", [1], None)]
    assert (result.counterexample.function, result.diagnosis.mistake) == ("negated", "sign")
    assert results.decode(results.encode(result)) == result
    for shown in (lab.told(result), str(result_html(result))):
        assert shown.index("Mind the") < shown.index("twice(n)")
        assert shown.index("negated(number)") < shown.index("twice(n)")


def test_two_wrong_functions_get_two_hints(lab):
    result = lab.grade(CODE % (" + 1", " * -1"))
    assert found(result) == [("twice", [1], "more"), ("negated", [1], "sign")]
    told = lab.told(result)
    assert "Hint (twice): One too many." in told
    assert "Hint (negated): Mind the \u2018-\u2019 sign." in told


def test_one_wrong_function_needs_no_list(lab):
    result = lab.grade(CODE % (" + 1", ""))
    assert (result.findings, result.counterexample.args) == ([], [1])
    assert "Hint: One too many." in lab.told(result)


@pytest.mark.parametrize(("values", "smallest"), [("1..9", 1), ("-9..9", 0), ("20..99", 20)])
def test_a_function_that_is_always_wrong_fails_on_the_simplest_input(tmp_path, values, smallest):
    bank = (
        f"functions: {{f: {{params: {{n: int}}, returns: int}}}}\ncases: [random: {{n: {values}}}]"
    )
    with open_lab(tmp_path, bank, "def f(n):\n    return n\n") as made:
        made.grade("def f(n):\n    return 100\n")
    for seed in range(4):
        with Judge(tmp_path / "course", seed=seed) as judge:
            assert judge.grade(tmp_path / "student0").counterexample.args == [smallest]
