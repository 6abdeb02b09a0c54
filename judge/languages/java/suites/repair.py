"""Compile a suite with a submission, leaving out what does not compile.

A method with an error keeps its heading and gets a body that fails the test which calls it.
Anything else with an error is taken out, so that its users have errors in the next round.
"""

import re
from collections.abc import Callable, Sequence

from msgspec.structs import replace

from judge.languages.java.compiler import Diagnostic, label
from judge.languages.java.sources import code_only
from judge.languages.java.suites.outline import Piece, pieces
from judge.languages.model import Source
from judge.languages.protocol import Error

_MOST_ROUNDS = 30
_STUB = "throw labjudge.Guard.uncompiled("
_SYNTAX = re.compile(
    r"expected|illegal\.(?:start|char)|not\.stmt|premature|unclosed|without|orphan"
)
_FIRST_CALL = re.compile(r"\{\s*(?:super|this)\s*\([^;]*;")

Compile = Callable[[Sequence[Source]], bytes | list[Diagnostic]]


class Beyond(Exception):
    """An error that leaving code out does not cure."""

    def __init__(self, error: Error) -> None:
        self.error = error


class Repair:
    def __init__(self, sources: Sequence[Source], stands_in: bool) -> None:
        """With `stands_in` there is no submission, and a `void` method then does nothing."""
        self.errors: list[Error] = []
        """By the number that a replaced body throws."""
        self.removed: dict[str, Error] = {}
        """Why each name is gone."""
        self.lost_tests: list[Error] = []
        self._sources = {label(each): each for each in sources}
        self._stands_in = stands_in

    def compiled(self, compile_all: Compile, look: Callable[[list[Diagnostic]], None]) -> bytes:
        """`look` is shown the first round's errors."""
        for number in range(_MOST_ROUNDS):
            found = compile_all([*self._sources.values()])
            if isinstance(found, bytes):
                return found
            if not number:
                look(found)
            # What follows a syntax error is noise, and so may be what the student's errors cause.
            found = [each for each in found if not each.file.startswith("/")] or found
            found = [each for each in found if is_syntax(each)][:1] or found
            for file in {each.file for each in found}:
                self._mend(file, [each for each in found if each.file == file])
        raise Beyond(self.errors[0])

    def _mend(self, file: str, found: list[Diagnostic]) -> None:
        source = self._sources.get(file)
        text = source.text if source else ""
        worst: dict[Piece, Diagnostic] = {}
        for each in sorted(found, key=lambda each: each.at):
            around = [piece for piece in pieces(text) if piece.start <= each.at < piece.end]
            is_class = around and around[-1].kind == "type" and not around[-1].owner
            if not around or (is_class and not file.startswith("/")):
                raise Beyond(self.errors[0] if self.errors and file[:1] == "/" else each.error)
            if not any(piece in worst for piece in around):
                worst[around[-1]] = each
        for piece, each in reversed(worst.items()):
            text = text[: piece.start] + self._mended(text, piece, each) + text[piece.end :]
        assert source is not None
        self._sources[file] = replace(source, text=text)

    def _mended(self, text: str, piece: Piece, found: Diagnostic) -> str:
        symbol = re.search(r"symbol:\s+(?:static )?\w+ ([\w$]+)", found.error.message)
        error = self.removed.get(symbol[1] if symbol else "", found.error)
        self.errors.append(error)
        head, body = text[piece.start : piece.body], text[piece.body : piece.end]
        is_test = any("Test" in each for each in piece.annotations)
        if piece.kind == "method" and piece.names and _STUB not in body:
            if found.at < piece.body and piece.annotations - {"Override"}:
                # As in `throws Empty` and `expected = Empty.class`, which a test can do without.
                head = _without_thrown(head)
            if found.at >= piece.body or head != text[piece.start : piece.body]:
                first = _FIRST_CALL.match(code_only(body))
                kept = (
                    body[: first.end()] if first and piece.body + first.end() <= found.at else "{"
                )
                idle = self._stands_in and re.search(r"\bvoid\b", head)
                stub = f"{'if (false) ' if idle else ''}{_STUB}{len(self.errors) - 1});"
                return head + kept + stub + "\n" * body[len(kept) :].count("\n") + "}"
        self.removed = dict.fromkeys(piece.names, error) | self.removed
        inside = (each for each in pieces(text) if piece.start < each.start < piece.end)
        if is_test or any("Test" in mark for each in inside for mark in each.annotations):
            self.lost_tests.append(error)
        return "\n" * (head + body).count("\n")


def _without_thrown(head: str) -> str:
    head = re.sub(r"(?<=expected)\s*=\s*[\w.]+\.class", "=Throwable.class", head)
    return re.sub(
        r"\bthrows\s[\w\s.,]+$", lambda m: "throws Throwable" + "\n" * m[0].count("\n"), head
    )


def is_syntax(found: Diagnostic) -> bool:
    return bool(_SYNTAX.search(found.code))
