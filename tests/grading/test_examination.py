"""Feedback from a bank and a reference alone: the smallest input, and what the failures share."""

import pytest

from judge.i18n import speaking
from judge.reports.pages import result_html
from judge.reports.terminal import Colours, report
from tests.support import Judge, codes, write


def lab(name, solution, inputs, params='{xs: "list[int]"}', returns="int", more=""):
    cases = "".join(f"  - {{args: {each}, visible: true}}\n" for each in inputs)
    head = f"format: 1\nfunctions:\n  f: {{params: {params}, returns: '{returns}'}}\n"
    return {
        f"testcases/{name}.yaml": f"{head}limits: {{cpu_seconds: 0.2}}\ncases:\n{cases}{more}",
        f"reference/{name}/solution.py": solution,
    }


def returning(expression, params="xs"):
    return f"def f({params}):\n    return {expression}\n"


NUMBERS = ["[[4, 9, -2, 9, 17, 5]]", "[[]]", "[[-8, -3, -20]]", "[[12, 0, 7, 1]]"]
FIRST_LARGEST = returning("xs.index(max(xs))")
PEAKS = ["[[4, 9, 2, 2, 7]]", "[[1, 5, 5, 8]]", "[[6, 0, 3]]"]
COURSE = {
    **lab("add", returning("sum(xs)"), NUMBERS),
    **lab("evens", returning("[x for x in xs if x % 2 == 0]"), NUMBERS, returns="list[int]"),
    **lab("exam", returning("sum(xs)"), NUMBERS, more="feedback: false\n"),
    **lab("second", returning("sorted(xs)[-2]"), PEAKS),
    **lab("peak", FIRST_LARGEST, PEAKS),
    "reference/peak/solution_last.py": returning("max(range(len(xs)), key=lambda i: (xs[i], i))"),
    **lab("rising", returning("len(xs)"), ["[[1, 4, 9]]", "[[]]", "[[-9, 0, 2, 30, 31]]"]),
    **lab("holds", returning("0 in xs"), NUMBERS, returns="bool"),
    **lab("secret", returning("sum(xs)"), ["[[1, 2]]"], more="  - {args: [[-4715, 4712, 2]]}\n"),
    "testcases/sum.yaml": """\
        format: 1
        program: {}
        cases:
          - {stdin: "5\\n40 12 -7 33 8\\n", visible: true}
          - {stdin: "3\\n-21 5 9\\n", visible: true}
        """,
    "reference/sum/solution.py": "input()\nprint(sum(map(int, input().split())))\n",
    "testcases/written.yaml": """\
        format: 1
        functions:
          f: {params: {n: int}, returns: int}
        cases:
          - {args: [50], expected: 100, visible: true}
          - {args: [7], expected: 14, visible: true}
        """,
}


@pytest.fixture(scope="module")
def grade(tmp_path_factory):
    folder = write(tmp_path_factory.mktemp("derived"), COURSE)
    with Judge(folder) as judge:

        def graded(lab, code, suffix="py", practise=False):
            file = write(folder / "work", {f"{lab}.{suffix}": code}) / f"{lab}.{suffix}"
            return judge.grade(file, lab, practise)

        yield graded


PRINTS = "def f(xs):\n    print(sum(xs))\n"
SHARED = [
    ("add", returning("sum(xs) if xs else None"), [], ["only_empty"]),
    ("add", returning("sum(set(xs))"), [1, 1], ["only_duplicates"]),
    ("add", returning("sum(xs) - 1"), [], ["always_too_small"]),
    ("add", returning("sum(xs[:1])"), [0, 1], ["only_several", "always_sees_first"]),
    ("add", returning("sum(xs[:-1])"), [1], ["always_skips_last"]),
    ("add", returning("sum(map(abs, xs))"), [-1], ["only_has_negative"]),
    ("add", returning("str(sum(xs))"), [], ["always_as_text"]),
    ("add", returning("sum(xs) + xs[9]"), [], ["always_same_error"]),
    ("add", PRINTS, [], ["always_prints_answer"]),
    ("evens", returning("[x for x in xs[::-1] if x % 2 == 0]"), [0, 2], ["always_reversed"]),
    ("evens", returning("[x for x in xs if x % 2 == 0][:-1]"), [0], ["always_lacks_last"]),
    ("rising", returning("len(xs) and len(xs) + max(xs) ** 2 + 1"), [0], []),
    ("holds", returning("0 not in xs"), [], ["always_opposite"]),
    ("holds", returning("1 in xs or 9 in xs"), [0], []),
    # It is one too small on all but one of the bank's inputs.
    ("add", returning("sum(xs) - (1 if len(xs) != 3 else 2)"), [], []),
]


