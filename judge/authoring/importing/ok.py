"""An OK assignment: a `.ok` file that names the students' file, its doctests and `tests/*.py`."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from textwrap import dedent
from typing import Any

from judge.authoring.importing.model import Imported, is_inside, read_text, unreadable
from judge.authoring.importing.otter import NOTEBOOK_LIMITS, code_of, read_notebook
from judge.authoring.importing.questions import (
    Question,
    Test,
    add_files,
    as_lab,
    constants,
    parse,
)
from judge.authoring.importing.starter_file import docstring_questions
from judge.i18n import _
from judge.kinds.doctests.session import traceback

_BARE_EXCEPTION = re.compile(r"(?m)^((?:>>>|\.\.\.) .*\n)(\w*Error|StopIteration)$")


def read(path: Path, lab: str) -> Imported | None:
    settings = [path] if path.suffix == ".ok" else sorted(path.glob("[!.]*.ok"))
    if not settings:
        return None
    try:
        config = json.loads(read_text(settings[0]))
    except ValueError as error:
        raise unreadable(settings[0], error) from None
    folder, left_out = settings[0].parent, list[str]()
    sources = [folder / name for name in config.get("src", ())]
    own = [f for f in sources if f.suffix in (".py", ".ipynb") and is_inside(f, folder)]
    if not own:
        raise unreadable(settings[0], _("Its `src` names no Python file that is there."))
    questions: list[Question] = []
    for pattern, form in config["tests"].items():
        pattern, _colon, only = pattern.partition(":")
        for file in (each for each in sorted(folder.glob(pattern)) if is_inside(each, folder)):
            if form == "ok_test":
                questions += _suites(file, left_out)
            elif form == "doctest":
                found = docstring_questions(read_text(file), file, left_out)
                questions += [each for each in found if only in ("", each.name)]
            else:
                left_out.append(_not_python(file.name, form))
    imported = as_lab("OK", _scored(questions, config, left_out), left_out)
    top: dict[str, Any] = {"title": config.get("name") or lab, "file": own[0].stem}
    if own[0].suffix == ".ipynb":
        top["limits"] = NOTEBOOK_LIMITS
        imported.files["starter.py"] = code_of(read_notebook(own[0])["cells"]).encode()
    else:
        imported.files["starter.py"] = read_text(own[0]).encode()
    message = _("{file}: only the first file of `src` has a starter. Name the rest in `hand_in`.")
    left_out += [message.format(file=file.name) for file in sources if file != own[0]]
    add_files(imported, folder, _needed(folder, own, str(imported.bank)))
    imported.bank = top | imported.bank
    return imported


def _scored(
    questions: list[Question], config: dict[str, Any], left_out: list[str]
) -> list[Question]:
    """OK scores only its `default_tests`, and in their order."""
    if not (names := config.get("default_tests")):
        return questions
    tests = {question.name: question.name.partition(" suite ")[0] for question in questions}
    if rest := [name for name in dict.fromkeys(tests.values()) if name not in names]:
        left_out.append(_("Not among `default_tests`: {names}.").format(names=", ".join(rest)))
    return [each for name in names for each in questions if tests[each.name] == name]


def _suites(file: Path, left_out: list[str]) -> Iterator[Question]:
    """A test's points are shared by its scored suites, each of which is all or nothing."""
    test = constants(parse(read_text(file), file), file, "test").get("test", {"suites": []})
    scored = [suite for suite in test["suites"] if suite.get("scored", True)]
    for number, suite in enumerate(test["suites"], 1):
        name = file.stem + f" suite {number}" * (len(test["suites"]) > 1)
        if (form := suite.get("type", "doctest")) != "doctest":
            left_out.append(_not_python(name, form))
            continue
        cases = [case for case in suite["cases"] if "# locked" not in case["code"]]
        if len(cases) < len(suite["cases"]):
            message = _(
                "{name}: the answers of {count} of its cases are locked. Unlock them first."
            )
            left_out.append(message.format(name=name, count=len(suite["cases"]) - len(cases)))
        points = test.get("points", 1) / len(scored) if suite.get("scored", True) else 0
        tests = [
            Test(_session(suite, case), points / len(cases), case.get("hidden", False))
            for case in cases
        ]
        yield Question(name, tests, all_or_nothing=True)


def _session(suite: dict[str, Any], case: dict[str, Any]) -> str:
    parts = (suite.get("setup", ""), case["code"], suite.get("teardown", ""))
    text = "".join(dedent(part).strip() + "\n" for part in parts if part.strip())
    return _BARE_EXCEPTION.sub(lambda found: found[1] + traceback(found[2]).rstrip(), text)


def _needed(folder: Path, own: list[Path], tests: str) -> list[Path]:
    """The files and folders beside the students' that their code or the tests name."""
    text, needed = tests + "".join(map(read_text, own)), []
    others = [p for p in sorted(folder.iterdir()) if p not in own and p.suffix != ".ok"]
    others = [p for p in others if p.stem not in ("ok", "tests", "construct_check")]
    while found := [p for p in others if p not in needed and re.search(_mention(p), text)]:
        needed += found
        text = "".join(read_text(p) for p in found if p.suffix == ".py")
    return needed


def _mention(path: Path) -> str:
    if path.suffix == ".py":
        return rf"\b(from|import) {re.escape(path.stem)}\b"
    return rf"""['"/]{re.escape(path.name)}['"/\\]"""


def _not_python(name: str, form: str) -> str:
    return _("{name}: a test of the type `{type}` is no Python doctest.").format(
        name=name, type=form
    )
