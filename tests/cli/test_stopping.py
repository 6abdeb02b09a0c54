"""However `grade` is stopped, it leaves the old outputs as they were, and only finished records."""

import os
import resource
import signal
import subprocess
import time
from contextlib import suppress

import psutil
import pytest

from tests.cli.classroom import RIGHT, course_with, grade, snapshot
from tests.support import TWICE, command, environment, write

PATIENT = TWICE | {
    "testcases/twice.yaml": TWICE["testcases/twice.yaml"].replace(
        "sleep_seconds: 0.5", "sleep_seconds: 100"
    )
}
# A first try is stopped after a moment and made again, so a program marks only the try that lasts.
SLEEPER = """\
import time
def twice(n):
    time.sleep(0.5)
    open('asleep', 'w').close()
    time.sleep(90)
"""


def eventually(condition):
    deadline = time.monotonic() + 30
    while not (held := condition()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return held


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def sleepers(folder):
    return sum("asleep" in files for _folder, _folders, files in os.walk(folder))


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=repr)
def test_stopping_leaves_no_trace(tmp_path, stop, jobs):
    course = course_with(tmp_path / "course", {"a.py": RIGHT}, PATIENT)
    out = grade(course).out
    before = snapshot(out)
    write(course / "submissions", {"a.py": "", "b.py": SLEEPER, "c.py": SLEEPER})
    write(course / "submissions", {f"waiting{number}.py": SLEEPER for number in range(40)})
    (temporary := tmp_path / "tmp").mkdir()
    with subprocess.Popen(
        command("grade", "--jobs", jobs),
        cwd=course,
        env=environment(TMPDIR=str(temporary)),
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        # A test run in the background inherits an ignored Ctrl-C.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        family = []
        try:
            assert eventually(lambda: sleepers(temporary) == jobs)
            family = psutil.Process(process.pid).children(recursive=True)
            # A terminal sends Ctrl-C to the whole group.
            (os.killpg if stop == signal.SIGINT else os.kill)(process.pid, stop)
            said = process.communicate(timeout=30)[1]
            assert eventually(lambda: not any(map(alive, family)))
        finally:
            process.kill()
            for survivor in filter(alive, family):
                survivor.kill()
    ending = (-stop, "") if stop == signal.SIGKILL else (130, "Stopped.")
    assert (process.returncode, said.strip()) == ending
    assert os.listdir(temporary) == []
    assert snapshot(out).items() >= before.items()

    def added():
        return {name for name in os.listdir(out) if name not in before}

    assert eventually(lambda: added() == ({".lock"} if stop == signal.SIGKILL else set()))


def test_a_failed_write_names_its_file_and_the_next_run_goes_on(tmp_path):
    course = course_with(tmp_path, {"a.py": RIGHT})
    failed = subprocess.run(
        command("grade"),
        cwd=course,
        env=environment(PYTHONDONTWRITEBYTECODE="1"),
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4000, -1)),
    )
    assert failed.returncode == 3
    assert "students/a.html could not be written: File too large" in failed.stderr
    again = grade(course)
    assert (again.ran, again.totals) == (0, {"a": "3"})
