"""Turn C++ source into plain code for a parser, which cannot follow conditional directives.

Before a build nobody knows which branches the compiler will take, so each is read in result.
"""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

_COMMENT = r"//(?:\\\n|[^\n])* | /\*.*?(?:\*/|\Z)"
_LITERAL = r"""
      \b(?:u8|[uUL])?R"(?P<mark>[^\s()\\]{0,16})\(.*?(?:\)(?P=mark)"|\Z)
    | "(?:\\.|[^"\\\n])*"? | '(?:\\.|[^'\\\n])*'?
"""
# A number is matched so that the mark in 1'000 opens no literal.
_TOKEN = re.compile(
    rf"(?P<comment> {_COMMENT} | \\\n) | (?P<literal> {_LITERAL}) | \b\d[\w']* | [#\n]",
    re.VERBOSE | re.DOTALL,
)
_DIRECTIVE = re.compile(r"#\s*(\w*)(.*)")
_FALSE = re.compile(r"[\s(]*(?:0|false)[\s)]*(?:&&[^|?]*)?")
_INCLUDE = re.compile(r'#\s*include\s*(?:"([^"\n]*)"|<([^>\n]*)>)')
_LINE_MARKER = re.compile(r'^# \d+ "(.*)"[ \d]*$', re.MULTILINE)
_MOST_VARIANTS = 8
_MOST_OUTPUT = 8 << 20
"""In characters. The whole standard library takes about half of it."""


@dataclass(eq=False)
class _Branch:
    """One branch of a conditional, or the whole file."""

    parent: "_Branch | None" = None
    alternatives: list["_Branch"] = field(default_factory=list)
    """The live branches of the same conditional, in a list that they share."""
    live: bool = True
    """False under `#if 0`."""


class Directives:
    """A file's includes, and the variants of its code that its conditionals allow."""

    def __init__(self, text: str) -> None:
        self.includes: list[str] = []
        self.opening_includes: list[str] = []
        self._pieces: list[tuple[_Branch, str]] = []
        branch, opening = _Branch(), True
        self._branches = [branch]
        for start, piece in _split(text):
            directive = _DIRECTIVE.match(piece)
            self._pieces.append((branch, " " * len(piece) if directive else piece))
            was_live = branch.live
            if directive:
                branch = self._follow(branch, directive[1], directive[2])
            if not (was_live and branch.live and piece.strip()):
                continue
            line = text[start : start + len(piece)]
            header = included(line) if directive and directive[1] == "include" else None
            opening = opening and bool(header) and "<" in piece
            if header:
                self.includes.append(header)
                self.opening_includes += [header] if opening else []

    def _follow(self, branch: _Branch, name: str, condition: str) -> _Branch:
        """The branch that the lines after a directive are in."""
        if name in ("if", "ifdef", "ifndef"):
            parent, alternatives = branch, []
        elif branch.parent and name in ("elif", "elifdef", "elifndef", "else"):
            parent, alternatives = branch.parent, branch.alternatives
        else:
            return branch.parent if branch.parent and name == "endif" else branch
        new = _Branch(parent, alternatives, parent.live and not _FALSE.fullmatch(condition))
        if new.live:
            alternatives.append(new)
            self._branches.append(new)
        return new

    def variants(self) -> Iterator[str]:
        """The code with one branch of each conditional, until every branch has been in one.

        Comments, directives, other branches and the text of literals are blank, so that
        everything else keeps its offset.
        """
        seen: set[_Branch] = set()
        for _ in range(_MOST_VARIANTS):
            unseen = next((branch for branch in self._branches if branch not in seen), None)
            if unseen is None:
                return
            taken = self._choose(unseen, seen)
            seen |= taken
            yield "".join(code if each in taken else " " * len(code) for each, code in self._pieces)

    def _choose(self, wanted: _Branch | None, seen: set[_Branch]) -> set[_Branch]:
        """The branches that lead to `wanted`, and elsewhere unseen ones first."""
        taken = set()
        while wanted:
            taken.add(wanted)
            wanted = wanted.parent
        for branch in self._branches:
            choices = branch.alternatives
            if branch.parent in taken and branch is choices[0] and taken.isdisjoint(choices):
                taken.add(min(choices, key=seen.__contains__))
        return taken


def _split(text: str) -> Iterator[tuple[int, str]]:
    """Directives and the code between them, with their offsets; comments and literals blank."""
    parts: list[str] = []
    start, end, in_directive = 0, 0, False
    for token in _TOKEN.finditer(text):
        word = token[0]
        parts.append(text[end : token.start()])
        end = token.end()
        if word == ("\n" if in_directive else "#"):
            yield start, "".join(parts)
            parts, start, in_directive = [], token.start(), not in_directive
        elif token["comment"]:
            word = " " * len(word)
        elif token["literal"]:
            # One that is never closed has swallowed the end of its statement.
            word = ('""' if word[1:].endswith(("'", '"')) else ";").ljust(len(word))
        parts.append(word)
    yield start, "".join(parts) + text[end:]


def included(line: str) -> str | None:
    """The header that a line includes, if it does."""
    found = _INCLUDE.search(line)
    return (found[1] or found[2]) if found else None


def students_part(output: Path, folder: Path) -> str:
    """What `g++ -E` wrote for the student's files in `folder`, without the library's headers."""
    with output.open(encoding="utf-8", errors="replace") as written:
        _, *parts = _LINE_MARKER.split(written.read(_MOST_OUTPUT))
    kept = []
    for quoted, code in zip(parts[::2], parts[1::2], strict=True):
        file = quoted.replace("\\\\", "/")
        # Only the end of the folder's path is compared, since a compiler may escape the rest.
        if not os.path.isabs(file) or f"/{folder.parent.name}/{folder.name}/" in file:
            kept.append(code)
    return "".join(kept)
