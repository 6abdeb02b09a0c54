import os
import subprocess
import sys

import pytest

from tests.cli.classroom import HIDDEN, RIGHT, TELLTALE, TELLTALE_WORDS, WRONG
from tests.support import TWICE, environment, write


def run_pytest(folder, *arguments):
    return subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "judge.plugin", *arguments],
        cwd=folder,
        env=environment(PYTEST_DISABLE_PLUGIN_AUTOLOAD="1", PYTEST_ADDOPTS=""),
        capture_output=True,
        text=True,
        timeout=120,
    )


def test_each_case_is_a_test_with_its_explanation(tmp_path):
    other = {"test_other.py": "def test_other():\n    assert False\n"}
    done = run_pytest(write(tmp_path, TWICE | other | {"a.py": WRONG}), "--labjudge", "a.py", "-v")
    assert done.returncode == 1
    assert "2 failed, 1 passed" in done.stdout
    for text in ("a.py::twice: two PASSED", "Input: n = 3", "Expected: 6", "Your answer: 5"):
        assert text in done.stdout


def test_an_editor_can_run_each_node_that_it_collected(tmp_path):
    bank = TWICE["testcases/twice.yaml"].replace("name: one", "name: 'std::map'")
    bank = bank.replace("name: two", "name: 'a[0] สอง'")
    write(tmp_path, TWICE | {"testcases/twice.yaml": bank, "a.py": RIGHT})
    listed = run_pytest(tmp_path, "--labjudge=a.py", "--collect-only", "-q").stdout
    nodes = [line for line in listed.splitlines() if line.startswith("a.py::")]
    assert len(nodes) == 3
    done = run_pytest(tmp_path, "--labjudge=a.py", nodes[0], f"{tmp_path}{os.sep}{nodes[1]}")
    assert (done.returncode, "2 passed" in done.stdout) == (0, True), done.stderr


def test_it_is_installed_and_does_nothing_unless_asked(tmp_path):
    test = """\
        import sys

        def test_alone():
            assert {m for m in sys.modules if m.startswith("judge.")} == {"judge.plugin"}
        """
    write(tmp_path, TWICE | {"a.py": WRONG, "test_alone.py": test})
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-q"], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.returncode, "1 passed" in done.stdout) == (0, True), done.stdout


@pytest.mark.parametrize("more", [[], [".", "--doctest-modules", "--ignore=reference"]])
def test_the_file_runs_only_in_the_sandbox(tmp_path, more):
    trace = tmp_path / "imported"
    write(tmp_path, TWICE | {"test_a.py": f"open({str(trace)!r}, 'w').close()\n{RIGHT}"})
    done = run_pytest(tmp_path, "--labjudge", "test_a.py", *more)
    assert "3 passed" in done.stdout
    assert "test_a.py, line 1 failed while the file loaded" in done.stdout
    assert not trace.exists()


def test_a_hidden_case_shows_only_its_verdict(tmp_path):
    write(tmp_path, HIDDEN | {"a.py": TELLTALE})
    done = run_pytest(tmp_path, "--labjudge=a.py", "--labjudge-seed=1", "--showlocals", "-rA")
    assert "twice: secret - Failed: Runtime error" in done.stdout
    assert not [word for word in TELLTALE_WORDS if word in done.stdout + done.stderr]


def test_a_missing_file_is_a_usage_error(tmp_path):
    done = run_pytest(write(tmp_path, TWICE), "--labjudge", "a.py")
    assert done.returncode == pytest.ExitCode.USAGE_ERROR
    assert "a.py: no such file" in done.stderr
