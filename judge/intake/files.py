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
_ENVIRONMENT_PARTS = {
    *("pyvenv.cfg", "bin", "scripts", "lib", "lib64", "include", "share", "etc", "man"),
    *("conda-meta", "library", "dlls", "libs", "tools", "ssl", "sbin", "compiler_compat"),
}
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
    items: Iterable[Item],
    open_zip: OpenZip | None = None,
    is_likely: Callable[[str], bool] = lambda name: False,
) -> tuple[list[File], list[tuple[str, Note]]]:
    """The files, newest and then shallowest first, and the names refused with the reasons.

    Where a limit leaves some out, code comes before data, and a name that `is_likely` first.
    """
    found, refused = _walk(items, open_zip, is_likely)
    kept = found
    room = limits.MAX_TOTAL_MB << 20
    if len(found) > limits.MAX_FILES or sum(map(_cost, found)) > room:
        ranked = sorted(found, key=lambda f: (not _is_code(f), not is_likely(f.location.name)))
        fitting = set()
        for file in ranked[: limits.MAX_FILES]:
            if _cost(file) > room:
                too_much = Note("too_much", {"limit": limits.MAX_TOTAL_MB})
                refused.append((file.location.shown, too_much))
            else:
                room -= _cost(file)
                fitting.add(file)
        for first in ranked[limits.MAX_FILES :][:1]:
            refused.append(_too_many(first.location, _is_code(first)))
        kept = [file for file in found if file in fitting]
    return sorted(kept, key=lambda file: file.location.age), refused


def may_hide_work(reason: Note) -> bool:
    """Whether it is for a limit of ours that some place where code may lie was not searched."""
    if reason.code == "file_too_large":
        return is_archive(reason.params["file"])
    unsearched = ("too_much", "too_deep", "zip_nested", "zip_crowded")
    return reason.code in unsearched or bool(reason.params.get("code_left_out"))


def _is_code(file: File) -> bool:
    return file.item.may_be_work


def _cost(file: File) -> int:
    return file.item.size if file.language and file.item.is_readable else 0


def _too_many(first: Location, is_code: bool) -> tuple[str, Note]:
    params = {"limit": limits.MAX_FILES, "code_left_out": is_code}
    return f"{first.shown} …", Note("too_many_files", params)


def _walk(
    items: Iterable[Item], open_zip: OpenZip | None, is_likely: Callable[[str], bool]
) -> tuple[list[File], list[tuple[str, Note]]]:
    """Every file, level by level, in as many folders as there may be files."""
    files: list[File] = []
    refused: list[tuple[str, Note]] = []
    level = [(each, Location(each.name, each.given or each.name, each.age)) for each in items]
    room = limits.MAX_FILES
    while level:
        folders = []
        for item, location in level:
            if item.problem or item.is_folder or (item.is_zip and open_zip):
                folders.append((item, location))
            else:
                files.append(File(item, location))
        if len(folders) > room:
            folders.sort(key=lambda each: not is_likely(each[1].name))
            refused.append(_too_many(folders[room][1], is_code=True))
            del folders[room:]
        level, room = [], room - len(folders)
        for item, location in folders:
            try:
                inside = _inside(item, location, open_zip)
            except Unusable as unusable:
                refused.append((location.shown, unusable.problem))
            else:
                level += [(each, location.below(each, item.is_zip)) for each in inside]
    return files, refused


def _inside(item: Item, location: Location, open_zip: OpenZip | None) -> Sequence[Item]:
    """What a folder or zip holds. Raises Unusable for whatever is refused."""
    if item.problem:
        raise Unusable(item.problem)
    if item.is_zip and open_zip:
        return _without_environment(open_zip(item, location.nesting), location)
    if location.name.count("/") >= limits.MAX_DEPTH:
        raise Unusable(Note("too_deep", {"limit": limits.MAX_DEPTH}))
    return _without_environment(item.children(), location)


def _without_environment(inside: Sequence[Item], location: Location) -> Sequence[Item]:
    """A folder's items, less installed libraries. Some students work in the environment's top."""
    problem = Note("environment")
    if location.name.endswith(("/site-packages", "/dist-packages")):
        raise Unusable(problem)
    if not any(each.name in ("pyvenv.cfg", "conda-meta") for each in inside):
        return inside
    marked = [
        replace(each, problem=problem) if each.name.lower() in _ENVIRONMENT_PARTS else each
        for each in inside
    ]
    if location.name and not any(each.may_be_work and not each.problem for each in marked):
        raise Unusable(problem)
    return marked
