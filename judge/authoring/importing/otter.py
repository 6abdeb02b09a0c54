"""An Otter assignment: a master notebook, a notebook that carries its tests, or test files."""

import ast
import json
import re
from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path
from typing import Any

from judge.authoring.importing.model import Imported, read_mapping, read_text, unreadable
from judge.authoring.importing.questions import (
    Question,
    Test,
    add_files,
    as_lab,
    constant,
    constants,
    parse,
)
from judge.i18n import _
from judge.kinds.doctests.session import prompted

NOTEBOOK_LIMITS = {"cpu_seconds": 30, "memory_mb": 2048}
"""Otter has none, and a notebook is run again for each case."""
_Cell = dict[str, Any]
_BLOCK = re.compile(
    r"(?:```otter\s+)?#\s*(?:(BEGIN|END) (QUESTION|SOLUTION|TESTS|PROMPT)|ASSIGNMENT CONFIG)\s*$",
    re.IGNORECASE | re.MULTILINE,
)
_TEST_CONFIG = re.compile(
    r"(?is)\A[^\n]*# BEGIN TEST CONFIG[^\n]*\n(.*?)[^\n]*# END TEST CONFIG.*?\n"
)
_IGNORED = re.compile(r"(?ims)^[^\n]*# ?BEGIN IGNORE.*?# ?END IGNORE *\n?|^[^\n]*# ?IGNORE *$\n?")
_PROMPT = re.compile(r"(?im)^.*# ?(BEGIN|END) PROMPT *$\n?")
_CASE_KEYS = ("name", "points", "hidden", "success_message", "failure_message")


def read(path: Path, lab: str) -> Imported | None:
    if path.suffix == ".ok" or any(path.glob("*.ok")):
        return None
    notebooks = [path] if path.suffix == ".ipynb" else sorted(path.glob("[!.]*.ipynb"))
    books = {file: read_notebook(file) for file in notebooks}
    for file, book in books.items():
        if any(_BLOCK.match(_text(cell)) for cell in book["cells"] if cell["cell_type"] != "code"):
            return _from_master(file, book)
    left_out: list[str] = []
    tests = path / "tests" if (path / "tests").is_dir() else path
    files = [path] if path.suffix == ".py" else sorted(tests.glob("[!.]*.py"))
    found = [_question(text, f, left_out) for f in files if _is_test(text := read_text(f))]
    for file, book in books.items() if not found else ():
        for name, test in book.get("metadata", {}).get("otter", {}).get("tests", {}).items():
            source = test if isinstance(test, str) else f"test = {test!r}"
            found.append(_question(source, f"{file}: {name}", left_out))
    if not found:
        return None
    imported = as_lab("Otter", found, left_out)
    add_files(imported, path / "files", sorted(path.glob("files/*")))
    if (config := path / "otter_config.json").is_file():
        _add_seed(imported, json.loads(read_text(config)))
    if not any(test.hidden for question in found for test in question.tests):
        left_out.append(_("No test is hidden. If this is the students' copy, import the master."))
    named = {"file": notebooks[0].stem} if len(notebooks) == 1 else {}
    imported.bank = named | {"limits": NOTEBOOK_LIMITS} | imported.bank
    return imported


def _add_seed(imported: Imported, config: dict[str, Any]) -> None:
    if name := config.get("seed_variable"):
        message = _("The seed in `{name}`: each notebook keeps the value that it gives it.")
        imported.left_out.append(message.format(name=name))
    elif config.get("seed") is not None:
        imported.bank = {"doctests": {"seed": config["seed"]}} | imported.bank


def read_notebook(file: Path) -> dict[str, Any]:
    try:
        book: dict[str, Any] = json.loads(read_text(file))
    except ValueError as error:
        raise unreadable(file, error) from None
    return book


