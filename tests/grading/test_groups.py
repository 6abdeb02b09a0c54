"""Groups of cases, and partial credit from a checker."""

import json

import pytest

from judge import results
from judge.course.folder import Course
from judge.errors import UsageError
from judge.gradescope.report import report
from judge.reports import terminal
from judge.reports.pages import result_html
from tests.support import Judge, labjudge, write

BANK = """\
format: 1
functions:
  same: {params: {n: int}, returns: int, checker: near}
share: [checker.py]
groups:
  small: {points: 10}
  middle: {points: 10, score: share}
  large: {score: worst}
cases:
  - {group: small, args: [1], visible: true}
  - {group: middle, args: [11], visible: true}
  - {group: small, args: [2], points: 2}
  - {group: middle, args: [12], points: 2}
  - {group: large, args: [21], points: 2}
  - {group: large, args: [22], points: 2}
  - {inputs: [{args: [31]}, {args: [32]}, {args: [33]}], points: 4, visible: true}
"""
COURSE = {
    "testcases/same.yaml": BANK,
    "reference/same/solution.py": "def same(n):\n    return n\n",
    "reference/same/checker.py": """\
        from judge.lab import Fault

        def near(case):
            off = abs(case.actual - case.expected)
            return Fault("It is off.", credit=max(0, 1 - off / 4))
        """,
}


@pytest.fixture(scope="module")
def grade(tmp_path_factory):
    """`grade(offs)` is the result of a program that is so far off on those inputs."""
    folder = write(tmp_path_factory.mktemp("course"), COURSE)
    with Judge(folder) as judge:

        def run(offs):
            write(folder, {"same.py": f"def same(n):\n    return n + {offs}.get(n, 0)\n"})
            return judge.grade(folder / "same.py")

        run.lab = judge.labs["same"]
        yield run


@pytest.mark.parametrize(
    ("offs", "groups", "score"),
    [
        ({}, [10, 10, 4], 28),
        ({2: 1}, [0, 10, 4], 18),
        ({11: 9}, [10, 6.666667, 4], 24.666667),
        ({11: 2, 12: 2}, [10, 5, 4], 23),
        ({21: 1, 22: 2}, [10, 10, 2], 26),
        ({31: 1, 32: 3, 33: 2}, [10, 10, 4], 25),
        ({31: 1, 33: 9}, [10, 10, 4], 24),
    ],
)
def test_each_group_is_scored_by_its_rule(grade, offs, groups, score):
    result = results.decode(results.encode(grade(offs)))
    assert ([group.points for group in result.groups], result.score) == (groups, score)
    assert results.add_points(case.points for case in result.cases) == score
    assert (result.max_score, result.has_fault) == (28, bool(offs))


def test_every_report_says_why_a_passed_case_earned_nothing(grade):
    result = grade({2: 1})
    lines = [*terminal.report(result, terminal.Colours())]
    assert lines[1:4] == [
        "  ✗  0/10  small (all or nothing)",
        "           ✓ case 1",
        "           ✗ case 3: Partly right, 75%",
    ]
    assert all(w in result_html(result) for w in ("small (all or nothing)", "Partly right, 75%"))
    tests = report([(grade.lab, result)], [], True).tests
    assert [(t.name, t.score, t.max_score, t.visibility) for t in tests[:2]] == [
        ("small (all or nothing)", 0, 10, "after_published"),
        ("small: case 1", 0, 0, "visible"),
    ]
    assert (sum(t.score for t in tests), sum(t.max_score for t in tests)) == (18, 28)


@pytest.mark.parametrize("credit", ["1.5", "-0.1", "float('nan')", "'half'"])
def test_a_credit_that_is_no_share_is_the_judges_fault(tmp_path, credit):
    checker = f"from judge.lab import Fault\ndef near(case):\n    return Fault('x', {{}}, {credit})"
    with Judge(write(tmp_path, COURSE | {"reference/same/checker.py": checker})) as judge:
        assert judge.grade(tmp_path / "reference/same/solution.py").status == "judge_error"


def test_verify_counts_a_constants_credit_and_a_handout_keeps_each_cases_worth(tmp_path):
    course = write(tmp_path / "course", COURSE)
    # Always 2 has 0.75 on one case of `small`, so nothing; always 12 has 2.5 + 6.67 of `middle`.
    assert "more than 9.166667 of 28" in labjudge("verify", "--seeds", 1, cwd=course).stdout
    assert labjudge("handout", tmp_path / "given", cwd=course).returncode == 0
    run = labjudge("check", course / "reference/same/solution.py", "--json", cwd=tmp_path / "given")
    (result,) = json.loads(run.stdout)["results"]
    worth = [(group["name"], group["max_points"]) for group in result["groups"]]
    assert worth == [("small", 3.333333), ("middle", 3.333333)]
    assert result["notes"][-1]["params"] == {"points": 17.333333}


@pytest.mark.parametrize(
    ("old", "new", "line", "cure"),
    [
        ("group: small, args: [1]", "group: smal, args: [1]", 10, "Did you mean `small`?"),
        ("cases:", "  spare: {}\ncases:", 9, "Give one `group: spare`"),
        ("score: share", "score: some", 7, "share"),
        ("args: [2], points: 2", "args: [2], points: 0", 12, "take it out of the group"),
    ],
)
def test_a_misuse_gets_its_line_and_cure(tmp_path, old, new, line, cure):
    write(tmp_path, COURSE | {"testcases/same.yaml": BANK.replace(old, new)})
    with pytest.raises(UsageError, match=rf"same.yaml:{line}\b") as refusal:
        Course(tmp_path).labs()
    assert cure in str(refusal.value)
