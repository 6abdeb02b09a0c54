"""One file for each result, with the code that earned it.

A worker writes it as soon as the result is known, under a name that says what it depends on. So a
run that is stopped has lost nothing, and the next finds the file and does not grade again.

Its lines: the result as in results.json; the code; and, where release 0.2 wrote a value that
JSON alters, the result as a Python literal.
"""

import ast
import json
import math
import os
from collections import namedtuple
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import astuple, replace

from judge.course.fingerprint import digest
from judge.errors import JudgeFault
from judge.intake.submission import Submission
from judge.languages.model import Code, Source, Unusable
from judge.notes import Note
from judge.results import Result, Verdict, decode, encode

_DECODER = msgspec.json.Decoder(Result)
_NAMELESS = b'{"student":""'
# Ledgers hold digests of this very repr. Another would make every submission seem changed.
_Digested = namedtuple("Work", "file language code problem verdict notes")  # type: ignore[name-match]


class StoredSubmission(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A submission, kept so that it can be shown and graded again without its download."""

    file: str
    language: str
    code: Code | None = None
    problem: Note | None = None
    verdict: Verdict | None = None
    notes: tuple[Note, ...] = ()

    @classmethod
    def of(cls, submission: Submission) -> "StoredSubmission":
        stored = cls(file=submission.file, language=submission.language, notes=submission.notes)
        if isinstance(code := submission.code, Code):
            return replace(stored, code=code)
        return replace(stored, problem=code.problem, verdict=code.outcome.failure)

    def restored(self) -> Submission:
        if self.code:
            return Submission(self.file, self.language, self.code, self.notes)
        assert self.problem and self.verdict
        unusable = Unusable(self.problem, self.verdict)
        return Submission(self.file, self.language, unusable, self.notes)

    @property
    def source(self) -> Source | None:
        return self.code.main if self.code else None

    @property
    def digest(self) -> str:
        return digest(_Digested(*astuple(self)))


class Record(Struct, frozen=True):
    """A result with the submission that earned it."""

    result: Result
    """Without the student's id, which a roster may yet change."""
    submission: StoredSubmission | None


class Records(Struct, frozen=True):
    """A folder of records."""

    folder: Path

    def write(self, name: str, record: Record) -> None:
        result = replace(record.result, student="")
        encoded = encode(result)
        # Unlike msgspec, json can hold a lone surrogate, as a notebook can.
        lines = [encoded, json.dumps(msgspec.to_builtins(record.submission)).encode()]
        aside = self.folder / f"{name}.new"
        with writing(self.folder / name):
            aside.write_bytes(b"\n".join([*lines, b""]))
            os.replace(aside, self.folder / name)

    def read(self, name: str) -> Record | None:
        """The record, or None if it is gone or damaged."""
        try:
            encoded, submission, *exact = self._lines(name)
            return Record(
                msgspec.convert(_literal(exact[0]), Result) if exact else decode(encoded),
                msgspec.convert(json.loads(submission), StoredSubmission | None),
            )
        except (OSError, ValueError, SyntaxError, msgspec.DecodeError):
            return None

    def result(self, name: str) -> Result | None:
        """The result as results.json has it: quicker than `read`, and enough for a table."""
        try:
            encoded, _submission, *_exact = self._lines(name)
            return _DECODER.decode(encoded)
        except (OSError, ValueError, msgspec.DecodeError):
            return None

    def encoded(self, name: str, student: str) -> bytes:
        """The result's line for results.json."""
        with open(f"{self.folder}/{name}", "rb") as file:
            rest = file.readline()[len(_NAMELESS) : -1]
        return b'{"student":' + msgspec.json.encode(student) + rest

    def keep_only(self, names: Collection[str]) -> None:
        for name in os.listdir(self.folder):
            if name not in names:
                with suppress(OSError):
                    (self.folder / name).unlink()

    def _lines(self, name: str) -> list[bytes]:
        if not name.isalnum():
            raise ValueError(name)
        with open(f"{self.folder}/{name}", "rb") as file:
            *lines, rest = file.read().split(b"\n")
        if rest:
            raise ValueError(name)
        return lines


@contextmanager
def writing(file: Path) -> Iterator[None]:
    """Name the file if writing it fails, as the system's own error for a full disk does not."""
    try:
        yield
    except OSError as error:
        params = {"file": str(file), "reason": error.strerror or str(error)}
        raise JudgeFault("write_failed", params) from error


class _Floats(ast.NodeTransformer):
    def visit_Name(self, node: ast.Name) -> ast.expr:
        value = {"inf": math.inf, "nan": math.nan}.get(node.id)
        return node if value is None else ast.Constant(value)


def _literal(text: bytes) -> Any:
    return ast.literal_eval(_Floats().visit(ast.parse(text, mode="eval")))
