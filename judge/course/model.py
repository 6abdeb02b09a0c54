"""A lab, as its bank describes it."""

import marshal
from pathlib import Path
from typing import Any

from msgspec import Struct

from judge.i18n import Text
from judge.lab import Case
from judge.results import add_points
from judge.sandbox.model import Limits
from judge.suffixes import SUFFIXES
from judge.values import Type


class Input(Struct, frozen=True):
    function: str
    args: list[Any]

    @property
    def key(self) -> str:
        return f"{self.function}{self.args!r}"

    def as_case(self, expected: Any = None, **outcome: Any) -> Case:
        """For a hook, which gets copies: what it changes must not reach the next student."""
        return Case(self.function, *marshal.loads(marshal.dumps((self.args, expected))), **outcome)


class HookName(Struct, frozen=True):
    module: str
    function: str
    place: str = ""
    """Where the bank names it."""


class Function(Struct, frozen=True):
    name: str
    params: tuple[tuple[str, Type], ...]
    returns: Type
    reader: HookName | None = None
    checker: HookName | None = None


class Comparison(Struct, frozen=True):
    tolerance: float | None = None
    ignore_case: bool = False
    space: str = "tokens"


class Fixed(Struct, frozen=True):
    input: Input
    place: str
    expected: Any = None
    """As written in the bank, if it is."""


class Entry(Struct, frozen=True):
    """One item of a bank's `cases`, which makes one case for each of `names`."""

    names: tuple[Text, ...]
    function: str
    points: float
    hidden: bool
    fixed: tuple[Fixed, ...] = ()
    generator: HookName | None = None
    inputs_each: int = 1


class Lab(Struct, frozen=True):
    id: str
    folder: Path
    """`reference/<id>`, which need not exist."""
    title: Text
    file: str
    functions: dict[str, Function]
    whole_program: bool
    common_names: bool
    limits: Limits
    comparison: Comparison
    mutant_pass_rate: float
    entries: tuple[Entry, ...]
    languages: tuple[str, ...] = tuple(SUFFIXES)
    """Those in which it can be answered."""
    data_files: tuple[Path, ...] = ()
    """Files below `folder`. A program finds each at the same path from its own working folder."""
    shared: tuple[str, ...] = ()
    """The hooks and their helper modules that a handout may give to students."""
    minutes: int | None = None
    """The length that the website offers when the lab is opened."""

    @property
    def max_score(self) -> float:
        return add_points(entry.points * len(entry.names) for entry in self.entries)

    def case_titles(self) -> dict[str, Text]:
        return {case_name(title): title for entry in self.entries for title in entry.names}


def case_name(title: Text) -> str:
    """The name that results use, whatever the reader's language."""
    return title.get("en") or next(iter(title.values()))
