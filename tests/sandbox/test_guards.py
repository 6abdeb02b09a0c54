"""Each guard stops a program that gets through without it, for root and for an ordinary user."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support import FIXTURES, ROOT, environment

GUARDS = sorted((FIXTURES / "guards").glob("*/*.*"))
NOBODY = 65534


def become(user):
    """The command that runs the rest of a command line as that kind of user."""
    if (os.geteuid() == 0) == (user == "root"):
        return []
    if user == "root":
        prefix = ["unshare", "--map-root-user"]
        if not shutil.which("unshare") or subprocess.run([*prefix, "true"]).returncode:
            pytest.skip("becoming root needs user namespaces")
        return prefix
    # The interpreter may lie in root's home, so the user keeps the one right to read and search.
    # Landlock does not heed that right: it is the sandbox that has to stop the reading.
    keep = "+dac_read_search"
    ids = [f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
    return ["setpriv", *ids, f"--inh-caps={keep}", f"--ambient-caps={keep}"]


@pytest.mark.parametrize("user", ["root", "ordinary"])
@pytest.mark.parametrize("path", GUARDS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_guard(path, user):
    run = subprocess.run(
        [*become(user), sys.executable, "-m", "tests.sandbox.guards", path],
        cwd=ROOT,
        env=environment(),
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert run.stdout.split() == ["False", "True"], run.stderr
