"""Each guard stops a program that gets through without it, for root and for an ordinary user."""

import pytest

from tests.support import FIXTURES, ROOT

GUARDS = sorted((FIXTURES / "guards").glob("*/*.*"))


@pytest.mark.parametrize("path", GUARDS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_guard(path, user):
    run = user.run("-m", "tests.sandbox.guards", path.relative_to(ROOT))
    assert run.stdout.split() == ["False", "True"], run.stderr


def test_every_limit_holds(user):
    run = user.run("-m", "judge", "doctor")
    assert (run.returncode, run.stdout.count("✗")) == (0, 0), run.stdout + run.stderr


def test_a_scratch_folder_that_is_deep_and_locked_is_measured_and_emptied(user):
    script = """
import os, pathlib, tempfile
from judge.sandbox import scratch
with tempfile.TemporaryDirectory() as name:
    folder = pathlib.Path(name)
    os.chdir(folder)
    for _ in range(100):
        os.mkdir("d" * 100, 0o300)
        os.chdir("d" * 100)
    os.mkdir("locked", 0)
    print(scratch.exceeds(folder, 1000))
    scratch.empty(folder)
    print(os.listdir(folder))
"""
    run = user.run("-c", script)
    assert run.stdout.split() == ["True", "[]"], run.stderr
