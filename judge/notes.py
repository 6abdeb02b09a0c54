"""Notes: what is said about a result, as a code and its values.

Each type of note is declared once, in the `notes.py` of the package that makes it.
"""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from judge.errors import JudgeFault

Trait = Literal[
    "good",  # It is praise, where the others warn.
    "rule",  # The code broke one of the lab's rules, and was not run.
    "mistyped",  # The answer does not have the declared type, so it may be any value at all.
    "unordered",  # The answers were compared in any order, so they part at no one place.
    "spaces",  # Its `expected` and `actual` are shown with their spaces in view.
    "quotes_input",  # It may quote an input, which may be a hidden one.
]


class NoteType(Struct, frozen=True):
    """`words` go into the catalogue, and their `{names}` are the note's parameters."""

    words: str
    for_students: bool
    traits: tuple[Trait, ...] = ()
    topic: str = ""
    """Where the class page lists it. A note on "judge" is the reason for a `judge_error`."""

    @property
    def params(self) -> set[str]:
        return set(re.findall(r"\{(\w+)\}", self.words))


def student_note(words: str, *traits: Trait, topic: str = "") -> NoteType:
    """Declare a note that the student may read."""
    return NoteType(words, True, traits, topic)


def staff_note(words: str, *traits: Trait, topic: str = "") -> NoteType:
    """Declare a note for staff alone: it may quote the course's code, an input or a name."""
    return NoteType(words, False, traits, topic)


class Note(Struct, frozen=True):
    code: str
    params: dict[str, Any] = {}

    @classmethod
    def of(cls, fault: JudgeFault) -> "Note":
        return cls(fault.code, fault.params)

    @property
    def type(self) -> NoteType:
        """One that a later release stored is known only by its code, and only to staff."""
        return note_type(self.code) or staff_note(self.code)

    def has(self, trait: Trait) -> bool:
        return trait in self.type.traits

    def as_cause(self) -> dict[str, Any]:
        """The params with which another note tells this one as its cause."""
        return {"cause": self.code, "cause_params": self.params}

    def as_fault(self) -> JudgeFault:
        return JudgeFault(self.code, self.params)


def declarations() -> Iterator[dict[str, NoteType]]:
    """The `NOTES` of every `notes.py` in a package of `judge`, or in a folder of one."""
    root = Path(__file__).parent
    for file in (each for depth in ("*", "*/*") for each in sorted(root.glob(f"{depth}/notes.py"))):
        yield import_module(
            ".".join(("judge", *file.parent.relative_to(root).parts, "notes"))
        ).NOTES


@cache
def note_type(code: str) -> NoteType | None:
    """It loads only the declarations up to that of `code`."""
    return next((table[code] for table in declarations() if code in table), None)
