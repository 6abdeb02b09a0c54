"""What a lab can ask for. Each kind is a folder here, named for the bank key that chooses it.

Its `bank.py` reads its part of a bank, its `kind.py` judges and shows inputs, and its `template`
is what `labjudge new` writes.
"""

from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:  # Reading a note imports this package, and needs none of these.
    from judge.bank.model import Lab
    from judge.kinds.base import Kind

NAMES = ("functions", "program", "classes", "doctests", "suite", "tests_for")


@cache
def kind_named(name: str) -> "Kind":
    kind: Kind = import_module(f"judge.kinds.{name}.kind").KIND
    return kind


def kind_of(lab: "Lab", function: str) -> "Kind":
    """The kind of the cases that are about this one of the lab's `functions`."""
    found = lab.functions.get(function)
    return kind_named(found.kind if found and found.kind else lab.kind)


def kinds_in(lab: "Lab") -> list["Kind"]:
    names = (lab.kind, *(function.kind for function in lab.functions.values()))
    return [kind_named(name) for name in dict.fromkeys(names) if name]


def runs_main(lab: "Lab") -> bool:
    return kind_named(lab.kind).runs_main


def templates() -> dict[str, Path]:
    """What `labjudge new` can write: a kind's `template`, and any `template-<name>` beside it."""
    folders = (found for name in NAMES for found in (Path(__file__).parent / name).glob("templ*"))
    return {each.name.partition("-")[2] or each.parent.name: each for each in sorted(folders)}
