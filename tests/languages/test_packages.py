"""Third-party packages and NumPy arrays."""

import pytest

from tests.grading.labs import open_lab, problems, write_lab
from tests.support import codes, labjudge, verdicts

BANK = """\
    functions:
      scale: {params: {m: "array[array[float]]", by: "array[int]"}, returns: "array[array[float]]"}
    packages: [numpy]
    limits: {cpu_seconds: 0.5, memory_mb: 128}
    cases:
      - {args: [[[1, 2, 3], [4, 5, 6]], [1, 0, -1]], visible: true}
      - {args: [[], []], expected: [], visible: true}
      - {generator: large}
    """
RIGHT = """\
    def scale(m, by):
        assert (m.ndim, m.dtype, by.dtype) == (2, "float64", "int64")
        m *= by
        return m
    """
GENERATORS = """\
    import numpy as np
    def large(rng, count):
        return [[np.arange(40_000).reshape(200, 200) / 7, np.arange(200)]]
    """
FILES = {"generators.py": GENERATORS}


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with open_lab(tmp_path_factory.mktemp("arrays"), BANK, RIGHT, FILES) as opened:
        yield opened


JAVA = """\
    class A {
        double[][] scale(double[][] m, int[] by) {
            for (double[] row : m) for (int i = 0; i < by.length; i++) row[i] *= by[i];
            return m;
        }
    }
    """


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("python", RIGHT),
        ("python", "import numpy as np\ndef scale(m, by): return m @ np.diag(by)"),
        ("python", "def scale(m, by): return [[x * k for x, k in zip(r, by)] for r in m]"),
        ("python", "def scale(m, by): return (m * by).astype('longdouble')"),
        ("java", JAVA),
    ],
    ids=["in place", "linear algebra", "lists", "long doubles", "java"],
)
def test_arrays_go_in_and_come_back(lab, language, text):
    assert verdicts(lab.grade(text, language)) == ["accepted"] * 3


def test_arrays_without_a_warm_parent(tmp_path):
    with open_lab(tmp_path, BANK, RIGHT, FILES, confined=False) as lab:
        assert lab.grade(RIGHT).score == 3


@pytest.mark.parametrize(
    ("answer", "code"),
    [
        ("(m * by).T", "differs_in_shape"),
        ("(m * by).ravel()", "wrong_part"),
        ("m * np.nan", "differs_at"),
        ("[[1.0], []]", "not_an_array"),
        ("np.zeros((1000, 1000))", "error_too_large"),
        ("np.ones(2**25).sum()", "memory_limit"),
    ],
)
def test_a_wrong_array(lab, answer, code):
    result = lab.grade(f"import numpy as np\ndef scale(m, by): return {answer}")
    assert problems(result)[0] == code


def test_arrays_are_shown_in_rows(lab):
    result = lab.grade("def scale(m, by): return (m * by).T")
    assert "m = array([[1.0, 2.0, 3.0],\n" in lab.told(result)
    assert "array([[1.0, 0.0, -3.0],\n" in lab.told(result)


def test_numpys_random_numbers_are_the_same_for_the_same_code(lab):
    text = "import numpy as np\ndef scale(m, by): return np.random.random(m.shape)"
    first, again = (lab.grade(text).cases[0].actual for _run in range(2))
    assert first == again and len(first) == 2


@pytest.mark.parametrize(
    "text",
    [
        "import yaml\ndef scale(m, by):\n    return m * by if yaml else 0",
        "from yaml.nodes import Node as N\ndef scale(m, by):\n    return m * by if N else 0",
        "def scale(m, by):\n    pass\n    import yaml",
        "def scale(m, by):\n    pass\n    __import__('yaml')",
    ],
)
def test_a_package_that_is_installed_but_not_allowed(lab, text):
    result = lab.grade(text)
    assert (result.score, codes(result)) == (0, ["rule_package"])
    said = (
        "only the standard library and numpy, but scale uses \u2018yaml\u2019 here: lab.py, line 3."
    )
    assert said in lab.told(result)


def test_the_standard_library_helpers_and_unused_imports_are_allowed(lab):
    text = "import os.path, yaml, tool\ndef scale(m, by): return tool.times(m, by) if os.sep else 0"
    assert lab.grade(text, **{"tool.py": "def times(a, b): return a * b"}).score == 3


PLAIN = "functions: {f: {params: {}, returns: int}}\ncases: [{args: [], expected: 1}]\n"
WITH_NUMPY = "import numpy\ndef f(): return numpy.ones(1, int)[0]"


def test_a_bank_without_the_key_allows_all_and_an_empty_list_none(tmp_path):
    with open_lab(tmp_path / "all", PLAIN) as lab:
        assert lab.grade(WITH_NUMPY).score == 1
    with open_lab(tmp_path / "none", PLAIN + "packages: []") as lab:
        assert problems(lab.grade(WITH_NUMPY)) == ["rule_no_packages"]


def test_a_package_that_is_not_installed_is_never_a_zero(tmp_path):
    bank = PLAIN + "packages: [no_such_package]"
    with open_lab(tmp_path, bank) as lab:
        result = lab.grade("import no_such_package\ndef f(): return no_such_package.one()")
        assert (result.status, result.score) == ("judge_error", None)
        assert "python -m pip install no_such_package" in lab.told(result)
        assert lab.grade("def f(): return 1").score == 1
    done = labjudge("verify", "--seeds", 1, cwd=write_lab(tmp_path / "again", bank))
    assert done.returncode == 3 and "`no_such_package` is not installed" in done.stdout
