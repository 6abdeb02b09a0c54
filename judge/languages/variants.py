"""Variants of a student's source: each has one small change, and one build holds them all."""

import sys
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import Any, Literal, NamedTuple

from judge.languages.base import package_of
from judge.languages.model import Outcome, Source, Step
from judge.languages.program import Program
from judge.languages.registry import LANGUAGES
from judge.results import PlaceKind, TraceStep
from judge.sandbox.base import Sandbox

ENDLESS = [Outcome(failure="time_limit")]
"""The outcomes of a variant that took too many turns."""


class Switch(NamedTuple):
    """Bytes of a source that a build can exchange for others as it runs."""

    start: int
    end: int
    form: Literal["expression", "condition", "effect", "statement", "gap"]
    """An effect is an expression whose value is not used; a gap, room for a statement."""
    indent: str = ""


class Change(NamedTuple):
    """Put `replacement` in place of bytes `start` to `end` of a source in UTF-8."""

    rank: int
    """From 1, for the likeliest slips. Of several cures, that of the lowest rank is named."""
    start: int
    end: int
    replacement: str
    kind: PlaceKind
    lines: tuple[int, ...]
    """Those that it alters or, where it adds a line, the one beside which it does."""
    switch: Switch | None
    """The one that it lies in. Without one, it needs a copy of the code to itself."""

    def within(self, data: bytes, start: int = 0, end: int | None = None) -> str:
        """That part of the source, with this change made."""
        return data[start : self.start].decode() + self.replacement + data[self.end : end].decode()


class Clues(NamedTuple):
    """A failure that the student may see, at which changes are aimed."""

    steps: Sequence[Step]
    expected: Any
    misspelt: Sequence[tuple[str, str]]
    """Pieces of a wrong text, each with what should stand in its place."""


class Trial(NamedTuple):
    """An input for variants."""

    steps: Sequence[Step]
    turns: int
    """How many turns of loops and calls a variant may take, before it counts as endless."""


class Variants(ABC):
    """Runs variants of one file of a program. Number 0 is the text without a change.

    A variant only resembles the changed program, so it finds a cure but does not prove one.
    """

    most_work: int
    """What one search may spend, in units of about one run of a variant on a small input."""
    most_builds = sys.maxsize
    """With 1, only the likeliest changes are tried, and each alone."""
    turns_a_run = 0
    """So many turns of a loop are one unit of work."""

    def __init__(self, program: Program, source: Source, sandbox: Sandbox) -> None:
        self.program, self.source, self.sandbox = program, source, sandbox
        self.work = 0

    @property
    def spent(self) -> bool:
        return self.work >= self.most_work

    @abstractmethod
    def changes(self, text: str, clues: Clues) -> list[Change]:
        """The changes of `text` that might cure this failure, by rank."""

    @abstractmethod
    def batches(self, changes: Sequence[Change]) -> Iterator[Sequence[Change]]:
        """Those that are built together."""

    @abstractmethod
    def build(self, text: str, changes: Sequence[Change]) -> list[int]:
        """Make `changes` variants 1, 2 and so on. Returns the numbers that could be built."""

    @abstractmethod
    def run(self, numbers: Sequence[int], trials: Sequence[Trial]) -> list[list[list[Outcome]]]:
        """For each variant, its outcomes on each input until one on which it is endless.

        Equal outcomes may be one object. The last variants are left out once the work is spent.
        """

    def trace(self, steps: Sequence[Step]) -> list[TraceStep]:
        """The run of the unchanged source on one input, where the language can follow one."""
        return []

    @abstractmethod
    def close(self) -> None: ...


def can_vary(program: Program) -> bool:
    return not LANGUAGES[program.code.language].commands


@contextmanager
def variants_of(program: Program, source: Source, sandbox: Sandbox) -> Iterator[Variants]:
    """By the `VARIANTS` of the language's `variants.py`."""
    module = import_module(f"{package_of(program.code.language)}.variants")
    variants: Variants = module.VARIANTS(program, source, sandbox)
    try:
        yield variants
    finally:
        variants.close()
