"""Run our own code as root or as an ordinary user, whichever the tests were started as."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.support import ROOT, environment

NOBODY = 65534
NEEDED = (
    *("msgspec", "psutil", "charset_normalizer", "yaml"),
    *("tree_sitter*", "pyseccomp.py", "*mypyc*.so"),
)


class User:
    def __init__(self, prefix=(), python=sys.executable, root=ROOT, **variables):
        self.argv, self.root, self.variables = [*prefix, python], root, variables

    def run(self, *arguments):
        return subprocess.run(
            [*self.argv, *arguments],
            cwd=self.root,
            env=environment(**self.variables),
            capture_output=True,
            text=True,
            timeout=300,
        )


def root_user():
    if os.geteuid() == 0:
        return User()
    prefix = ["unshare", "--map-root-user"]
    if not shutil.which("unshare") or subprocess.run([*prefix, "true"]).returncode:
        pytest.skip("becoming root needs user namespaces")
    return User(prefix)


def ordinary_user(folder):
    """Root's Python and checkout may lie where no one else can go, so nobody gets copies."""
    if os.geteuid() != 0:
        return User()
    folder.chmod(0o755)
    stdlib = Path(sysconfig.get_path("stdlib"))
    bulky = shutil.ignore_patterns("site-packages", "test", "idlelib", "config-*", "*.opt-?.pyc")
    shutil.copytree(stdlib, folder / stdlib.parent.name / stdlib.name, ignore=bulky)
    for library in stdlib.parent.glob("libpython3*.so*"):
        shutil.copy(library, folder / stdlib.parent.name)
    (folder / "bin").mkdir()
    python = shutil.copy(Path(sys.executable).resolve(), folder / "bin")
    packages = Path(sysconfig.get_path("platlib"))
    for path in (ROOT / "judge", ROOT / "tests", *(p for n in NEEDED for p in packages.glob(n))):
        (shutil.copytree if path.is_dir() else shutil.copy)(path, folder / "project" / path.name)
    (folder / "home").mkdir()
    os.chown(folder / "home", NOBODY, NOBODY)
    subprocess.run(["chmod", "-R", "a+rX", folder], check=True)
    return User(
        ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"],
        python,
        folder / "project",
        PYTHONPATH=str(folder / "project"),
        LD_LIBRARY_PATH=str(folder / stdlib.parent.name),
        XDG_CACHE_HOME=str(folder / "home"),
        TMPDIR=str(folder / "home"),
    )
