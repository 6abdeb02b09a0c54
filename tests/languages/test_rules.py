"""What a lab's rules take a Python function to use."""

import json
import textwrap

import pytest

from judge.i18n import speaking
from judge.languages.base import UnknownWord
from judge.languages.python.harness import statements, usage
from judge.languages.python.rules import _matches, read_required
from judge.reports.pages import result_html
from tests.grading.labs import open_lab, problems
from tests.languages.test_notebook import notebook
from tests.support import codes, write


def uses(rule, text, folder="", helpers=(), common_names=False):
    """Read here and not in the sandbox, as none of this code is run."""
    found = statements.parse(textwrap.dedent(text), "lab.py")
    listed = usage.as_json(str(folder), ["lab.py", *helpers], found, ["f"], common_names)
    return any(_matches(rule, word) for word, _file, _line in json.loads(listed)["f"])


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        ("sorted", "def f(x): return sorted(x)"),
        ("sorted", "s = sorted\ndef f(x): return s(x)"),
        ("sorted", "f = sorted"),
        ("sorted", "sorted = sorted\ndef f(x): return sorted(x)"),
        ("sorted", "if __name__ == '__main__': pass\nelse: f = sorted"),
        ("sorted", "if __name__ != '__main__': f = sorted"),
        ("sorted", "f = lambda x: sorted(x)"),
        ("sorted", "def f(x, sorted=sorted): return sorted(x)"),
        ("sorted", "def g(x): return sorted(x)\ndef f(x): return g(x)"),
        ("sorted", "import builtins as b\ndef f(x): return b.sorted(x)"),
        ("sorted", "from builtins import sorted as s\ndef f(x): return s(x)"),
        ("sorted", "def f(x): return getattr(__builtins__, 'sorted')(x)"),
        ("sorted", "def f(x): return eval('sorted(x)')"),
        ("sorted", "class Solution:\n def f(self, x): return self.g(x)\n def g(s, x): sorted(x)"),
        ("sorted", "class A:\n def __init__(s, x): s.x = sorted(x)\ndef f(x): return A(x).x"),
        ("sorted", "def f(x): return [sorted for sorted in sorted(x)]"),
        ("sorted", "def f(x): return f'{sorted(x)}'"),
        ("sort", "def f(x): x.sort()"),
        (".sort", "def f(x): list.sort(x)"),
        ("sort", "def f(x): list(x)[0].sort()"),
        ("sort", "import numpy as np\ndef f(x): return np.sort(x)"),
        ("sort", "class Solution:\n def f(self, x): x.sort()\n def sort(self): pass"),
        ("numpy.linalg", "from numpy import linalg as la\ndef f(x): return la.inv(x)"),
        ("math.sqrt", "from math import *\ndef f(x): return sqrt(x)"),
        ("heapq", "from heapq import heappush as push\ndef f(x): push(x, 1)"),
        ("heapq", "try:\n import heapq\nexcept ImportError: pass\ndef f(x): heapq.heapify(x)"),
        ("loops", "def f(x): return sum(i for i in x)"),
        ("for", "def f(x): return [i for i in x]"),
        ("while", "def f(x):\n while x: pass"),
        ("slice", "def f(x): return x[::-1]"),
        ("indexing", "def f(x): return x[0]"),
        ("assignment", "def f(x): x += 1"),
        ("assignment", "def f(x): return [y for i in x if (y := i)]"),
        ("assignment", "def f(x):\n g = lambda: x\n return g"),
        ("nonlocal", "def f(x):\n def g():\n  nonlocal x\n return g"),
        ("several statements", "def f(x): y = x; return y"),
        ("several statements", "def f(x):\n for i in x: return i"),
        ("**", "def f(x): x **= 2"),
        ("in", "def f(x): return 1 not in x"),
        ("recursion", "def f(n): return f(n - 1)"),
        ("recursion", "f = lambda n: f(n - 1)"),
        ("recursion", "def f(n):\n def go(k): go(k - 1)\n go(n)"),
        ("recursion", "def f(n): g(n)\ndef g(n): h(n)\ndef h(n): g(n)"),
        ("recursion", "def f(x): return sum(map(f, x))"),
        ("recursion", "import functools\n@functools.cache\ndef f(n): return f(n - 1)"),
        ("recursion", "class Solution:\n def f(self, n): return self.f(n - 1)"),
        ("recursion", "class A:\n @staticmethod\n def f(n): return A.f(n - 1)"),
        ("recursion?", "class T:\n def h(s): return s.left.h()\ndef f(x): return T().h()"),
    ],
)
def test_it_is_used(rule, text):
    assert uses(rule, text)


