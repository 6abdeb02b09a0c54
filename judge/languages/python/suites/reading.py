"""What the text of a Python suite tells: its helpers, its definitions and the names it tests."""

import ast
import builtins
import re
import sys
from collections.abc import Collection, Iterator
from functools import lru_cache
from importlib.machinery import PathFinder
from itertools import accumulate
from pathlib import PurePosixPath
from site import getsitepackages
from typing import NamedTuple

from judge.languages.python.changes.text import parse
from judge.languages.suites.model import Suite
from judge.languages.suites.session import Member

_IMPLICIT = re.compile(r"(?i)test|set_?up|tear_?down|async|pytest|load_tests|_\w+__$")
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class Wanted(NamedTuple):
    """What a suite takes from one of the modules that it tests."""

    names: list[str]
    at_import: list[str]
    """Those without which a file of tests would not load."""
    starred: list[str]
    """All that `import *` may bring in: what the tests use and do not define."""
    loads_early: bool


@lru_cache(64)
def parsed(text: str) -> ast.Module:
    """An empty module for a file with an error, which its harness will name."""
    return parse(text) or ast.Module([], [])


def imported(text: str) -> Iterator[str]:
    """Every dotted name that may be a module which the text imports."""
    for node in ast.walk(parsed(text)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module or ''}.{alias.name}".lstrip(".") for alias in node.names)
        elif isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) == "pytest_plugins":
            yield from re.findall(r"[\w.]+", ast.unparse(node.value))


def helpers(name: str, text: str, others: Collection[str]) -> Iterator[str]:
    modules = [module.split(".") for module in imported(text)]
    for folder in PurePosixPath(name).parents:
        found = [folder / "conftest.py", folder / "__init__.py"]
        for parts in modules:
            for end in range(1, len(parts) + 1):
                path = folder.joinpath(*parts[:end])
                found += [path.with_name(f"{path.name}.py"), path / "__init__.py"]
        yield from (each for each in map(str, found) if each in others)


def used(name: str, text: str, others: Collection[str]) -> Iterator[str]:
    """The scripts that it names, and the modules that it imports and that are not installed."""
    folders = (*PurePosixPath(name).parents, PurePosixPath("src"))

    def found(module: str) -> str | None:
        paths = (f"{folder / module.replace('.', '/')}.py" for folder in folders)
        return next((path for path in paths if path in others), None)

    for script in re.findall(r"""["'\s/]([\w-]+)\.py["'\s]""", re.sub("#.*", "", text)):
        yield found(script) or f"{script}.py"
    for node in ast.walk(parsed(text)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            for alias in node.names:
                module = getattr(node, "module", None) or alias.name
                if path := found(f"{module}.{alias.name}") or found(module):
                    yield path
                elif not _is_library(module.partition(".")[0]):
                    yield module.replace(".", "/") + ".py"


def _is_library(top: str) -> bool:
    return top in sys.stdlib_module_names or bool(PathFinder.find_spec(top, getsitepackages()))


def members(text: str) -> list[Member]:
    lines = text.split("\n")
    offsets = [0, *accumulate(len(line) + 1 for line in lines)]

    def within(owner: str, body: list[ast.stmt], after: int) -> Iterator[Member]:
        for node, following in zip(body, [*body[1:], None], strict=True):
            first = min(each.lineno for each in (node, *getattr(node, "decorator_list", ())))
            last = node.end_lineno or first
            alone = first > after and (following is None or following.lineno > last)
            # The comments around a hidden test are part of it.
            while first - 1 > after and lines[first - 2].strip()[:1] in ("#", ""):
                first -= 1
            while last < len(lines) and re.match(rf"\s{{{node.col_offset + 1},}}#", lines[last]):
                last += 1
            if alone and (names := _bound_by(node)):
                head = "\n".join(lines[first - 1 : node.lineno])
                implicit = "autouse" in head or (
                    not isinstance(node, ast.Import | ast.ImportFrom)
                    and (isinstance(node, _DEFINITIONS) or names & {"pytestmark", "__test__"})
                    and any(map(_IMPLICIT.match, names))
                )
                yield Member(owner, names, offsets[first - 1], offsets[last] - 1, bool(implicit))
            if isinstance(node, ast.ClassDef):
                yield from within(node.name, node.body, node.lineno)
            after = last

    body = parsed(text).body
    return [*within("", body, 0)] if body else []


def _bound_by(node: ast.stmt) -> frozenset[str]:
    if isinstance(node, _DEFINITIONS):
        return frozenset([node.name])
    if isinstance(node, ast.Import | ast.ImportFrom):
        return frozenset(alias.asname or alias.name.split(".")[0] for alias in node.names) - {"*"}
    if isinstance(node, ast.Assign | ast.AnnAssign):
        targets = node.targets if isinstance(node, ast.Assign) else [node.target]
        return frozenset(each.id for each in targets if isinstance(each, ast.Name))
    return frozenset()


def wanted(suite: Suite, subject: str) -> Wanted:
    stem = PurePosixPath(subject).stem
    names, at_import, starred, loads_early = set[str](), set[str](), set[str](), False
    for text in suite.code.values():
        tree, aliases = parsed(text), set()
        nodes = [*ast.walk(tree)]
        functions = (node for node in nodes if isinstance(node, ast.FunctionDef))
        late = {inner for node in functions for inner in ast.walk(node)}
        for node in (each for each in nodes if isinstance(each, ast.Import | ast.ImportFrom)):
            own = [a.asname or a.name for a in node.names if a.name.rpartition(".")[2] == stem]
            if isinstance(node, ast.ImportFrom) and (node.module or "").split(".")[-1] == stem:
                own = [alias.name for alias in node.names]
                names.update(own)
                at_import.update(own if node in tree.body else ())
                starred |= _unbound(nodes) if "*" in own else set()
            else:
                aliases.update(own)
            loads_early |= bool(own) and node not in late
        uses = (node for node in nodes if isinstance(node, ast.Attribute))
        names |= {node.attr for node in uses if aliases and ast.unparse(node.value) in aliases}
    names = {name for name in names | (starred - {*vars(builtins)}) if name[:2] not in ("*", "__")}
    return Wanted(sorted(names), sorted(at_import), sorted(starred), loads_early)


def _unbound(nodes: list[ast.AST]) -> set[str]:
    used = {node.id for node in nodes if isinstance(node, ast.Name)}
    for node in nodes:
        if isinstance(node, ast.stmt):
            used -= _bound_by(node)
        elif isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            used.discard(node.id)
        elif isinstance(node, ast.arg | ast.ExceptHandler):
            used.discard(node.arg if isinstance(node, ast.arg) else node.name or "")
    return {name for name in used if not name.startswith("__")}
