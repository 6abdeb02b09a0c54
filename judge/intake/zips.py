"""Open zips within limits, trusting nothing in them.

A class's zip is unpacked, never outside its folder. A student's own is not: a file in it is read
when grading asks for it.
"""

import errno
import io
import os
import re
import shutil
import stat
import zlib
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import count
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from judge.errors import UsageError
from judge.i18n import _
from judge.intake import limits
from judge.intake.files import Item, is_clutter
from judge.languages.model import Unusable
from judge.notes import Note
from judge.text import decode

try:
    from lzma import LZMAError
except ImportError:  # A Python built without it, whose zipfile raises RuntimeError instead.
    LZMAError = RuntimeError  # type: ignore[assignment,misc]

_DAMAGE = (
    *(BadZipFile, zlib.error, LZMAError),
    *(RuntimeError, EOFError, ValueError, OverflowError, OSError),
)
"""All that zipfile raises, when one byte or another is wrong."""
_ENCRYPTED_FLAG, _UTF8_FLAG = 0x1, 0x800
_RECORD_MARK = b"PK\1\2"
_ABSOLUTE = re.compile(r"/|[A-Za-z]:/")
_Tree = dict[str, "_Tree | ZipInfo"]


def unpack(file: Path, target: Path, shown: str) -> tuple[tuple[Item, ...], list[Item]]:
    """The top of the zip, and the items that are refused. Messages call it `shown`."""
    try:
        with file.open("rb") as stream:
            archive, _left = _LimitedFile(stream, limits.MAX_INDEX_MB << 20).open_zip()
            with archive:
                return _extract(archive, target, shown)
    except _TooManyNames:
        message = _("{file} holds over {entries} files or {limit} GB. Grade it in parts.")
        raise UsageError(
            message.format(file=shown, entries=limits.MAX_ENTRIES, limit=limits.MAX_GB)
        ) from None
    except _DAMAGE as error:
        message = _("{file} cannot be unpacked ({error}). Download it again, or give a folder.")
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            message = _("There is no room in {folder} to unpack {file}. Free some, or set TMPDIR.")
        raise UsageError(message.format(file=shown, error=error, folder=target.parent)) from error


def _extract(archive: ZipFile, target: Path, shown: str) -> tuple[tuple[Item, ...], list[Item]]:
    infos = archive.infolist()
    if len(infos) > limits.MAX_ENTRIES or sum(e.file_size for e in infos) > limits.MAX_GB << 30:
        raise _TooManyNames
    if _is_encrypted(archive):
        message = _("{file} is encrypted. Unpack it with its password, and give the folder.")
        raise UsageError(message.format(file=shown))
    numbers = count()

    def item_for(info: ZipInfo, name: str) -> Item:
        # Numbered, so that no name can lead anywhere, be too long, or differ only in its case.
        path = os.path.join(target, str(next(numbers)))
        with archive.open(info) as source:
            if info.file_size <= limits.most_mb(name) << 20:
                with open(path, "xb") as copy:
                    shutil.copyfileobj(source, copy)
            elif len(source.read(limits.MAX_FILE_MB << 20)) < limits.MAX_FILE_MB << 20:
                # Damage made it seem too large, and that must not become the student's zero.
                raise BadZipFile(f"Bad size for file {info.filename!r}")
        return Item(name=name, path=path, size=info.file_size)

    return _arrange(infos, item_for)


