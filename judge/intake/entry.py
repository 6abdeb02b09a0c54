"""A file or folder that was handed in, whether it lies on disk or in a zip."""

import os
import stat
from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from judge.intake import limits
from judge.results import Note
from judge.suffixes import language_of

_CLUTTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "node_modules"}
_TOOL_FOLDERS = {".git", ".idea", ".vscode", ".vs", ".venv", ".ipynb_checkpoints"}


class Entry(Struct, frozen=True, kw_only=True):
    name: str
    """Only ever text, and never a place to write. A folder without one is the student's own."""
    path: str = ""
    size: int = 0
    is_folder: bool = False
    inside: "tuple[Entry, ...] | None" = None
    """What a folder in a zip holds."""
    member: Callable[[], bytes] | None = None
    """Reads a file from a zip that is open."""
    problem: Note | None = None
    """Why it is not to be opened."""
    age: int = 0
    """How many of the student's attempts came after this one."""
    given: str = ""
    """Its name in the download, where that has been restored."""

    @property
    def is_zip(self) -> bool:
        return not self.is_folder and self.name.lower().endswith(".zip")

    @property
    def may_be_work(self) -> bool:
        return self.is_folder or self.is_zip or language_of(self.name) is not None

    @property
    def most_mb(self) -> int:
        """A class's zip is unpacked by the names in it, so the limit for that one holds too."""
        return min(limits.most_mb(self.name), limits.most_mb(self.given or self.name))

    @property
    def is_readable(self) -> bool:
        return self.size <= self.most_mb << 20

    def read(self) -> bytes:
        return self.member() if self.member else Path(self.path).read_bytes()

    def children(self) -> "Sequence[Entry]":
        return listing(self.path) if self.inside is None else self.inside

    def renamed(self, name: str) -> "Entry":
        """Under the name that the student gave it, if that is one. A folder may go without."""
        name = name.replace("\\", "/").rpartition("/")[2]
        nameless = not name and self.is_folder and not self.problem
        if not nameless and (name in ("", ".", "..") or "\0" in name):
            return self
        return replace(self, name=name, given=self.given or self.name)


def on_disk(path: str | Path) -> Entry:
    status, name = os.lstat(path), readable_name(os.path.basename(path))
    if stat.S_ISREG(status.st_mode):
        return Entry(name=name, path=str(path), size=status.st_size)
    if stat.S_ISDIR(status.st_mode):
        return Entry(name=name, path=str(path), is_folder=True)
    return Entry(name=name, path=str(path), is_folder=os.path.isdir(path), problem=Note("link"))


def listing(folder: str | Path) -> list[Entry]:
    names = sorted(name for name in os.listdir(folder) if not is_clutter(name))
    return [on_disk(os.path.join(folder, name)) for name in names]


def is_clutter(name: str) -> bool:
    """What systems and editors leave behind, which no student means to hand in."""
    hidden = name in (".DS_Store", ".gitignore", ".gitkeep") or name.startswith("._")
    return hidden or name in _TOOL_FOLDERS or name.lower() in _CLUTTER


def readable_name(name: str) -> str:
    """A name whose bytes are not UTF-8 could not be written into a report."""
    return os.fsencode(name).decode(errors="backslashreplace")
