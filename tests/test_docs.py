"""The manual's commands run, its lab grades, and its links lead somewhere."""

import json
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


def test_the_tutorial_can_be_followed(tmp_path):
    page = (ROOT / "docs/tutorial.md").read_text()
    folder, printed = tmp_path, ""
    for kind, block in re.findall(r"```(\w+)\n(.*?)```", page, re.DOTALL):
        if kind == "text":
            assert block in printed
        elif kind != "sh":
            first, _, text = block.partition("\n")
            write(folder, {first.split()[1]: text})
        for program, *arguments in map(shlex.split, block.splitlines() if kind == "sh" else ()):
            if program == "cd":
                folder /= arguments[0]
                continue
            run = labjudge(*arguments, cwd=folder)
            assert (run.returncode, run.stderr) == (int(arguments[0] == "check"), ""), run.stdout
            printed = run.stdout
    results = json.loads((folder / "out/results.json").read_text())["results"]
    assert [each["student"] for each in results if each["file"]] == ["0099-sam-sample"]
    assert len((folder / "testcases/streak.yaml").read_text().splitlines()) == 10


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
