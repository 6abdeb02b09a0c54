"""Exceptions as answers, in each language."""

import msgspec
import pytest

from judge.errors import UsageError
from tests.grading.labs import open_lab, problems, write_lab
from tests.support import codes, labjudge, verdicts

BANK = """\
    functions:
      half:
        params: {n: int}
        returns: int
        raises: {OddNumber: {java: OddException}}
    cases:
      - {name: even, args: [4], visible: true}
      - {name: negative, args: [-2], raises: ValueError, visible: true}
      - {name: odd, args: [3], visible: true}
    """
PYTHON = """\
    class OddNumber(ValueError): pass
    def half(n):
        if n < 0:
            raise ValueError("negative")
        if n % 2:
            raise OddNumber
        return n // 2
    """
JAVA = """\
    class OddException extends Exception {}
    class Lab {
        static int half(int n) throws OddException {
            if (n < 0) throw new NumberFormatException("negative");
            if (n % 2 == 1) throw new OddException();
            return n / 2;
        }
    }
    """
CPP = """\
    #include <stdexcept>
    namespace mine {
    struct OddNumber {};
    struct Negative : std::invalid_argument { Negative() : invalid_argument("negative") {} };
    }
    int half(int n) {
        if (n < 0) throw mine::Negative();
        if (n % 2) throw mine::OddNumber();
        return n / 2;
    }
    """


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with open_lab(tmp_path_factory.mktemp("half"), BANK, PYTHON) as opened:
        yield opened


@pytest.mark.parametrize(
    ("language", "text", "names"),
    [
        ("python", PYTHON, ["ValueError", "OddNumber"]),
        ("java", JAVA, ["IllegalArgumentException", "OddException"]),
        ("cpp", CPP, ["std::invalid_argument", "OddNumber"]),
    ],
    ids=["python", "java", "cpp"],
)
def test_the_exception_or_a_subclass_is_right(lab, language, text, names):
    result = lab.grade(text, language)
    assert (verdicts(result), codes(result)) == (["accepted"] * 3, [])
    assert [case.raises for case in result.cases] == [None, *names]
    assert b'"expected":null,"actual":null' in msgspec.json.encode(result.cases[1])


@pytest.mark.parametrize(
    ("language", "text", "wanted"),
    [
        ("python", "def half(n): return n // 2", "ValueError"),
        ("java", "class A { int half(int n) { return n / 2; } }", "IllegalArgumentException"),
        ("cpp", "int half(int n) { return n / 2; }", "std::invalid_argument"),
    ],
)
def test_returning_is_wrong_and_the_name_is_that_of_the_language(lab, language, text, wanted):
    result = lab.grade(text, language)
    assert problems(result) == [None, "exception_missing", "exception_missing"]
    assert f"half must raise {wanted} for this input" in lab.told(result)
    assert f"Expected: the exception {wanted}\n  Your answer: -1" in lab.told(result)


def test_always_raising_wins_only_that_case(lab):
    result = lab.grade("def half(n):\n    raise ValueError('no')")
    assert problems(result) == ["exception_unexpected", None, "exception_wrong"]
    assert "calls for OddNumber, but your code raised ValueError.\n  lab.py, line 2" in lab.told(
        result
    )


@pytest.mark.parametrize(
    ("name", "text", "code"),
    [
        ("TypeError", "def f(): pass", "error_signature"),
        ("RuntimeError", "def f(n): return f(n)", "error_recursion"),
        ("RuntimeError", "def f(n): raise NotImplementedError", "exception_wrong"),
        ("Exception", "def f(n): exit()", "error_exit"),
        ("ValueError", "def f(n): return ValueError()", "exception_missing"),
        ("ValueError", "def f(n): print('ValueError')", "exception_missing"),
    ],
)
def test_what_only_looks_like_the_exception(tmp_path, name, text, code):
    bank = f"""\
        functions: {{f: {{params: {{n: int}}, returns: int}}}}
        cases: [{{args: [1], raises: {name}}}]
        """
    with open_lab(tmp_path, bank) as lab:
        assert problems(lab.grade(text)) == [code]


def test_a_reference_that_raises_unannounced_is_told_how_to_announce_it(tmp_path):
    bank = BANK.replace("raises: ValueError, ", "")
    with open_lab(tmp_path, bank, PYTHON) as lab:
        result = lab.grade(PYTHON)
    assert (result.status, codes(result)) == ("judge_error", ["reference_failed"])
    assert result.notes[0].params["cause"] == "exception_undeclared"


def test_a_written_exception_must_agree_with_the_reference(tmp_path):
    with (
        open_lab(tmp_path, BANK.replace("[-2]", "[2]"), PYTHON) as lab,
        pytest.raises(UsageError, match=r"yaml:9: .*raise ValueError, but solution.py gives 1"),
    ):
        lab.grade(PYTHON)


def test_verify_offers_a_case_that_raises(tmp_path):
    bank = """\
        functions: {f: {params: {n: int}, returns: int, raises: ValueError}}
        cases: [{args: [1]}, {args: [2]}, {args: [-1], points: 0}]
        """
    write_lab(tmp_path, bank, "def f(n):\n    if n < 0:\n        raise ValueError\n    return n\n")
    done = labjudge("verify", "--seeds", 1, "--jobs", 1, cwd=tmp_path)
    assert done.returncode == 1
    assert 'args: [-1]\n    raises: "ValueError"' in done.stdout
