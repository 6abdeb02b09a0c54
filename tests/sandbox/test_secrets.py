"""Answers, the reference, classmates and the instructor's environment stay outside."""

import os
import re
import shutil
import site
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest

from judge.languages.model import Call, Code, Source
from judge.languages.program import built
from judge.sandbox import runtime
from judge.sandbox.choice import open_sandbox
from tests.sandbox.guards import TASK
from tests.support import TWICE, Judge, verdicts, write

SECRET = "made-up-secret-0815"
ECHO = {
    "testcases/echo.yaml": f"""\
        format: 1
        functions:
          echo: {{params: {{n: int}}, returns: str}}
        cases:
          - {{args: [1], expected: {SECRET}, visible: true}}
        """,
    "reference/echo/solution.py": f"def echo(n):\n    return '{SECRET}'\n",
    "submissions/right.py": f"def echo(n):\n    print('{SECRET}')\n    return '{SECRET}'\n",
}


def attempt(sandbox, body, target=""):
    code = Code("python", Source("a.py", f"import os\ndef attempt(target):\n    {body}\n"))
    with built(code, TASK, sandbox) as program:
        return program.run([Call("attempt", [str(target)])], TASK.limits)[0]


@pytest.fixture
def packages(tmp_path, monkeypatch):
    """A folder of installed packages, which graded code may import from."""
    folder = write(tmp_path / "site-packages", {"installed.py": "VALUE = 'imported'\n"})
    monkeypatch.setattr(site, "getsitepackages", lambda: [str(folder)])
    for remembered in (runtime.site_folders, runtime.python_folders):
        remembered.cache_clear()
    yield folder
    for remembered in (runtime.site_folders, runtime.python_folders):
        remembered.cache_clear()


@pytest.mark.parametrize("inside_runtime", [False, True])
@pytest.mark.parametrize("confined", [True, False])
def test_the_course_cannot_be_read(tmp_path, packages, inside_runtime, confined):
    course = write((packages if inside_runtime else tmp_path) / "deep" / "course", ECHO)
    (packages / "shortcut").symlink_to(course)
    with Judge(course, confined) as judge:
        for name in ECHO:
            for path in (course / name, packages / "shortcut" / name):
                outcome = attempt(judge.sandbox, "return open(target).read()", path)
                assert (SECRET in str(outcome.value)) != confined
        listed = attempt(judge.sandbox, "return str(os.listdir(target))", course / "submissions")
        assert ("right.py" in str(listed.value)) != confined
        assert (
            attempt(judge.sandbox, "import installed; return installed.VALUE").value == "imported"
        )


def test_the_environment_is_not_passed_on(monkeypatch):
    monkeypatch.setenv("MADE_UP_TOKEN", SECRET)
    for confined in (True, False):
        with open_sandbox("landlock" if confined else None) as sandbox:
            seen = attempt(sandbox, "return str(os.environ)").value
            assert "LANG" in seen
            assert SECRET not in seen


@pytest.mark.parametrize("confined", [True, False])
def test_another_process_cannot_be_looked_into(confined):
    with psutil.Popen([shutil.which("sleep"), "60"], env={"MADE_UP_TOKEN": SECRET}) as other:
        try:
            with open_sandbox("landlock" if confined else None) as sandbox:
                outcome = attempt(
                    sandbox, "return open(target).read()", f"/proc/{other.pid}/environ"
                )
        finally:
            other.kill()
    assert (SECRET in str(outcome.value)) != confined


def memory_of(pid):
    spans = re.findall(r"^(\w+)-(\w+) rw", Path(f"/proc/{pid}/maps").read_text(), re.MULTILINE)
    with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
        return b"".join(
            os.pread(memory.fileno(), int(b, 16) - int(a, 16), int(a, 16)) for a, b in spans
        )


@contextmanager
def waiting_process(sandbox, given):
    """The id of a process that has served one input, and waits for the next."""
    code = Code("python", Source("a.py", "def attempt(t):\n    return t\n"))
    with built(code, TASK, sandbox) as program:
        assert program.run([Call("attempt", [given])], TASK.limits)[0].value == given
        yield program._process.pid


def test_no_answer_is_in_a_later_students_memory(tmp_path):
    with Judge(write(tmp_path, ECHO)) as judge:
        assert judge.grade(tmp_path / "submissions/right.py").full_marks
        with waiting_process(judge.sandbox, "its own input") as pid:
            memory = memory_of(pid)
    assert b"its own input" in memory
    assert SECRET.encode() not in memory
    assert SECRET.encode().hex().encode() not in memory


def test_a_process_has_no_capabilities_and_no_descriptors_of_ours():
    with open_sandbox("landlock") as sandbox, waiting_process(sandbox, "") as pid:
        process = Path(f"/proc/{pid}")
        status = process.joinpath("status").read_text()
        held = {os.readlink(link).partition(":")[0] for link in process.glob("fd/*")}
    assert re.findall(r"Cap(?:Prm|Eff|Amb):\s+(\w+)", status) == ["0" * 16] * 3
    assert "NoNewPrivs:\t1" in status
    assert held == {"pipe", "/dev/null"}


def test_nothing_is_left_for_the_next_case_or_student(twice, tmp_path):
    leaver = """\
        import builtins, os
        def twice(n):
            found = os.listdir(".") + [name for name in dir(builtins) if name == "left"]
            builtins.left = open("left", "w")
            return 2 * n + len(found)
        """
    write(tmp_path, {"a.py": leaver})
    assert verdicts(twice.grade(tmp_path)) == verdicts(twice.grade(tmp_path)) == ["accepted"] * 3


def test_a_process_that_the_kernel_kills_is_not_said_to_be_out_of_memory(tmp_path):
    killed = "import os\ndef twice(n):\n    os.kill(os.getpid(), 9)\n"
    with Judge(write(tmp_path, TWICE | {"a.py": killed})) as judge:
        assert verdicts(judge.grade(tmp_path / "a.py")) == ["runtime_error"] * 3