@pytest.mark.parametrize(
    ("rule", "text"),
    [
        ("sorted", "def f(x):\n 'Not sorted(x).'\n return x  # sorted(x)"),
        ("sorted", "def f(x): return x\ndef test(): assert f([]) == sorted([])"),
        ("sorted", "def f(x): return y\nif __name__ == '__main__': y = sorted([])"),
        ("sorted", "def f(x): return sorted(x)\ndef f(x): return x"),
        ("sorted", "def f(x):\n sorted = False\n return sorted"),
        ("max", "def f(x):\n def g(): return max\n max = x[0]\n return g()"),
        ("max", "def max(a, b): return a\ndef f(x): return max(*x)"),
        ("max", "class A:\n def f(self, x):\n  self.max = 1\n  return self.max"),
        ("sum", "def f(x):\n global sum\n sum = 0\n return sum"),
        ("list", "def f(x: list) -> list:\n y: list = x\n return y"),
        ("sort", "def sort(x): pass\ndef f(x): sort(x)"),
        ("sort", "class Solution:\n def f(self, x): self.sort(x)\n def sort(self, x): pass"),
        (".format", "def f(x): return format(x)"),
        ("math.sqrt", "import math\ndef f(x): return math.isqrt(x)"),
        ("heapq", "import heapq\ndef f(x): return x"),
        ("in", "def f(x):\n for i in x: pass"),
        ("indexing", "def f(x: list[int]) -> list[int]: return [x]"),
        ("assignment", "LOW = 3\nf = lambda x, step=1: max(x, default=LOW)"),
        ("several statements", "def f(x):\n 'Doubles.'\n return [2 * i\n  for i in x]"),
        ("several statements", "class A:\n def g(s): s.n = 1; return 1\ndef f(a): return a.g()"),
        ("class", "class Solution:\n def f(self, x): return x"),
        ("recursion", "def f(x):\n f = 0\n return f"),
        ("recursion", "def f(x): return x.f()"),
        ("recursion", "class Solution:\n def f(self, x): return self.inner.f(x)"),
        ("recursion", "def f(x):\n f.calls = 1\n return f.calls"),
        ("recursion", "def f(x): return g(x) + g(x)\ndef g(x): return x"),
        ("recursion", "def f(x):\n def unused(): unused()\n return x"),
        ("recursion", "class A:\n def f(s, x): s.count(x)\n def count(s, x): return x.count(1)"),
    ],
)
def test_it_is_not_used(rule, text):
    assert not uses(rule, text)


def test_supplied_names_are_traced_to_their_modules():
    assert uses("heapq", "def f(x): heappush(x, 1)", common_names=True)


@pytest.mark.parametrize(
    "text",
    [
        "from tools.order import put\ndef f(x): return put(x)",
        "import tools.order\ndef f(x): return tools.order.put(x)",
        "from tools import *\ndef f(x): return put(x)",
        "from tools import put as f",
    ],
)
def test_helpers_are_followed(tmp_path, text):
    order = "def put(x): return sorted(x)\ndef other(x): return max(x)"
    files = {"tools/__init__.py": "from .order import put", "tools/order.py": order}
    assert uses("sorted", text, write(tmp_path, files), files)
    assert not uses("max", text, tmp_path, files)


BANK = """\
    rules: {forbid: [sum]}
    functions:
      total: {params: {xs: "list[int]"}, returns: int, rules: {recursive: yes, forbid: loops}}
      first: {params: {xs: "list[int]"}, returns: int}
    cases:
      - {name: shown, function: total, args: [[1, 2]], expected: 3, visible: true}
      - {name: secret, function: total, args: [[4, 5]], expected: 9}
      - {name: other, function: first, args: [[4, 5]], expected: 4}
    """
