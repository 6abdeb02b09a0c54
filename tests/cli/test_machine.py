"""`doctor`, and what the commands do on a kernel without Landlock."""

import subprocess
import sys

import pytest

from judge.languages.python.protections import GUARDS, LIMITS
from tests.cli.classroom import RIGHT, Graded, course_with
from tests.support import command, environment, labjudge

WARNING = "Graded without the sandbox"
OLD_KERNEL = """\
import errno, os, sys, pyseccomp
calls = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
calls.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
calls.load()
os.execv(sys.argv[1], sys.argv[1:])
"""


@pytest.fixture
def course(tmp_path):
    return course_with(tmp_path, {"a.py": RIGHT})


def without_landlock(course, *arguments):
    return subprocess.run(
        [sys.executable, "-c", OLD_KERNEL, *command(*arguments)],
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
    assert "--no-sandbox" in done.stderr
    assert not (course / "out").exists()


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
