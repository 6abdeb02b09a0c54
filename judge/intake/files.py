"""List the files that were handed in, on disk or in a zip, never following a link."""

import os
import stat
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from judge.intake import limits
from judge.languages.base import read_source
from judge.languages.model import Source, Unusable
from judge.languages.registry import language_of
from judge.notes import Note

_CLUTTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "node_modules"}
_TOOL_FOLDERS = {".git", ".idea", ".vscode", ".vs", ".venv", ".ipynb_checkpoints"}
COPY_MARK = r" ?\(\d+\)"
"""What a browser adds to the name of a file that it downloads again."""
UPLOAD_MARK = r"-(?:\d{1,2}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"
"""What Canvas adds to the name of a file that is uploaded again."""
_ARCHIVES = (".zip", ".rar", ".7z", ".gz", ".tgz", ".tar")


class Item(Struct, frozen=True, kw_only=True):
    """A file or folder that was handed in, whether it lies on disk or in a zip."""

    name: str
    """Only ever text, and never a place to write. A folder without one is the student's own."""
    path: str = ""
    size: int = 0
    is_folder: bool = False
    inside: "tuple[Item, ...] | None" = None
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
        return self.is_folder or self.is_zip or language_of(self.name, headers=True) is not None

    @property
    def most_mb(self) -> int:
        """The size limit. A class's zip is unpacked by its own names, so theirs holds too."""
        return min(limits.most_mb(self.name), limits.most_mb(self.given or self.name))

    @property
    def is_readable(self) -> bool:
        return self.size <= self.most_mb << 20

    def read(self) -> bytes:
        return self.member() if self.member else Path(self.path).read_bytes()

    def children(self) -> "Sequence[Item]":
        return listing(self.path) if self.inside is None else self.inside

    def renamed(self, name: str) -> "Item":
        """A copy under the name that the student gave it, if valid. A folder may have none."""
        name = name.replace("\\", "/").rpartition("/")[2]
        nameless = not name and self.is_folder and not self.problem
        if not nameless and (name in ("", ".", "..") or "\0" in name):
            return self
        return replace(self, name=name, given=self.given or self.name)


def on_disk(path: str | Path) -> Item:
    status, name = os.lstat(path), readable_name(os.path.basename(path))
    if stat.S_ISREG(status.st_mode):
        return Item(name=name, path=str(path), size=status.st_size)
    if stat.S_ISDIR(status.st_mode):
        return Item(name=name, path=str(path), is_folder=True)
    return Item(name=name, path=str(path), is_folder=os.path.isdir(path), problem=Note("link"))


def listing(folder: str | Path) -> list[Item]:
    names = sorted(name for name in os.listdir(folder) if not is_clutter(name))
    return [on_disk(os.path.join(folder, name)) for name in names]


def is_clutter(name: str) -> bool:
    """Whether a system or an editor left this behind, and no student meant to hand it in."""
    hidden = name in (".DS_Store", ".gitignore", ".gitkeep") or name.startswith("._")
    return hidden or name in _TOOL_FOLDERS or name.lower() in _CLUTTER


def readable_name(name: str) -> str:
    """A file's name with any bytes that are not UTF-8 escaped, so that a report can hold it."""
    return os.fsencode(name).decode(errors="backslashreplace")


OpenZip = Callable[[Item, int], Sequence[Item]]


class Location(NamedTuple):
    """Where an item lies among the student's files."""

    name: str
    given: str = ""
    age: int = 0
    nesting: int = 0
    """How many of the student's zips it is inside."""

    def below(self, item: Item, zipped: bool) -> "Location":
        name = f"{self.name}/{item.name}" if self.name else item.name
        return Location(name, f"{self.given}/{item.name}", self.age, self.nesting + zipped)

    @property
    def shown(self) -> str:
        """The name to show: the download's for an earlier attempt's file, which has a namesake."""
        return self.given if self.age else self.name


class File:
    """A file at its location among a student's work, read when it is first needed."""

    def __init__(self, item: Item, location: Location) -> None:
        self.item = item
        self.location = location
        self.name = PurePosixPath(location.name)
        self.language = language_of(location.name)

    @cached_property
    def content(self) -> Source | Unusable:
        if not self.item.is_readable:
            return self._too_large(self.item.most_mb)
        try:
            source = read_source(self.name.name, self.item.read())
        except Unusable as unusable:
            return unusable
        fits = len(source.text) <= limits.MAX_FILE_MB << 20
        return source if fits else self._too_large(limits.MAX_FILE_MB)

    @property
    def text(self) -> str:
        return self.content.text if isinstance(self.content, Source) else ""

    def _too_large(self, limit: int) -> Unusable:
        return Unusable(Note("file_too_large", {"file": str(self.name), "limit": limit}))


def is_archive(name: str) -> bool:
    return name.lower().endswith(_ARCHIVES)


def list_files(
    items: Iterable[Item], open_zip: OpenZip | None = None
) -> tuple[list[File], list[tuple[str, Note]]]:
    """The files, newest and then shallowest first, and the names refused with the reasons."""
    files: list[File] = []
    refused: list[tuple[str, Note]] = []
    pending = [(each, Location(each.name, each.given or each.name, each.age)) for each in items]
    room = limits.MAX_TOTAL_MB << 20
    for seen, (item, location) in enumerate(pending):
        if seen > limits.MAX_FILES:
            refused.append(
                (f"{location.shown} …", Note("too_many_files", {"limit": limits.MAX_FILES}))
            )
            break
        try:
            inside = _inside(item, location, open_zip)
        except Unusable as unusable:
            refused.append((location.shown, unusable.problem))
            continue
        if inside is not None:
            pending += [(each, location.below(each, item.is_zip)) for each in inside]
            continue
        file = File(item, location)
        cost = item.size if file.language and item.is_readable else 0
        if cost > room:
            refused.append((location.shown, Note("too_much", {"limit": limits.MAX_TOTAL_MB})))
        else:
            room -= cost
            files.append(file)
    return sorted(files, key=lambda file: file.location.age), refused


def _inside(item: Item, location: Location, open_zip: OpenZip | None) -> Sequence[Item] | None:
    """What a folder or zip holds, or None for a file. Raises Unusable for whatever is refused."""
    if item.problem:
        raise Unusable(item.problem)
    if item.is_zip and open_zip:
        return open_zip(item, location.nesting)
    if not item.is_folder:
        return None
    if location.name.count("/") >= limits.MAX_DEPTH:
        raise Unusable(Note("too_deep", {"limit": limits.MAX_DEPTH}))
    inside = item.children()
    if location.name and any(each.name == "pyvenv.cfg" for each in inside):
        raise Unusable(Note("environment"))
    return inside
