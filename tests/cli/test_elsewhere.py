"""The commands where the system is not Linux. scripts/try-wine.sh tries a real Windows Python."""

import json
import shutil
import signal
import subprocess
import sys

import psutil
import pytest

from tests.cli.test_stopping import PATIENT, alive, eventually
from tests.support import FIXTURES, ROOT, TWICE, command, environment, labjudge, write

NOT_EVERYWHERE = (
    *("fcntl", "grp", "pwd", "pty", "resource", "termios", "tty", "pyseccomp"),
    *(f"judge.sandbox.{name}" for name in ("confined", "kernel", "landlock", "warm_parent_client")),
    *(f"judge.sandbox.{name}" for name in ("policy", "procfs", "seccomp", "warm_parent")),
)
# Libraries that choose their own parts by system are loaded first, as this is still Linux.
NOT_LINUX = f"""\
import os, psutil, shutil, subprocess, sys, sysconfig
sysconfig.get_config_vars()
sys.platform, psutil.LINUX = "darwin", False
sys.modules.update(dict.fromkeys({NOT_EVERYWHERE}))
for name in ("fork", "sched_getaffinity", "sched_setaffinity", "pidfd_open", "memfd_create"):
    vars(os).pop(name, None)
"""
ELSEWHERE = NOT_LINUX + "from judge.cli import main\nsys.exit(main())\n"
UNCONFINED = "import sys\nsys.modules['wasmtime'] = None\n" + ELSEWHERE
WRONG = ROOT / "submissions/0003-bea-blank/Lab7 (1).py"


def elsewhere(*arguments, script=UNCONFINED, **variables):
    argv = [sys.executable, "-c", script, *map(str, arguments)]
    return subprocess.run(argv, env=environment(**variables), capture_output=True, timeout=300)


def result_of(file, course, **variables):
    done = elsewhere("check", file, "--course", course, "--seed", 1, "--json", **variables)
    assert b"it needs Linux" in done.stderr
    assert done.stdout, done.stderr
    return json.loads(done.stdout)["results"][0]


def problems(result):
    return [case.get("problem") and case["problem"]["code"] for case in result["cases"]]


@pytest.mark.parametrize("from_handout", [False, True])
def test_check_imports_nothing_of_linux_and_gives_the_same_feedback(tmp_path, from_handout):
    course = tmp_path if from_handout else ROOT
    if from_handout:
        assert labjudge("handout", course, "--course", ROOT, "--lab", "fifteen").returncode == 0
    here = labjudge("check", WRONG, "--course", course, "--seed", 1, "--json").stdout
    wanted, result = json.loads(here)["results"][0], result_of(WRONG, course)
    assert result["diagnosis"]["mistake"] == "blank_counted"
    for part in ("score", "counterexample", "diagnosis"):
        assert result[part] == wanted[part]


def test_nor_does_the_process_that_runs_the_program(tmp_path):
    text = f"import random, sys\ndef twice(n):\n    return 2 * n + len(set({NOT_EVERYWHERE})"
    text += " - {'resource'}"  # That process is on Linux, where the harness enlarges its stack.
    write(tmp_path, TWICE | {"a.py": f"{text} & set(sys.modules))\n"})
    assert result_of(tmp_path / "a.py", tmp_path)["score"] == 3


@pytest.mark.parametrize(
    "name",
    [
        "time_limit.cpu_limit__loop.py",
        "time_limit.sleep_limit__sleep.py",
        "time_limit.sleep_limit__many_naps.py",
        "output_limit.output_limit__print.py",
        "memory_limit.memory_limit__growing.py",
    ],
)
def test_limits_hold(tmp_path, name):
    result = result_of(FIXTURES / "faults/python" / name, write(tmp_path, TWICE))
    assert problems(result) == [None, name.split(".")[1].partition("__")[0], None]


def test_a_sleeper_is_stopped_where_looking_at_a_process_is_slow(tmp_path):
    slow = "import psutil, time\npsutil.Process.num_threads = lambda _self: time.sleep(0.3) or 1\n"
    text = "import time\ndef twice(n):\n    time.sleep(4 * (n == 2))\n    return 2 * n\n"
    write(tmp_path, TWICE | {"a.py": text})
    result = result_of(tmp_path / "a.py", tmp_path, script=slow + UNCONFINED)
    assert problems(result) == [None, "sleep_limit", None]


