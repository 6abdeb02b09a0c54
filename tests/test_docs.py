"""The manual's commands run, its lab grades, and its links lead somewhere."""

import json
import re
import shlex
import subprocess
import sys
import unicodedata
from itertools import pairwise
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from tests.support import ROOT, environment, labjudge, write

README = ROOT / "README.md"
PAGES = [README, ROOT / "examples/README.md", *sorted((ROOT / "docs").glob("*.md"))]


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def commands():
    """Each distinct `$` command of the manual, with the lines of output that any page shows."""
    shown = {}
    for block in (token for page in PAGES for token in tokens(page) if token.info == "console"):
        for example in re.split(r"^\$ ", block.content, flags=re.MULTILINE)[1:]:
            command, *output = example.splitlines()
            shown.setdefault(shlex.join(shlex.split(command, comments=True)), []).extend(output)
    return shown


def links(page):
    """The file and the anchor of each link and image."""
    for token in (child for block in tokens(page) for child in block.children or ()):
        if target := token.attrGet("href") or token.attrGet("src"):
            path, _, anchor = unquote(target).partition("#")
            yield (page.parent / path).resolve() if path else page, anchor


def anchors(page):
    """The anchors that GitHub gives the page's headings. Thai vowels are marks, and stay."""
    return {
        "".join(
            letter
            for letter in text.content.lower().replace(" ", "-")
            if letter in "-_" or unicodedata.category(letter)[0] in "LMN"
        )
        for opening, text in pairwise(tokens(page))
        if opening.type == "heading_open"
    }


def broken_links(page):
    return [
        (path.name, anchor)
        for path, anchor in links(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]


COMMANDS = commands()
RECIPES = (ROOT / "docs/recipes.md").read_text(encoding="utf-8").split("\n## ")[1:]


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
    assert [shown for shown in COMMANDS[line] if shown not in run.stdout.splitlines()] == []


def follow(text, folder):
    """Write a page's files, run its `sh` blocks, and find each `text` block in what they print."""
    printed = ""
    for kind, block in re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL):
        if kind == "text":
            assert block in printed
        elif kind != "sh":
            first, _, content = block.partition("\n")
            write(folder, {first.split()[1]: content})
        for program, *arguments in map(shlex.split, block.splitlines() if kind == "sh" else ()):
            if program == "cd":
                folder /= arguments[0]
                continue
            run = labjudge(*arguments, cwd=folder)
            finds_fault = arguments[0] == "check" and not arguments[1].startswith("reference/")
            assert (run.returncode, run.stderr) == (int(finds_fault), ""), run.stdout
            printed = run.stdout
    return folder


@pytest.mark.parametrize("recipe", RECIPES, ids=lambda recipe: recipe.partition("\n")[0])
def test_a_recipe_works(recipe, tmp_path):
    assert "```sh" in recipe and "```text" in recipe
    follow(recipe, tmp_path)


def test_the_tutorial_can_be_followed(tmp_path):
    folder = follow((ROOT / "docs/tutorial.md").read_text(), tmp_path)
    results = json.loads((folder / "out/results.json").read_text())["results"]
    assert [each["student"] for each in results if each["file"]] == ["0099-sam-sample"]
    assert len((folder / "testcases/streak.yaml").read_text().splitlines()) == 10


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    assert broken_links(page) == []


def test_a_missing_file_or_heading_is_a_broken_link(tmp_path):
    pages = {
        "a.md": "# ที่นี่\n[1](#ที่นี่) [2](#gone) [3](b.md#the-labs-folder) [4](b.md#code) ![5](c.png)",
        "b.md": "## The lab's `folder`\n```sh\n# code\n```",
    }
    broken = broken_links(write(tmp_path, pages) / "a.md")
    assert broken == [("a.md", "gone"), ("b.md", "code"), ("c.png", "")]


def test_the_readme_links_to_every_page():
    assert set(PAGES) - {path for path, _ in links(README)} == {README}


def test_the_page_on_classes_can_be_followed(tmp_path):
    follow((ROOT / "docs/classes.md").read_text(encoding="utf-8"), tmp_path)
