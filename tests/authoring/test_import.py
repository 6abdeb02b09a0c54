"""`labjudge import`, on assignments written here in each format."""

import json
import shutil

import pytest
import yaml

from judge.authoring.importing.adding import recognise
from judge.cli import main
from tests.support import ROOT, Judge, verdicts, write
from tests.test_docs import follow

STARTER = '''
def total(n):
    """
    >>> total(3)
    6
    >>> from construct_check import check
    >>> check(SOURCE_FILE, 'total',
    ...       ['While', 'sum', 'Assign'])
    True
    """
class Box:
    def size(self):
        """
        >>> Box().size()
        0
        """
'''


@pytest.fixture
def bring(tmp_path, capsys):
    def run(files, path="", *more):
        source = write(tmp_path / "lab", files) / path
        status = main(["import", str(source), "--course", str(tmp_path / "course"), *more])
        return status, "".join(capsys.readouterr())

    return run


def graded(tmp_path, *answers):
    with Judge(tmp_path / "course") as judge:
        folders = [write(tmp_path / f"s{n}", {"lab.py": text}) for n, text in enumerate(answers)]
        return [judge.grade(folder / "lab.py") for folder in folders]


def contents(folder):
    return {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def test_the_manuals_example_works(tmp_path):
    follow((ROOT / "docs/importing.md").read_text(encoding="utf-8"), tmp_path)


def test_importing_again_changes_nothing_and_replaces_nothing(tmp_path, bring):
    assert bring({"lab.py": STARTER}, "lab.py")[0] == 0
    before = contents(tmp_path)
    status, said = bring({}, "lab.py")
    assert (status, contents(tmp_path)) == (0, before) and "Nothing was changed" in said
    before = contents(tmp_path / "course")
    status, said = bring({"lab.py": STARTER.replace("6", "7")}, "lab.py")
    assert (status, contents(tmp_path / "course")) == (2, before) and "--lab" in said
    assert bring({}, "lab.py", "--lab", "other")[0] == 0
    assert main(["import", str(tmp_path), "--course", str(tmp_path / "course")]) == 2


@pytest.mark.parametrize(
    ("files", "path", "cause"),
    [
        ({"notes.txt": "x"}, "", "no tests that labjudge knows"),
        ({}, "gone", "There is no"),
        ({"a.ipynb": "{"}, "a.ipynb", "cannot be read"),
        ({"a.ipynb": "[]"}, "a.ipynb", "cannot be read"),
        ({"a.ok": '{"src": ["a.scm"]}'}, "", "names no Python file"),
        ({"q.py": "OK_FORMAT = True\ntest = {'name': open('x', 'w')}"}, "", "Line 2 computes"),
        ({"problem.yaml": "type: multi-pass", "data/secret/1.in": ""}, "", "multi-pass"),
        ({"problem.yaml": "name: [", "data/secret/1.in": ""}, "", "problem.yaml cannot be read"),
        ({"data/secret/1.in": ""}, "", "Nothing gives this case's answer"),
        ({"data/secret/1.in": "", "output_validator/v.hs": ""}, "", "must be one program"),
    ],
)
def test_what_cannot_be_imported_says_why_and_writes_nothing(tmp_path, bring, files, path, cause):
    status, said = bring(files, path)
    assert status == 2 and cause in said
    assert not (tmp_path / "course").exists()


def test_an_ok_assignment_keeps_its_scoring_and_rules(tmp_path, bring):
    tests = {"lab*.py": "doctest", "tests/*.py": "ok_test"}
    config = {"src": ["lab.py"], "tests": tests, "default_tests": ["total", "more"]}
    cases = [
        {"code": ">>> total(start)\n1"},
        {"code": ">>> total('')\nTypeError", "hidden": True},
        {"code": ">>> total(2)\n9f3c\n# locked"},
    ]
    suites = [
        {
            "type": "doctest",
            "setup": ">>> from lab import *\n>>> from seed import *",
            "cases": cases,
        },
        {"type": "doctest", "cases": [{"code": ">>> total(0)\n0"}]},
        {"type": "wwpp", "scored": False, "cases": []},
    ]
    files = {"lab.ok": json.dumps(config), "lab.py": STARTER, "seed.py": "start = 1"}
    status, said = bring(files | {"tests/more.py": f"test = { {'points': 4, 'suites': suites} }"})
    assert status == 0
    assert all(word in said for word in ("`Assign`", "locked", "`wwpp`", "Box.size"))
    right, summing, lenient = graded(
        tmp_path,
        "def total(n): return n * (n + 1) // 2",
        "def total(n): return sum(range(n + 1))",
        "def total(n): return n * (n + 1) // 2 if n else 0",
    )
    assert (right.score, right.max_score, lenient.score) == (5, 5, 3)
    assert verdicts(summing)[0] == "compile_error"
    assert [case.hidden for case in right.cases] == [False, False, True, False]


def notebook(*cells, **metadata):
    def cell(kind, source, output=None):
        outputs = [{"data": {"text/plain": [output]}}] if output else []
        return {"cell_type": kind, "source": source, "outputs": outputs}

    return json.dumps({"cells": [cell(*each) for each in cells], "metadata": metadata})


def test_an_otter_master_gives_cases_a_reference_a_starter_and_a_statement(tmp_path, bring):
    solution = "def half(n):\n    # BEGIN SOLUTION\n    return n / 2\n    # END SOLUTION\n"
    master = notebook(
        ("raw", "# ASSIGNMENT CONFIG\nfiles: [n.txt, ../outside.txt]"),
        ("raw", "# BEGIN QUESTION\nname: q1\npoints: 5"),
        ("markdown", "Halve it."),
        ("raw", "# BEGIN SOLUTION"),
        ("markdown", "Divide."),
        ("code", f"%matplotlib inline\n{solution}x = half(int(open('n.txt').read())) # SOLUTION"),
        ("raw", "# END SOLUTION"),
        ("raw", "# BEGIN TESTS"),
        ("code", '""" # BEGIN TEST CONFIG\npoints: 1\n""" # END TEST CONFIG\nhalf(4)', "2.0"),
        ("code", "# HIDDEN\nfor n in (1, 3):\n    assert half(n) * 2 == n"),
        ("code", "x", "4.0"),
        ("raw", "# END TESTS"),
        ("raw", "# END QUESTION"),
        ("raw", "# BEGIN QUESTION\nname: essay\nmanual: true"),
    )
    status, said = bring({"lab.ipynb": master, "n.txt": "8", "../outside.txt": "private"})
    assert status == 0 and "Marked by hand: essay" in said and "outside.txt is not in" in said
    folder = tmp_path / "course/reference/lab"
    assert (folder / "starter.py").read_text() == "# %%\ndef half(n):\n    ...\nx = ...\n"
    assert (folder / "statement.md").read_text() == "Halve it.\n"
    code = "import otter\ngrader = otter.Notebook()\ndef half(n): return n // 2\nx = 4"
    write(tmp_path, {"s/lab.ipynb": notebook(("code", code), ("code", 'grader.check("q1")'))})
    with Judge(tmp_path / "course") as judge:
        result = judge.grade(tmp_path / "s/lab.ipynb")
    assert verdicts(result) == ["accepted", "wrong_answer", "accepted"]
    assert (result.score, result.max_score, result.notes) == (3, 5, [])
    assert [case.hidden for case in result.cases] == [False, True, False]


def test_an_autograder_zip_gives_both_of_otters_formats(tmp_path, bring):
    functions = """
        from otter.test_files import test_case
        import math
        OK_FORMAT = False
        name = "q1"
        all_or_nothing = True
        points = 4
        @test_case(hidden=True)
        def test_root(root):
            print("trying")
            assert math.isclose(root(4), 2)
        @test_case()
        def test_env(env):
            assert env["root"](1) == 1
        """
    sessions = {"name": "q2", "suites": [{"cases": [{"code": ">>> x = root(9)"}]}]}
    files = {"tests/q1.py": functions, "tests/q2.py": f"OK_FORMAT = True\ntest = {sessions}"}
    shutil.make_archive(tmp_path / "lab/lab", "zip", write(tmp_path / "zipped", files))
    assert bring({}, "lab.zip")[0] == 0
    liar = "class Any(float):\n    def __eq__(self, other): return True\ndef root(n): return Any(2)"
    results = graded(
        tmp_path, "def root(n): return n ** 0.5", "def root(n): return n", liar, "x = 1"
    )
    assert [each.score for each in results] == [5, 1, 1, 0]


DATA = {
    f"data/{name}.{end}": text
    for name, n in {"sample/1": 4, "secret/a/1": 6, "secret/a/2": 9, "secret/b/1": 8}.items()
    for end, text in (("in", f"{n}\n"), ("ans", f"{n // 2} {n - n // 2}\n"))
}
SPLITS = """
    import sys
    n, (a, b) = int(open(sys.argv[1]).read()), map(int, input().split())
    assert sys.argv[4:] == ["strict"]
    if a + b != n:
        open(sys.argv[3] + "teammessage.txt", "w").write("wrong sum")
    open(sys.argv[3] + "score.txt", "w").write("30" if a else "15")
    sys.exit(42 if a + b == n else 43)
    """


def test_a_legacy_package_is_judged_by_its_own_validator(tmp_path, bring):
    files = {
        "problem.yaml": "type: scoring\nvalidation: custom score\nvalidator_flags: strict",
        "data/secret/testdata.yaml": "accept_score: 30",
        "data/secret/a/testdata.yaml": "grader_flags: min",
        "data/secret/b/testdata.yaml": "grader_flags: min",
        "output_validators/split/split.py": SPLITS,
        "submissions/accepted/one.py": "print(1, int(input()) - 1)",
        "submissions/accepted/one.hs": "main = pure ()",
        "submissions/wrong_answer/halves.py": "n = int(input()) // 2; print(n, n)",
        "problem_statement/problem.en.tex": "\\problemname{Split}\n% private\n\\section*{Input}\n"
        "One \\emph{whole} \\(n \\le 9\\), 100\\% \\mystery.",
    }
    status, said = bring(DATA | files)
    assert status == 0 and "accepted/one.hs" in said and "\\mystery" in said
    folder = tmp_path / "course/reference/lab"
    statement = "## Input\n\nOne *whole* $n \\le 9$, 100\\% \\mystery.\n"
    assert (folder / "statement.en.md").read_text() == statement
    known = (folder / name for name in ("solution.py", "mistakes/wrong_answer_halves.py"))
    results = graded(tmp_path, *(file.read_text() for file in known), "print(0, input())")
    assert [each.score for each in results] == [60, 30, 30]
    assert results[1].cases[2].problem.params == {"text": "wrong sum"}


def test_a_current_package_keeps_its_groups_flags_and_limits(tmp_path, bring):
    files = {
        "problem.yaml": "problem_format_version: 2025-09\ntype: [scoring]\n"
        "name: {en: Split, sv: Dela}\nlimits: {time_limit: 2, memory: 300}",
        "data/secret/test_group.yaml": "output_validator_args: [float_absolute_tolerance, '0.5']",
        "data/secret/a/test_group.yaml": "max_score: 40\nscore_aggregation: sum",
        "data/secret/b/test_group.yaml": "score_aggregation: pass-fail",
    }
    assert bring(DATA | files)[0] == 0
    bank = yaml.safe_load((tmp_path / "course/testcases/lab.yaml").read_text())
    assert bank["limits"] == {"cpu_seconds": 2, "memory_mb": 300, "output_mb": 8}
    results = graded(
        tmp_path, "n = int(input()) / 2; print(n, n)", "n = int(input()) // 2; print(n, n)"
    )
    assert [each.score for each in results] == [100, 80]


def test_an_interactive_package_gets_its_interactor_and_no_file_from_outside(tmp_path):
    files = {"problem.yaml": "type: interactive", "output_validator/host.py": "pass"}
    top = write(tmp_path / "lab", DATA | files | {"../private": "x"})
    (top / "data/secret/b/2.in").symlink_to(tmp_path / "private")
    imported = recognise(top, "lab")
    assert imported.bank["program"] == {"interactor": "validator/host.py"}
    assert imported.bank["groups"] == {"all": {"points": 100}}
    assert {f"data/{name}" for name in imported.inputs} == DATA.keys()