FIRST = "\ndef first(xs):\n    for x in xs:\n        return x\n"


@pytest.fixture(scope="module", params=[True, False], ids=["confined", "portable"])
def lab(request, tmp_path_factory):
    with open_lab(tmp_path_factory.mktemp("rules"), BANK, confined=request.param) as opened:
        yield opened


def test_code_that_keeps_the_rules(lab):
    text = "def total(xs): return xs[0] + total(xs[1:]) if xs else 0\nassert total([]) == sum([])"
    assert lab.grade(text + FIRST).score == 3


@pytest.mark.parametrize(
    ("body", "code", "said"),
    [
        ("return sum(xs)", "rule_forbidden", "\u2018sum\u2019, which is used here: lab.py, line 2"),
        ("while xs: pass", "rule_no_loops", "One is here: lab.py, line 2.\n    while xs: pass"),
        ("return xs[0] + xs[1]", "rule_recursion", "total must be recursive"),
    ],
)
def test_a_broken_rule_costs_only_that_function(lab, body, code, said):
    result = lab.grade(f"def total(xs):\n    {body}{FIRST}")
    assert (problems(result), codes(result)) == ([code, code, None], [code])
    assert result.counterexample is None
    assert said in lab.told(result)
    assert "secret: Rule broken" in lab.told(result)


def test_a_page_tells_the_rule_in_thai(lab):
    result = lab.grade(f"def total(xs):\n    return sum(xs)  # <i>{FIRST}")
    with speaking("th"):
        page = result_html(result)
    assert page.count("ผิดกฎของแล็บ") == 2
    assert "ห้ามใช้ <code>sum</code>" in page and "return sum(xs)  # &lt;i&gt;" in page


def test_a_missing_function_is_not_called_a_broken_rule(lab):
    assert problems(lab.grade(FIRST)) == ["missing_function", "missing_function", None]
    assert codes(lab.grade(FIRST)) == []


def test_a_function_that_cannot_be_read_does_not_escape_the_rules(lab):
    assert lab.grade("globals().update(total=sum)" + FIRST).score == 1


def test_a_notebook_is_told_its_cell(lab, tmp_path):
    write(tmp_path, {"lab.ipynb": notebook(FIRST, "def total(xs):\n    return sum(xs)")})
    assert "lab.ipynb, cell 3, line 2" in lab.told(lab.judge.grade(tmp_path))


def test_another_language_is_told_which_one_to_use(lab):
    result = lab.grade("class A { int total(int[] xs) { return 3; } }", "java")
    assert (result.score, problems(result)) == (0, ["wrong_language"] * 3)
    assert "This lab takes answers only in Python." in lab.told(result)


def test_a_whole_program_is_read_with_its_main_guard(tmp_path):
    bank = "program: {}\nrules: {require: while}\ncases: [{stdin: '', stdout: '1'}]"
    with open_lab(tmp_path, bank) as lab:
        assert problems(lab.grade("print(1)")) == ["rule_required"]
        assert lab.grade("if __name__ == '__main__':\n  while print(1): pass").score == 1


def test_rules_cover_a_whole_programs_whole_file(tmp_path):
    bank = "program: {}\nrules: {forbid: loops, require: twice}\n"
    bank += "cases: [{stdin: 'print(twice(1))', stdout: '2'}]"
    twice, loop = "def twice(n): return 2 * n\n", "def other(): return [n for n in ()]\n"
    with open_lab(tmp_path, bank) as lab:
        assert lab.grade(twice + "exec(input())").score == 1
        assert lab.grade(twice + "print(twice(1))").score == 1
        assert problems(lab.grade(twice + loop + "exec(input())")) == ["rule_no_loops"]
        assert problems(lab.grade(twice + loop + "print(twice(1))")) == ["rule_no_loops"]
        assert problems(lab.grade(twice + "print(2)")) == ["rule_helper"]


def test_a_required_name_is_a_helpers_unless_it_is_nearly_pythons():
    words = [read_required(word, ()) for word in ("is_prime()", "def counts", "sorted")]
    assert words == ["def is_prime", "def counts", "sorted"]
    with pytest.raises(UnknownWord, match="write `def sortd`"):
        read_required("sortd", ())
