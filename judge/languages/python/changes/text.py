"""A Python source, and where its nodes, switches and gaps are in it."""

import ast
import warnings
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

from judge.languages.variants import Switch

_ATOMS = (ast.Name, ast.Constant, ast.Call, ast.Subscript, ast.Attribute, ast.List, ast.ListComp)


class Text:
    """A source, and where its nodes are in it."""

    def __init__(self, text: str, tree: ast.Module) -> None:
        self.data, self.tree = text.encode(), tree
        self.lines = self.data.split(b"\n")
        self.starts = [0, 0, *accumulate(len(line) + 1 for line in self.lines)]

    def span(self, node: Any) -> tuple[int, int]:
        starts = self.starts
        return starts[node.lineno] + node.col_offset, starts[node.end_lineno] + node.end_col_offset

    def __call__(self, node: ast.AST) -> str:
        start, end = self.span(node)
        return self.data[start:end].decode()

    def atom(self, node: ast.AST) -> str:
        return self(node) if isinstance(node, _ATOMS) else f"({self(node)})"

    def indent(self, statement: ast.stmt) -> str | None:
        """None unless it begins its line."""
        before = self.lines[statement.lineno - 1][: statement.col_offset]
        return None if before.strip() else before.decode()

    def switch(self, node: ast.stmt, block: Sequence[ast.stmt]) -> Switch | None:
        """That of a simple statement. One that shares its line with another has none."""
        indent, rest = self.indent(node), self.lines[last_line(node) - 1][node.end_col_offset :]
        if rest.lstrip(b" \t;")[:1] not in (b"", b"#") or (indent is None and len(block) > 1):
            return None
        if indent is None:  # As in `if done: return`.
            line = self.lines[node.lineno - 1]
            indent = "\n" + line[: len(line) - len(line.lstrip())].decode() + " "
        return Switch(*self.span(node), "statement", indent)

    def gap(self, line: int, indent: str) -> Switch:
        """The place for a statement before this line."""
        return Switch(self.starts[line], self.starts[line], "gap", indent)

    def opening(self, body: Sequence[ast.stmt]) -> Switch | None:
        """The gap at the start of a function's body, after its docstring and its `global`."""
        first = next((each for each in body if not is_inert(each)), body[-1])
        indent = self.indent(first)
        line = min(each.lineno for each in (first, *getattr(first, "decorator_list", ())))
        return None if indent is None else self.gap(line, indent)


def parse(text: str) -> ast.Module | None:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return ast.parse(text)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            return None


def last_line(node: Any) -> int:
    line: int = node.end_lineno
    return line


def called(node: ast.AST) -> str:
    function = getattr(node, "func", None)
    return getattr(function, "id", "") or getattr(function, "attr", "")


def fields_in(code: ast.AST, owner: str = "") -> list[str]:
    """The attributes that it names and does not call: of any object, or of the variable `owner`."""
    nodes = [*ast.walk(code)]
    methods = {each.func for each in nodes if isinstance(each, ast.Call)}
    fields = (each for each in nodes if isinstance(each, ast.Attribute) and each not in methods)
    return [*dict.fromkeys(n.attr for n in fields if owner in ("", getattr(n.value, "id", "")))]


def is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def is_inert(node: ast.stmt) -> bool:
    declares = isinstance(node, ast.Global | ast.Nonlocal | ast.Import | ast.ImportFrom)
    return declares or is_docstring(node)
