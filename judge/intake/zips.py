"""Read a zip's list of names into entries, trusting nothing in it."""

import io
import re
import stat
import zlib
from collections.abc import Callable, Iterable
from typing import IO
from zipfile import BadZipFile, ZipFile, ZipInfo

from judge.intake import limits
from judge.intake.entry import Entry, is_clutter
from judge.results import Note
from judge.text import decode

try:
    from lzma import LZMAError
except ImportError:  # A Python built without it, whose zipfile raises RuntimeError instead.
    LZMAError = RuntimeError  # type: ignore[assignment,misc]

DAMAGE = (
    *(BadZipFile, zlib.error, LZMAError),
    *(RuntimeError, EOFError, ValueError, OverflowError, OSError),
)
"""All that zipfile raises, when one byte or another is wrong."""
_ENCRYPTED_FLAG, _UTF8_FLAG = 0x1, 0x800
_RECORD_MARK = b"PK\1\2"
_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")
_Tree = dict[str, "_Tree | ZipInfo"]


class Crowded(Exception):
    """The zip's list of names is longer than was allowed."""


class Rationed(io.BufferedIOBase):
    """A file that gives only `room` bytes, as zipfile would read a list of any length whole."""

    def __init__(self, file: IO[bytes], room: int) -> None:
        self._file = file
        self.room = room

    def open_zip(self) -> tuple[ZipFile, int]:
        """The zip, whose files are not rationed, and the room that its list left."""
        archive, left = ZipFile(self), self.room
        self.room = 1 << 62
        # A damaged length makes one record swallow those after it, and zipfile says nothing.
        if any(_RECORD_MARK in info.comment for info in archive.infolist()):
            raise BadZipFile("Bad central directory")
        return archive, left

    def read(self, size: int | None = -1) -> bytes:
        if size is not None and size > self.room:
            raise Crowded
        data = self._file.read(-1 if size is None else size)
        self.room -= len(data)
        return data

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._file.seek(offset, whence)

    def seekable(self) -> bool:
        return True


def is_encrypted(archive: ZipFile) -> bool:
    return any(info.flag_bits & _ENCRYPTED_FLAG for info in archive.infolist())


def arrange(
    infos: Iterable[ZipInfo], entry_for: Callable[[ZipInfo, str], Entry]
) -> tuple[tuple[Entry, ...], list[Entry]]:
    """The top of the zip, and under their full names the entries that are refused."""
    top: _Tree = {}
    refused = []
    for info in infos:
        name = _name_of(info)
        if reason := _insert(top, info, name.replace("\\", "/")):
            refused.append(Entry(name=name[: limits.MAX_PATH_BYTES], problem=Note(reason)))
    return _entries(top, entry_for), refused


def _name_of(info: ZipInfo) -> str:
    """Windows and macOS do not say how a name is encoded, and zipfile then takes it for cp437."""
    if info.flag_bits & _UTF8_FLAG or info.orig_filename.isascii():
        return info.filename
    return decode(info.orig_filename.encode("cp437")) or info.filename


def _insert(tree: _Tree, info: ZipInfo, name: str) -> str | None:
    parts = [part for part in name.split("/") if part not in ("", ".")]
    if not parts:
        return None
    if ".." in parts or _ABSOLUTE.match(name):
        return "bad_name"
    if any(map(is_clutter, parts)):
        return None
    if len(name.encode()) > limits.MAX_PATH_BYTES:
        return "bad_name"
    if stat.S_ISLNK(info.external_attr >> 16):
        return "link"
    file = None if name.endswith("/") else parts.pop()
    # What lies deeper is refused with its folder, and would cost a record for every level.
    for part in parts[: 2 * limits.MAX_DEPTH]:
        below = tree.setdefault(part, {})
        if not isinstance(below, dict):
            return "bad_name"
        tree = below
    if file is None or len(parts) > 2 * limits.MAX_DEPTH:
        return None
    return None if tree.setdefault(file, info) is info else "bad_name"


def _entries(tree: _Tree, entry_for: Callable[[ZipInfo, str], Entry]) -> tuple[Entry, ...]:
    return tuple(
        Entry(name=name, is_folder=True, inside=_entries(below, entry_for))
        if isinstance(below, dict)
        else entry_for(below, name)
        for name, below in sorted(tree.items())
    )