class StudentZips:
    """One student's zips. They share limits, so that many cost no more than a large one."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._index_room = limits.MAX_OWN_INDEX_MB << 20
        self._item_room = limits.MAX_OWN_ENTRIES
        self._memory_room = limits.MAX_TOTAL_MB << 20

    def open(self, item: Item, nesting: int = 0) -> Sequence[Item]:
        """What it holds. Raises Unusable for a zip that is refused whole."""
        if nesting >= limits.MAX_NESTING:
            raise Unusable(Note("zip_nested", {"limit": limits.MAX_NESTING}))
        stream = _LimitedFile(self._stream(item), self._index_room)
        try:
            archive, self._index_room = stream.open_zip()
            if len(archive.infolist()) > self._item_room:
                raise _TooManyNames
        except _TooManyNames:
            most = {"entries": limits.MAX_OWN_ENTRIES, "limit": limits.MAX_OWN_INDEX_MB}
            raise Unusable(Note("zip_crowded", most)) from None
        except _DAMAGE:
            self._index_room = stream.room
            raise Unusable(Note("zip_damaged")) from None
        self._stack.enter_context(archive)
        self._item_room -= len(archive.infolist())
        if _is_encrypted(archive):
            raise Unusable(Note("zip_encrypted"))
        top, refused = _arrange(archive.infolist(), partial(_item, archive))
        return [*top, *refused]

    def _stream(self, item: Item) -> IO[bytes]:
        if not item.is_readable:
            raise Unusable(Note("file_too_large", {"file": item.name, "limit": item.most_mb}))
        if item.member is None:
            return self._stack.enter_context(open(item.path, "rb"))
        if item.size > self._memory_room:
            raise Unusable(Note("too_much", {"limit": limits.MAX_TOTAL_MB}))
        self._memory_room -= item.size
        return io.BytesIO(item.read())


def _item(archive: ZipFile, info: ZipInfo, name: str) -> Item:
    # zipfile inflates the other methods without a bound, whatever size the item claims.
    if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        return Item(name=name, problem=Note("zip_method"))
    return Item(name=name, size=info.file_size, member=partial(_read, archive, info))


def _read(archive: ZipFile, info: ZipInfo) -> bytes:
    try:
        # Even deflate's stored blocks add little, and a header may claim a great deal more.
        if info.compress_size > 2 * info.file_size + 1024:
            raise ValueError
        with archive.open(info) as member:
            return member.read(info.file_size + 1)
    except _DAMAGE:
        raise Unusable(Note("zip_damaged")) from None


class _TooManyNames(Exception):
    """The zip's list of names is longer than was allowed."""


class _LimitedFile(io.BufferedIOBase):
    """A file that gives only `room` bytes, as zipfile would read a list of any length whole."""

    def __init__(self, file: IO[bytes], room: int) -> None:
        self._file = file
        self.room = room

    def open_zip(self) -> tuple[ZipFile, int]:
        """The zip, whose files are not limited, and the room that its list left."""
        archive, left = ZipFile(self), self.room
        self.room = 1 << 62
        # A damaged length makes one record swallow those after it, and zipfile says nothing.
        if any(_RECORD_MARK in info.comment for info in archive.infolist()):
            raise BadZipFile("Bad central directory")
        return archive, left

    def read(self, size: int | None = -1) -> bytes:
        if size is not None and size > self.room:
            raise _TooManyNames
        data = self._file.read(-1 if size is None else size)
        self.room -= len(data)
        return data

    def seek(self, offset: int, whence: int = 0) -> int:
        return self._file.seek(offset, whence)

    def seekable(self) -> bool:
        return True


def _is_encrypted(archive: ZipFile) -> bool:
    return any(info.flag_bits & _ENCRYPTED_FLAG for info in archive.infolist())


def _arrange(
    infos: Iterable[ZipInfo], item_for: Callable[[ZipInfo, str], Item]
) -> tuple[tuple[Item, ...], list[Item]]:
    """The top of the zip, and under their full names the items that are refused."""
    top: _Tree = {}
    refused = []
    for info in infos:
        name = _name_of(info)
        if reason := _insert(top, info, name.replace("\\", "/")):
            refused.append(Item(name=name[: limits.MAX_PATH_BYTES], problem=Note(reason)))
    return _items(top, item_for), refused


def _name_of(info: ZipInfo) -> str:
    """A member's name. Windows and macOS state no encoding, which zipfile takes for cp437."""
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


def _items(tree: _Tree, item_for: Callable[[ZipInfo, str], Item]) -> tuple[Item, ...]:
    return tuple(
        Item(name=name, is_folder=True, inside=_items(below, item_for))
        if isinstance(below, dict)
        else item_for(below, name)
        for name, below in sorted(tree.items())
    )
