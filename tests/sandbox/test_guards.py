"""Each guard stops a program that gets through without it, for root and for an ordinary user."""

import json
from functools import cache

import pytest

from tests.support import FIXTURES, ROOT

GUARDS = sorted((FIXTURES / "guards").glob("*/*.*"))


@cache
def attempts(user, folder):
    return user.run("-m", "tests.sandbox.guards", folder.relative_to(ROOT))


@pytest.mark.parametrize("path", GUARDS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_guard(path, user):
    run = attempts(user, path.parent)
    assert run.returncode == 0, run.stderr
    assert json.loads(run.stdout)[path.name] == [False, True]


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
    print(scratch.exceeds(folder, 1000, 1000))
    scratch.empty(folder)
    print(os.listdir(folder))
"""
    run = user.run("-c", script)
    assert run.stdout.split() == ["True", "[]"], run.stderr
