"""Who is in the class, and what each of them handed in."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from msgspec import Struct

from judge.intake.entry import Entry, is_clutter, on_disk
from judge.policy import Receipt
from judge.results import Note


class Student(Struct, frozen=True):
    id: str
    paths: tuple[Path, ...]
    """Their folder or their own files, which only a group shares. Empty if nothing came.

    Those of a download may name places in a zip, and only `handed_in` can open them.
    """
    name: str = ""
    """As the download spells it, if it does."""
    receipt: Receipt = Receipt()
    notes: tuple[Note, ...] = ()
    """What was chosen for them, such as the latest of several attempts."""
    aliases: tuple[str, ...] = ()
    """Their other ids in the download, such as an email address."""
    origin: str = ""
    """Their folder's name in a Moodle download, by which Moodle takes feedback back."""
    entries: tuple[Entry, ...] | None = None
    """Their part of a download, under restored names. Without it, `paths` are read as they are."""

    @classmethod
    def of(cls, id: str, entries: Sequence[Entry], **details: Any) -> "Student":
        """One who is found in a download, which then gives them `paths`."""
        kept = tuple(entry for entry in entries if not is_clutter(entry.name))
        return cls(id, (), entries=kept, **details)

    def handed_in(self) -> Sequence[Entry]:
        if self.entries is not None:
            return self.entries
        return [unnamed(on_disk(path)) for path in self.paths]


def unnamed(entry: Entry) -> Entry:
    """A folder that is named for the student is no part of their files' names."""
    return entry.renamed("")
