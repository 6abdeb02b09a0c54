"""`doctor`, and what the commands do on a kernel without Landlock."""

import subprocess
import sys

import pytest

from judge.languages.python.protections import GUARDS, LIMITS
from tests.cli.classroom import RIGHT, Graded, course_with
from tests.support import command, environment, labjudge, write

WARNING = "Graded without the sandbox"
OLD_KERNEL = """\
import errno, os, sys, pyseccomp
calls = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
calls.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
calls.load()
os.execv(sys.argv[1], sys.argv[1:])
"""
NO_WASM = """\
import sys
sys.modules["wasmtime"] = None
from judge.cli import main
sys.exit(main())
"""


@pytest.fixture
def course(tmp_path):
    return course_with(tmp_path, {"a.py": RIGHT})


def without_landlock(course, *arguments, wasm=False):
    labjudge = command() if wasm else [sys.executable, "-c", NO_WASM]
    return subprocess.run(
        [sys.executable, "-c", OLD_KERNEL, *labjudge, *arguments],
        cwd=course,
        env=environment(PATH=str(course)),
        capture_output=True,
        text=True,
        timeout=120,
    )


def test_grade_refuses_and_says_what_to_do(course):
    done = without_landlock(course, "grade")
    assert done.returncode == 2
    assert "no Landlock" in done.stderr
    assert ".[wasm]" in done.stderr
    assert "--no-sandbox" in done.stderr
    assert not (course / "out").exists()


@pytest.mark.parametrize("name", ["grade", "doctor"])
@pytest.mark.parametrize(("sandbox", "cure"), [("landlock", "Linux 5.13"), ("wasm", ".[wasm]")])
def test_a_sandbox_that_is_asked_for_is_never_replaced(course, name, sandbox, cure):
    done = without_landlock(course, name, "--sandbox", sandbox, wasm=sandbox != "wasm")
    assert (done.returncode, cure in done.stderr) == (2, True)


def test_a_sandbox_and_none_cannot_both_be_asked_for(course):
    assert labjudge("grade", "--sandbox", "wasm", "--no-sandbox", cwd=course).returncode == 2


def test_grade_uses_webassembly_and_every_report_says_so(course):
    graded = Graded(without_landlock(course, "grade", wasm=True), course / "out")
    assert (graded.status, graded.scores["a"]["total"]) == (0, "3")
    assert (graded.document["sandbox"], graded.document["sandboxes"]) == (True, ["wasm"])
    for report in (graded.stdout, graded.page("a"), (graded.out / "index.html").read_text()):
        assert "sandbox: WebAssembly" in report
    again = Graded(labjudge("grade", cwd=course), course / "out")
    assert again.document["sandboxes"] == ["landlock"]
    assert "sandbox: Landlock" in again.page("a")


def test_a_score_stands_where_webassembly_cannot_grade_again(course):
    write(course, {"submissions/b.cpp": "int twice(int n) { return 2 * n; }\n"})
    first = Graded(labjudge("grade", "--sandbox", "wasm", cwd=course), course / "out")
    assert (first.status, first.scores["a"]["total"], first.scores["b"]["total"]) == (3, "3", "")
    assert "cannot run code that uses C++" in first.stdout
    assert labjudge("grade", cwd=course).returncode == 0
    again = Graded(labjudge("grade", "--sandbox", "wasm", cwd=course), course / "out")
    assert again.scores["b"]["total"] == "3"
    assert again.document["sandboxes"] == ["landlock", "wasm"]


def test_doctor_tries_webassembly(course):
    done = without_landlock(course, "doctor", wasm=True)
    assert (done.returncode, "uses Python in WebAssembly" in done.stdout) == (0, True)
    for name, _statement, _problem in (*GUARDS, *LIMITS):
        assert f"✓ {name}\n" in done.stdout


def test_every_report_states_that_there_was_no_sandbox(course):
    graded = Graded(without_landlock(course, "grade", "--no-sandbox"), course / "out")
    assert (graded.status, graded.scores["a"]["total"]) == (0, "3")
    assert graded.document["sandbox"] is False
    for report in (graded.stdout, graded.page("a"), (graded.out / "index.html").read_text()):
        assert WARNING in report
    confined = Graded(labjudge("grade", cwd=course), course / "out")
    assert WARNING not in confined.stdout + confined.page("a")


def test_check_goes_on_and_says_so(course):
    done = without_landlock(course, "check", "submissions/a.py")
    assert done.returncode == 0
    assert "without the sandbox" in done.stderr


def test_doctor_finds_every_protection_and_names_missing_compilers(tmp_path):
    done = labjudge("doctor", PATH=str(tmp_path), JAVA_HOME="")
    assert done.returncode == 0, done.stdout
    for name, _statement, _problem in (*GUARDS, *LIMITS):
        assert f"✓ {name}\n" in done.stdout
    assert "✓ python" in done.stdout
    (java,) = (line for line in done.stdout.splitlines() if "✗ java" in line)
    assert "Install the package" in java


def test_doctor_reports_a_machine_without_a_sandbox(course):
    done = without_landlock(course, "doctor")
    assert done.returncode == 3
    assert "There is no sandbox here" in done.stdout
    assert "✗ reading other files" in done.stdout
