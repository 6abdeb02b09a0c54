"""What is known of the code in which changes are looked for, and the changes found so far."""

import ast
import re
from collections.abc import Iterable
from typing import Annotated, Any

from msgspec import Meta, Struct

from judge.languages.python.changes.text import Text, called, last_line
from judge.languages.variants import Change, Clues, Switch
from judge.results import PlaceKind

Offer = tuple[int, PlaceKind, Iterable[str]]
"""A rank, a kind, and texts to stand in place of a node."""
SIZED = {"list", "tuple", "str", "dict", "set", "deque"}
NUMBERS = {"int", "float"}
_MOST_LINES, MOST_NAMES = 3, 12


class Seen(Struct, frozen=True):
    """What the failing run did."""

    lines: set[int] = set()
    types: dict[str, set[str]] = {}
    """The names of the types that each variable had."""
    failing_line: int = 0
    missing: Annotated[str, Meta(pattern=r"^\w{0,100}\Z")] = ""
    """The variable that had no value, if that was the error."""


class Finder:
    def __init__(self, text: Text, seen: Seen, clues: Clues) -> None:
        self.text, self.seen, self.clues = text, seen, clues
        self.found: dict[tuple[int, int, str], Change] = {}
        self.names: list[str] = []
        self.own: list[str] = []
        """Those that a change may set. Setting another would make it local in every variant."""
        self.function: ast.FunctionDef | None = None
        self.fields: list[str] = []
        """In a method, the attributes of `self` that its class names."""
        self.switch: Switch | None = None
        self.in_string = False
        self.functions = [each for each in text.tree.body if isinstance(each, ast.FunctionDef)]
        answer = repr(clues.expected)
        is_plain = re.fullmatch(r"-?[01]|True|False|None|[][(){}'0]{2,4}", answer)
        self.answers = [answer] if is_plain else []

    def add(self, rank: int, kind: PlaceKind, span: tuple[int, int], new: str, *lines: int) -> None:
        (start, end), data = span, self.text.data
        if len(lines) > _MOST_LINES or (self.in_string and re.search(r"""['":!{}]""", new)):
            return
        if data[start:end] == new.encode():
            return
        if start < end:  # As in `return[x]`.
            new = (
                " " * data[start - 1 : start].isalnum() + new + " " * data[end : end + 1].isalnum()
            )
        rank = max(1, rank - (self.seen.failing_line in lines))
        known = self.found.get((start, end, new))
        if not known or rank < known.rank:
            self.found[start, end, new] = Change(rank, start, end, new, kind, lines, self.switch)

    def offer(self, node: Any, offers: Iterable[Offer]) -> None:
        span, lines = self.text.span(node), range(node.lineno, node.end_lineno + 1)
        for rank, kind, texts in offers:
            for new in texts:
                self.add(rank, kind, span, new, *lines)

    def insert(
        self, gap: Switch | None, line: int, rank: int, kind: PlaceKind, texts: Iterable[str]
    ) -> None:
        """Add statements in a gap beside `line`. A `pass` that follows the gap is their place."""
        self.switch = gap
        if not gap:
            return
        if self.text.data.startswith(f"{gap.indent}pass\n".encode(), gap.start):
            line = self.text.starts.index(gap.start, 1)
        for new in texts:
            self.add(rank, kind, gap[:2], f"{gap.indent}{new}\n", line)

    def may_be(self, node: ast.AST | str, kinds: set[str]) -> bool:
        name = node.id if isinstance(node, ast.Name) else node
        if isinstance(name, str):
            return bool(self.seen.types.get(name, kinds) & kinds)
        if isinstance(node, ast.Call) and called(node) in ("len", "index", "count", "int"):
            return "int" in kinds
        if isinstance(node, ast.BinOp):
            return isinstance(node.op, ast.Mult) or self.may_be(node.left, kinds)
        if isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice):
            return "list" in kinds
        if isinstance(node, ast.List | ast.ListComp | ast.Tuple | ast.JoinedStr):
            return "list" in kinds
        if isinstance(node, ast.Constant):
            return type(node.value).__name__ in kinds
        return isinstance(node, ast.Call | ast.Subscript | ast.Attribute | ast.IfExp)

    def named(self, kinds: set[str]) -> list[str]:
        return [name for name in self.names if self.may_be(name, kinds)]

    def values(self) -> list[str]:
        """What may be returned, or be given to a variable."""
        lengths = (f"len({name})" for name in self.named(SIZED) if name in self.seen.types)
        return [*self.answers, *self.names, *lengths]

    def has_run(self, node: ast.stmt | ast.expr) -> bool:
        return any(line in self.seen.lines for line in range(node.lineno, last_line(node) + 1))