def code_of(cells: list[_Cell]) -> str:
    """The code cells as one file, without IPython's own commands."""
    texts = (_text(cell) for cell in cells if cell["cell_type"] == "code")
    texts = (re.sub(r"(?m)^[%!].*\n?", "", text).strip("\n") for text in texts)
    return "\n".join(f"# %%\n{text}\n" for text in texts if text)


def _text(cell: _Cell) -> str:
    return "".join(cell["source"]).replace("\r\n", "\n")


def _is_test(source: str) -> bool:
    is_ok_format = re.search(r"(?m)^test\s*=\s*\{", source) and "suites" in source
    return bool(is_ok_format or re.search(r"(?m)^OK_FORMAT\s*=", source))


def _question(source: str, place: object, left_out: list[str]) -> Question:
    """A test file, in either of Otter's formats."""
    tree = parse(source, place)
    settings = constants(tree, place, "test", "name", "points", "all_or_nothing")
    if "test" in settings:
        settings = settings["test"]
        cases = [{"hidden": True} | case for suite in settings["suites"] for case in suite["cases"]]
    else:
        cases = [*_decorated(tree, place)]
    return _with_points(settings, cases, left_out)


def _decorated(tree: ast.Module, place: object) -> Iterator[dict[str, Any]]:
    """Each `@test_case` function, after the helpers and imports that its file has."""
    helpers, tests = [], []
    for each in tree.body:
        text = ast.unparse(each)
        if isinstance(each, ast.FunctionDef) and re.match(r"@[\w.]*test_case\(", text):
            tests.append(each)
        elif not re.match(r"(from|import) otter|(OK_FORMAT|name|points|all_or_nothing) =", text):
            helpers.append(prompted(text))
    for test in tests:
        call = test.decorator_list.pop(0)
        assert isinstance(call, ast.Call)
        given = dict(zip(_CASE_KEYS, call.args, strict=False))
        given |= {str(each.arg): each.value for each in call.keywords}
        settings = {key: constant(value, place) for key, value in given.items()}
        yield settings | {"code": "".join(helpers) + _calling(test)}


def _calling(test: ast.FunctionDef) -> str:
    """Otter passes each parameter the student's variable of that name."""
    names = ("globals()" if each.arg == "env" else each.arg for each in test.args.args)
    call = f">>> {test.name}({', '.join(names)})  # doctest: +IGNORE_OUTPUT\n"
    return prompted(ast.unparse(test)) + call


def _with_points(
    settings: dict[str, Any], cases: list[dict[str, Any]], left_out: list[str]
) -> Question:
    """The cases without points share what is left of the question's, which are 1 by default."""
    name, total = str(settings["name"]), settings.get("points")
    points = [case.get("points") for case in cases]
    if isinstance(total, dict):
        total = total.get("each", 1) * len(cases)
    if isinstance(total, list):
        points, total = [own for own, _case in zip(total, cases, strict=True)], None
    given = sum(filter(None, points))
    left = max(0, total - given) if total is not None else 0 if given else 1
    share = left / (points.count(None) or 1)
    if any(case.get("success_message") or case.get("failure_message") for case in cases):
        message = _(
            "{name}: its messages for success and failure. A known mistake can have a hint."
        )
        left_out.append(message.format(name=name))
    tests = [
        Test(
            case["code"], share if own is None else own, bool(case.get("hidden")), case.get("name")
        )
        for case, own in zip(cases, points, strict=True)
    ]
    return Question(name, tests, bool(settings.get("all_or_nothing")))


