"""The questions of Otter, OK and a starter file, and the bank of doctest cases that they make."""

import ast
import re
import textwrap
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from msgspec import Struct

from judge.authoring.importing.model import Imported, is_inside, read_bytes, unreadable
from judge.bank.files import CLUTTER
from judge.i18n import _
from judge.kinds.doctests.session import BadSession, needs_reference, read_session
from judge.languages.registry import language_of


class Test(Struct):
    session: str
    points: float | None = None
    hidden: bool = False
    name: str | None = None
    rules: dict[str, Any] = {}
    """Keys to add to its case."""


class Question(Struct):
    name: str
    tests: list[Test]
    all_or_nothing: bool = False


def as_lab(source: str, questions: Iterable[Question], left_out: list[str]) -> Imported:
    """A case for each test, and a group for each question that is all or nothing."""
    cases: dict[str, dict[str, Any]] = {}
    groups = {}
    for question in questions:
        together = question.all_or_nothing and len(question.tests) > 1
        for number, test in enumerate(question.tests, 1):
            name = test.name or question.name + f" - {number}" * (len(question.tests) > 1)
            name = f"{name} ({len(cases) + 1})" if name in cases else name
            try:
                session = _self_sufficient(test.session)
            except BadSession as bad:
                left_out.append(f"{name}: {bad}")
                continue
            case: dict[str, Any] = {"name": name, "points": _plain(test.points)}
            if together:
                groups[question.name] = {
                    "points": _plain(sum(t.points or 0 for t in question.tests))
                }
                case = {"name": name, "group": question.name}
            cases[name] = case | {"visible": not test.hidden, **test.rules, "doctest": session}
    bank = ({"groups": groups} if groups else {}) | {"cases": [*cases.values()]}
    return Imported(source, bank, left_out=left_out)


def _plain(points: float | None) -> float:
    points = round(1 if points is None else points, 9)
    return int(points) if points % 1 == 0 else points


def _self_sufficient(session: str) -> str:
    """For these graders an output that is left out means that there must be none."""
    text = re.sub(r"(?m)[ \t]+$", "", textwrap.dedent(session).expandtabs()).strip("\n") + "\n"
    if not (examples := read_session(text)):
        raise BadSession(0, _("There is no statement here. Begin each with `>>> `."))
    return text + ">>> 'no error'\n'no error'\n" * needs_reference(examples)


def parse(source: str, place: object) -> ast.Module:
    try:
        return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        raise unreadable(place, error) from None


def constants(tree: ast.Module, place: object, *names: str) -> dict[str, Any]:
    """What a test file assigns to these names. It is read, and never run."""
    found = {}
    for each in tree.body:
        if isinstance(each, ast.Assign) and (name := ast.unparse(each.targets[0])) in names:
            found[name] = constant(each.value, place)
    return found


def constant(node: ast.expr, place: object) -> Any:
    try:
        return ast.literal_eval(node)
    except ValueError:
        cause = _("Line {line} computes a value. Write the value itself.")
        raise unreadable(place, cause.format(line=node.lineno)) from None


def add_files(lab: Imported, folder: Path, paths: Iterable[Path]) -> None:
    """Carry over the files that the code reads or imports."""
    for path in paths:
        found = [file for file in (path, *sorted(path.rglob("*"))) if is_inside(file, folder)]
        if not found:
            lab.left_out.append(_("{file} is not in the assignment's folder.").format(file=path))
        for file in found:
            name = file.resolve().relative_to(folder.resolve())
            if file.suffix == ".ipynb" or any(p[0] == "." or p in CLUTTER for p in name.parts):
                continue
            lab.files[name.as_posix()] = read_bytes(file)
            key = "provides" if language_of(file.name) == "python" else "data"
            lab.bank = {key: []} | lab.bank
            lab.bank[key].append(name.as_posix())