@pytest.mark.parametrize(("lab", "code", "smallest", "patterns"), SHARED)
def test_a_lab_of_fixed_cases_gives_the_smallest_input_and_what_failures_share(
    grade, lab, code, smallest, patterns
):
    result = grade(lab, code)
    assert result.counterexample.args == [smallest]
    assert [note.code for note in result.patterns] == patterns


def test_a_right_program_is_told_nothing(grade):
    result = grade("second", returning("sorted(xs)[-2] if len(xs) > 2 else 0"), practise=True)
    assert result.full_marks
    assert (result.counterexample, result.patterns, result.group, result.notes) == (
        None,
        [],
        None,
        [],
    )


def test_an_input_on_which_the_reference_fails_is_dropped(grade):
    result = grade("second", returning("-1"))
    assert (result.counterexample.args, codes(result)) == ([[0, 0]], [])


def test_an_input_on_which_solutions_disagree_is_dropped(grade):
    (numbers,) = grade("peak", returning("len(xs) - 1")).counterexample.args
    assert numbers == [1, 0]
    (numbers,) = grade("peak", returning("0 if len(xs) < 2 else 99")).counterexample.args
    assert len({*numbers}) == len(numbers) == 2


def test_a_hidden_failure_gets_another_input_and_can_refute_a_statement(grade):
    result = grade("secret", returning("sum(map(abs, xs))"))
    assert result.counterexample.args == [[-1]]
    refuted = grade("secret", returning("sum(xs) + (1 if max(xs) < 99 else 5)"))
    assert (refuted.counterexample.args, refuted.patterns) == ([[0]], [])
    only_hidden = grade("secret", returning("sum(x for x in xs if x != 4712)"))
    assert (only_hidden.counterexample, only_hidden.patterns) == (None, [])
    assert only_hidden.group not in (None, result.group, refuted.group)


def test_an_endless_loop_gets_its_smallest_input(grade):
    found = grade("add", "def f(xs):\n    while 0 in xs: pass\n    return sum(xs)\n")
    assert (found.counterexample.args, found.counterexample.verdict) == ([[0]], "time_limit")


def test_a_whole_programs_count_follows_its_list(grade):
    result = grade("sum", "input()\nprint(sum(abs(int(x)) for x in input().split()))\n")
    assert result.counterexample.args == ["1\n-1\n"]
    text = "\n".join(report(result, Colours()))
    assert "It fails only when the list in the input has a negative number." in text


def test_without_a_reference_the_smallest_case_is_shown(grade):
    assert grade("written", returning("n", "n")).counterexample.args == [7]


def test_a_lab_can_turn_it_all_off(grade):
    result = grade("exam", returning("sum(xs) - 1"))
    assert (result.counterexample, result.patterns, result.group) == (None, [], None)


def test_the_language_does_not_matter(grade):
    python = grade("add", returning("sum(xs[:1])"))
    code = "#include <vector>\nint f(std::vector<int> xs) { return xs.empty() ? 0 : xs[0]; }\n"
    cpp = grade("add", code, "cpp")
    assert (cpp.group, cpp.patterns) == (python.group, python.patterns)
    assert "It answers as if <code>xs</code> had only its first item." in result_html(cpp)
    with speaking("th"):
        assert "มีแค่สมาชิกตัวแรก" in "\n".join(report(cpp, Colours()))