def _from_master(file: Path, book: dict[str, Any]) -> Imported:
    if book.get("metadata", {}).get("kernelspec", {}).get("language", "python") != "python":
        raise unreadable(file, _("Only notebooks in Python can be imported."))
    config: dict[str, Any] = {}
    asked: list[tuple[dict[str, Any], list[dict[str, Any]]]] = []
    code, statement, inside = [], [], set[str]()
    for number, cell in enumerate(book["cells"], 1):
        text, place = _text(cell), f"{file}, " + _("cell {number}").format(number=number)
        if cell["cell_type"] != "code" and (mark := _BLOCK.match(text)):
            settings, block = text[mark.end() :].rstrip("`\n"), (mark[2] or "").upper()
            if not block:
                config = read_mapping(settings, place)
            elif mark[1].upper() == "END":
                inside.discard(block)
            else:
                inside.add(block)
                asked += [(read_mapping(settings, place), [])] if block == "QUESTION" else []
        elif re.match(r"(?i)\s*## ?ignore ?##", text) or not text.strip():
            continue
        elif cell["cell_type"] != "code":
            statement += [] if inside & {"SOLUTION", "TESTS"} else [text]
        elif "TESTS" in inside:
            ok_format = (config.get("tests") or {}).get("ok_format", True)
            asked[-1][1].append(_test_cell(cell, ok_format, place))
        elif "PROMPT" not in inside:
            code.append(cell | {"source": _IGNORED.sub("", text)})
    left_out: list[str] = []
    if by_hand := [str(settings["name"]) for settings, _tests in asked if settings.get("manual")]:
        left_out.append(_("Marked by hand: {names}.").format(names=", ".join(by_hand)))
    questions = [_with_points(*each, left_out) for each in asked if each[1]]
    imported = as_lab("Otter", questions, left_out)
    names = (*config.get("files", ()), *config.get("autograder_files", ()))
    add_files(imported, file.parent, [file.parent / name for name in names])
    generate = config.get("generate")
    _add_seed(imported, generate if isinstance(generate, dict) else {})
    if "seed" in config:
        _add_seed(imported, {"seed_variable": config["seed"].get("variable")})
    imported.bank = {"file": file.stem, "limits": NOTEBOOK_LIMITS} | imported.bank
    blank: _Cell = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    solution = [blank | {"source": _solved(cell["source"])} for cell in code]
    notebook = {"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": solution}
    imported.files |= {
        "solution.ipynb": json.dumps(notebook, indent=1, ensure_ascii=False).encode(),
        "starter.py": code_of(
            [cell | {"source": _unsolved(cell["source"])} for cell in code]
        ).encode(),
        "statement.md": "\n\n".join(statement).encode() + b"\n",
    }
    return imported


def _test_cell(cell: _Cell, ok_format: bool, place: str) -> dict[str, Any]:
    text = _IGNORED.sub("", _text(cell))
    settings = {"hidden": bool(re.match(r"(?i)\s*#.*\bhidden\b", text))}
    if found := _TEST_CONFIG.match(text):
        settings, text = read_mapping(found[1], place), text[found.end() :]
    body = parse(text, place).body
    if not ok_format:
        return settings | {
            "code": _calling(next(s for s in body if isinstance(s, ast.FunctionDef)))
        }
    output = "".join(
        "".join(each.get("text") or each.get("data", {}).get("text/plain", ""))
        for each in cell.get("outputs", ())
    )
    want = "".join(f"{line or '<BLANKLINE>'}\n" for line in output.splitlines())
    return settings | {"code": "".join(prompted(ast.unparse(each)) for each in body) + want}


def _solved(code: str) -> str:
    return re.sub(r"(?ims)^[^\n]*# ?BEGIN PROMPT.*?# ?END PROMPT *$\n?", "", code)


def _unsolved(code: str) -> str:
    """A cell as students get it, with `...` for what the master marks as the solution."""
    kept, lines = [], iter(_PROMPT.sub("", code).split("\n"))
    for line in lines:
        mark = re.search(r"(?i)# ?(?:(BEGIN )?SOLUTION( NO PROMPT)?|(SEED))\s*$", line)
        if mark and mark[1]:
            list(takewhile(lambda each: not re.search(r"(?i)# ?END SOLUTION", each), lines))
        if not mark:
            kept.append(line)
        elif not (mark[2] or mark[3]):
            start = re.match(r"\s*(?:[\w, ]+ = )?", line)
            kept.append(f"{start[0] if start else ''}...")
    return "\n".join(kept)
