"""What loading a Python file notes and isolates. Its forms are fixtures of `test_forms`."""

import pytest

from tests.support import TWICE, Judge, codes, write

RIGHT = "def twice(n):\n    return 2 * n\n"
SEARCH = """\
    format: 1
    common_names: true
    functions:
      search: {params: {rows: "list[list[int]]"}, returns: int}
    cases:
      - visible: true
        inputs:
          - {args: [&rows [[1, 2]]], expected: 2}
          - {args: [*rows], expected: 2}
          - {args: [[[3]]], expected: 3}
    """


@pytest.fixture(scope="module")
def search(tmp_path_factory):
    """One case of three inputs, whose function has the name of one in `re`."""
    course = write(tmp_path_factory.mktemp("search"), {"testcases/search.yaml": SEARCH})
    with Judge(course) as judge:
        yield judge


@pytest.mark.parametrize(
    ("statement", "code"),
    [
        ("n = int(input())", "input"),
        ("print(twice(int(input())))", "input"),
        ("print(twice(2))", "demo"),
        ("exit()", "exit"),
        ("import os; os._exit(0)", "exit"),
        ("open('missing.txt')", "error"),
        ("while True: pass", "limit"),
    ],
)
def test_a_top_level_statement_is_skipped_with_a_note(twice, tmp_path, statement, code):
    result = twice.grade(write(tmp_path, {"a.py": f"{RIGHT}{statement}\n"}))
    assert result.full_marks
    assert [(n.code, n.params["line"]) for n in result.notes] == [(f"top_level_{code}", 3)]


@pytest.mark.parametrize(
    "text",
    [
        RIGHT + "if __name__ == '__main__':\n    print(twice(int(input())))",
        "twice = lambda n: 0 if n == 0 else 2 + twice(n - 1)",
        "from functools import cache\n" + RIGHT + "twice = cache(twice)",
        "def twice(n):\n    return 2 if n == 1 else n * TWO\nTWO = twice(1)",
        "from dataclasses import dataclass\n@dataclass\nclass A:\n    n: int\n" + RIGHT,
    ],
)
def test_sound_code_gets_no_note(twice, tmp_path, text):
    result = twice.grade(write(tmp_path, {"a.py": text}))
    assert (result.full_marks, codes(result)) == (True, [])


@pytest.mark.parametrize(
    "text",
    [
        "seen = []\ndef search(rows):\n    seen.append(1)\n    return rows[0][-1] * len(seen)",
        "def search(rows, seen=[]):\n    seen.append(1)\n    return rows[0][-1] * len(seen)",
        "def search(rows):\n    return rows[0].pop()",
        "import a\ndef search(rows):\n    a.calls += 1\n    return rows[0][-1] * a.calls",
    ],
    ids=["global", "default", "argument", "helper"],
)
def test_nothing_carries_over_between_inputs(search, tmp_path, text):
    assert search.grade(write(tmp_path, {"search.py": text, "a.py": "calls = 0"})).full_marks


def test_a_supplied_name_does_not_hide_the_method(search, tmp_path):
    text = "class Solution:\n    def search(self, rows):\n        return rows[0][-1]"
    assert search.grade(write(tmp_path, {"a.py": text})).full_marks


def test_a_plain_function_wins_over_a_method(search, tmp_path):
    text = "class Solution:\n    def search(self): pass\ndef search(rows):\n    return rows[0][-1]"
    assert search.grade(write(tmp_path, {"a.py": text})).full_marks


def test_supplied_names_mean_what_they_do_on_leetcode(search, tmp_path):
    text = """
        def search(rows):
            assert Counter is collections.Counter and inf == math.inf and pow(2, 3, 5) == 3
            assert deque and defaultdict and heappush and cache and List and maxsize
            return heapq.nlargest(1, rows[0])[0]
        """
    assert search.grade(write(tmp_path, {"a.py": text})).full_marks


def test_only_the_start_of_many_prints_is_kept(twice, tmp_path):
    text = "print('loading')\ndef twice(n):\n    print('x' * 199_999)\n    return 0"
    case = twice.grade(write(tmp_path, {"a.py": text})).cases[0]
    assert (case.printed, case.printed_bytes) == ("x" * 65536, 200_000)


def test_an_error_in_a_helper_names_the_helper(twice, tmp_path):
    files = {"twice.py": "import a\ndef twice(n):\n    return a.f()", "a.py": "def f():\n    1 / 0"}
    params = twice.grade(write(tmp_path, files)).cases[0].problem.params
    assert (params["file"], params["line"]) == ("a.py", 2)


def test_the_portable_runner_loads_helpers_too(tmp_path):
    files = {"s/twice.py": "from a import double\ntwice = double", "s/a.py": "double = (2).__mul__"}
    with Judge(write(tmp_path, TWICE | files), confined=False) as judge:
        assert judge.grade(tmp_path / "s").full_marks
