"""A Python file whose docstrings have doctests."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from judge.authoring.importing.model import Imported, read_text
from judge.authoring.importing.questions import Question, Test, as_lab, parse
from judge.i18n import _

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_CONSTRUCTS = {
    "For": "for",
    "While": "while",
    "If": "if",
    "IfExp": "if",
    "Lambda": "lambda",
    "ListComp": "comprehension",
    "Recursion": "recursion",
    "Mod": "%",
    "Pow": "**",
    "Mult": "*",
    "FloorDiv": "//",
    "Slice": "slice",
}
_CHECK = re.compile(
    r"""(?mx)^[ ]*>>>[ ]check\(\w+,\s*(?:\.\.\.\s*)?['"](\w+)['"],
    [\s.]*\[([^]]*)\]\).*\n[ ]*True$"""
)


def read(path: Path, lab: str) -> Imported | None:
    if not (path.suffix == ".py" and path.is_file() and ">>>" in (text := read_text(path))):
        return None
    left_out: list[str] = []
    if not (questions := [*docstring_questions(text, path, left_out)]):
        return None
    imported = as_lab("doctest", questions, left_out)
    imported.bank = {"file": path.stem} | imported.bank
    imported.files["starter.py"] = text.encode()
    return imported


def docstring_questions(text: str, file: Path, left_out: list[str]) -> Iterator[Question]:
    """A question of one point for each docstring that has a statement."""
    for name, node in _documented(parse(text, file), ""):
        session = ast.get_docstring(node) or ""
        if re.search(r"(?m)^\s*>>> ", session):
            session, rules = _with_rules(name, session, left_out)
            yield Question(name or file.stem, [Test(session, 1, rules=rules)])


def _documented(node: Any, name: str) -> Iterator[tuple[str, Any]]:
    yield name, node
    for each in node.body if isinstance(node, ast.Module | ast.ClassDef) else ():
        if isinstance(each, _DEFINITIONS):
            yield from _documented(each, f"{name}.{each.name}".lstrip("."))


def _with_rules(name: str, session: str, left_out: list[str]) -> tuple[str, dict[str, Any]]:
    """OK's `construct_check` reads the student's source, which is what a bank's `rules` do."""
    if "construct_check" not in session:
        return session, {}
    forbidden = []
    for function, listed in _CHECK.findall(session):
        for word in re.findall(r"\w+", listed):
            if function == name and (word in _CONSTRUCTS or word.islower()):
                forbidden.append(_CONSTRUCTS.get(word, word))
            else:
                message = _("{name}: no rule forbids `{word}` in {function}.")
                left_out.append(message.format(name=name, word=word, function=function))
    session = re.sub(r"(?m)^.*import.*\n", _unless_check, _CHECK.sub("", session))
    rules = {"function": name, "rules": {"forbid": [*dict.fromkeys(forbidden)]}}
    return session, rules if forbidden else {}


def _unless_check(line: re.Match[str]) -> str:
    return "" if "construct_check" in line[0] else line[0]
