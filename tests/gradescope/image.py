"""Gradescope's folders, in which the zip's two scripts run on Python 3.10."""

import json
import os
import shutil
import subprocess
import zipfile
from pathlib import Path

import pytest

from tests.support import ROOT, write


def python_310():
    pyenv = Path(os.environ.get("PYENV_ROOT") or Path.home() / ".pyenv")
    candidates = (
        os.environ.get("LABJUDGE_PYTHON310"),
        shutil.which("python3.10"),
        *sorted(pyenv.glob("versions/3.10*/bin/python3.10")),
        shutil.which("python3.10", path=ROOT / ".venv/python310/bin"),
    )
    for each in filter(None, candidates):
        asked = [each, "-c", "import ensurepip, sys; print(sys.executable)"]
        if (done := subprocess.run(asked, capture_output=True, text=True)).returncode == 0:
            return Path(done.stdout.strip()).resolve()
    pytest.skip("Python 3.10 is not installed; LABJUDGE_PYTHON310 may name it")


class Image:
    """`apt-get` only writes down what it is asked, so the machine is left as it is."""

    def __init__(self, folder, package):
        self.root, self.tools = folder / "autograder", folder / "tools"
        with zipfile.ZipFile(package) as archive:
            for entry in archive.infolist():
                Path(archive.extract(entry, self.root / "source")).chmod(entry.external_attr >> 16)
        shutil.copy(self.root / "source/run_autograder", self.root)
        (self.root / "results").mkdir()
        write(self.tools, {"apt-get": f'#!/bin/sh\necho "$@" >> "{folder}/apt.log"\n'})
        (self.tools / "apt-get").chmod(0o755)
        (self.tools / "python3").symlink_to(python_310())
        self.environment = {name: os.environ[name] for name in os.environ if "PYTHON" not in name}
        self.environment |= {
            "PATH": f"{self.tools}:{os.environ['PATH']}",
            "XDG_CACHE_HOME": str(folder / "cache"),
            "LANG": "C",
        }

    def run(self, *argv):
        return subprocess.run(
            argv, cwd=self.root, env=self.environment, capture_output=True, text=True, timeout=900
        )

    def set_up(self):
        return self.run("bash", self.root / "source/setup.sh")

    def borrow(self, other):
        """Take the Python that another has set up."""
        (self.root / "venv").symlink_to(other.root / "venv")
        return self

    def submit(self, files, wrapper=()):
        shutil.rmtree(self.root / "submission", ignore_errors=True)
        (self.root / "submission").mkdir()
        write(self.root / "submission", files)
        self.done = self.run(*wrapper, self.root / "run_autograder")
        return json.loads((self.root / "results/results.json").read_bytes())
