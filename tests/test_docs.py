"""The manual's commands run, its lab grades, and its links lead somewhere."""

import re
import shlex
import subprocess
import sys

import pytest

from tests.support import ROOT, environment, labjudge, write

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = sorted(
    {line for page in PAGES for line in re.findall(r"^\$ (.*)", page.read_text(), re.MULTILINE)}
)


@pytest.mark.parametrize("line", COMMANDS)
def test_a_command_runs(line, tmp_path):
    for name in ("submissions", "examples"):
        (tmp_path / name).symlink_to(ROOT / name)
    program, *arguments = shlex.split(line)
    run = subprocess.run(
        [sys.executable, "-m", {"labjudge": "judge", "pytest": "pytest"}[program], *arguments],
        cwd=tmp_path,
        env=environment(),
        capture_output=True,
        text=True,
    )
    # The student whose file the manual checks has a mistake to be shown.
    assert (run.returncode, run.stderr) == (int("bea-blank" in line), ""), run.stdout


def test_the_lab_in_the_manual_is_proven(tmp_path):
    page = (ROOT / "docs/banks.md").read_text()
    files = dict(re.findall(r"```\w+\n# (\S+/\S+)\n(.*?)```", page, re.DOTALL))
    run = labjudge("verify", "--seeds", 5, cwd=write(tmp_path, files))
    assert (run.returncode, "largest, over 5 seeds" in run.stdout) == (0, True), run.stdout


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
