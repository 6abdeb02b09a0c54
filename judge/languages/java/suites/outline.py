"""Divide Java source into its imports, types, fields and methods, even where it has errors."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from judge.languages.java.sources import code_only

_MARKS = re.compile(r"[(){};]")
_ANNOTATION = re.compile(r"@(?!interface)([\w.]+)(?:\s*\([^()]*\))?")
_TYPE = re.compile(r"(?<![.\w])(class|interface|enum|record)\s+([\w$]+)")
_MOST_DEPTH = 20


class Piece(NamedTuple):
    kind: Literal["import", "type", "field", "method"]
    owner: str
    names: frozenset[str]
    start: int
    """Just after the piece before it, so its comments are part of it."""
    body: int
    """Where its opening brace is, or else its end."""
    end: int
    annotations: frozenset[str]


@lru_cache(64)
def pieces(text: str) -> list[Piece]:
    """A type comes before its members. There are none if the brackets do not pair up."""
    code, opened, closing = code_only(text), [], {}
    for mark in re.finditer(r"[{}]", code):
        if mark[0] == "{":
            opened.append(mark.start())
        elif opened:
            closing[opened.pop()] = mark.start()
        else:
            return []
    return [] if opened else [*_within(code, closing, "", 0, len(code), 0)]


def _within(
    code: str, closing: dict[int, int], owner: str, start: int, end: int, depth: int
) -> Iterator[Piece]:
    at, brackets, head = start, 0, ""
    while depth < _MOST_DEPTH and (mark := _MARKS.search(code, at, end)):
        head += "" if brackets else code[at : mark.start()]  # What is in brackets is left out.
        at = closing[mark.start()] + 1 if mark[0] == "{" else mark.end()
        if mark[0] in "()":
            brackets = max(0, brackets + (1 if mark[0] == "(" else -1))
            head += mark[0] if brackets == (mark[0] == "(") else ""
            continue
        bare = _ANNOTATION.sub(" ", head)
        if brackets or (mark[0] == "{" and "=" in bare):
            continue
        marks = frozenset(name.rpartition(".")[2] for name in _ANNOTATION.findall(head))
        place = start, mark.start() if mark[0] == "{" else at, at, marks
        if mark[0] == "{" and (found := _TYPE.search(bare)):
            yield Piece("type", owner, frozenset([found[2]]), *place)
            inside = mark.end()
            if found[1] == "enum":  # Its constants are left alone.
                inside = code.find(";", inside, at) + 1 or at
            yield from _within(code, closing, found[2], inside, at - 1, depth + 1)
        elif mark[0] == "{":
            yield Piece("method", owner, frozenset(re.findall(r"([\w$]+)\s*\(", bare)[:1]), *place)
        elif owner and bare.strip():
            names = re.findall(
                r"([\w$]+)[\s\[\]]*[=,(]", re.sub(r"<[^=]*>|(?<==)[^,]*", " ", bare + "=")
            )
            yield Piece(
                "field", owner, frozenset(names or re.findall(r"[\w$]+", bare)[-1:]), *place
            )
        elif bare.split()[:1] == ["import"]:
            yield Piece("import", "", frozenset([bare.rpartition(".")[2].strip()]), *place)
        start, head = at, ""