def test_importing_numpy_is_not_charged_to_the_program(tmp_path):
    bank = TWICE["testcases/twice.yaml"].replace("cpu_seconds: 0.5", "cpu_seconds: 0.05")
    text = "import numpy\ndef twice(n):\n    return int(numpy.sum([n, n]))\n"
    write(tmp_path, TWICE | {"testcases/twice.yaml": bank, "a.py": text})
    assert problems(result_of(tmp_path / "a.py", tmp_path)) == [None] * 3


def test_the_instructors_week_needs_nothing_of_unix_and_gives_the_same_scores(tmp_path):
    # As `sitecustomize`, it reaches the workers too, which are not forks there.
    # The lock on `out` is all that it may take from fcntl; Windows has msvcrt's in its place.
    lock = "sys.modules['fcntl'] = Names(flock=flock, LOCK_EX=LOCK_EX, LOCK_NB=LOCK_NB)\n"
    first = "from fcntl import *\nfrom types import SimpleNamespace as Names\n"
    write(tmp_path, {"python/sitecustomize.py": first + NOT_LINUX + lock})
    write(tmp_path, {"grades.csv": "Student ID,fifteen\n0003-bea-blank,\n"})
    path = f"{tmp_path / 'python'}:{ROOT}"

    def said(*arguments):
        done = labjudge(*arguments, "--course", ROOT, cwd=tmp_path, PYTHONPATH=path)
        assert done.returncode == 0, done.stdout + done.stderr
        assert "without the sandbox" not in done.stdout + done.stderr
        return done.stdout

    for name in ("0002-มานี-สมมติ", "0003-bea-blank"):
        shutil.copytree(ROOT / "submissions" / name, tmp_path / "class" / name)
    grade = ("grade", "class", "--lab", "fifteen", "--seed", 1, "--jobs", 2)
    assert labjudge(*grade, "--course", ROOT, "--out", "linux", cwd=tmp_path).returncode == 0
    assert "sandbox: WebAssembly" in said(*grade)
    assert "sandbox: WebAssembly" in said("report")
    assert (tmp_path / "out/scores.csv").read_text() == (tmp_path / "linux/scores.csv").read_text()
    said("export", "--gradebook", "grades.csv")
    assert "0003-bea-blank,5" in (tmp_path / "out/grades.csv").read_text()
    said("similar", "class", "--lab", "fifteen")
    said("export", "--gradescope", "--lab", "fifteen")
    said("handout", "handout", "--lab", "fifteen")
    for name in ("out/similar.html", "out/autograder.zip", "handout/testcases/fifteen.yaml"):
        assert (tmp_path / name).is_file()


def test_thai_prints_whatever_the_code_page():
    done = elsewhere("check", WRONG, "--seed", 1, "--lang", "th", PYTHONIOENCODING="cp437")
    assert "คะแนน: 5 จาก 10" in done.stdout.decode()


@pytest.mark.parametrize("stop", [signal.SIGHUP, signal.SIGKILL], ids=repr)
def test_an_unconfined_program_and_its_child_end_with_the_judge(tmp_path, stop):
    mark = tmp_path / "started"
    text = f"""\
        import subprocess, time
        def twice(n):
            time.sleep(0.5)  # Past the first try, which is stopped and made again.
            subprocess.Popen(["sleep", "60"])
            open({str(mark)!r}, "w").close()
            time.sleep(60)
        """
    write(tmp_path, PATIENT | {"a.py": text})
    with subprocess.Popen(
        command("check", "a.py", "--no-sandbox"),
        cwd=tmp_path,
        env=environment(),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL),
    ) as process:
        family = []
        try:
            assert eventually(mark.exists)
            family = psutil.Process(process.pid).children(recursive=True)
            assert eventually(lambda: "sleep" in [member.name() for member in family])
            process.send_signal(stop)
            assert eventually(lambda: not any(map(alive, family)))
        finally:
            process.kill()
            for survivor in filter(alive, family):
                survivor.kill()


def test_a_missing_compiler_is_named_as_that_system_has_it(tmp_path):
    write(tmp_path, TWICE | {"a.cpp": "int twice(int n) { return 2 * n; }\n"})
    done = elsewhere("check", tmp_path / "a.cpp", "--course", tmp_path, PATH=str(tmp_path))
    assert (done.returncode, b"Xcode Command Line Tools" in done.stdout) == (3, True)
