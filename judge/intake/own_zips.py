"""Open one student's own zips. Nothing is unpacked: a file is read when grading asks for it."""

import io
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

from judge.intake import limits, zips
from judge.intake.entry import Entry
from judge.languages.model import Unusable
from judge.results import Note


class OwnZips:
    """They share their limits, so that many small zips cost no more than one large one."""

    def __init__(self, stack: ExitStack) -> None:
        self._stack = stack
        self._index_room = limits.MAX_OWN_INDEX_MB << 20
        self._entry_room = limits.MAX_OWN_ENTRIES
        self._memory_room = limits.MAX_TOTAL_MB << 20

    def open(self, entry: Entry, nesting: int = 0) -> Sequence[Entry]:
        """What it holds. Raises Unusable for a zip that is refused whole."""
        if nesting >= limits.MAX_NESTING:
            raise Unusable(Note("zip_nested", {"limit": limits.MAX_NESTING}))
        stream = zips.Rationed(self._stream(entry), self._index_room)
        try:
            archive, self._index_room = stream.open_zip()
            if len(archive.infolist()) > self._entry_room:
                raise zips.Crowded
        except zips.Crowded:
            most = {"entries": limits.MAX_OWN_ENTRIES, "limit": limits.MAX_OWN_INDEX_MB}
            raise Unusable(Note("zip_crowded", most)) from None
        except zips.DAMAGE:
            self._index_room = stream.room
            raise Unusable(Note("zip_damaged")) from None
        self._stack.enter_context(archive)
        self._entry_room -= len(archive.infolist())
        if zips.is_encrypted(archive):
            raise Unusable(Note("zip_encrypted"))
        top, refused = zips.arrange(archive.infolist(), partial(_entry, archive))
        return [*top, *refused]

    def _stream(self, entry: Entry) -> IO[bytes]:
        if not entry.is_readable:
            raise Unusable(Note("file_too_large", {"file": entry.name, "limit": entry.most_mb}))
        if entry.member is None:
            return self._stack.enter_context(open(entry.path, "rb"))
        if entry.size > self._memory_room:
            raise Unusable(Note("too_much", {"limit": limits.MAX_TOTAL_MB}))
        self._memory_room -= entry.size
        return io.BytesIO(entry.read())


def _entry(archive: ZipFile, info: ZipInfo, name: str) -> Entry:
    # zipfile inflates the other methods without a bound, whatever size the entry claims.
    if info.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        return Entry(name=name, problem=Note("zip_method"))
    return Entry(name=name, size=info.file_size, member=partial(_read, archive, info))


def _read(archive: ZipFile, info: ZipInfo) -> bytes:
    try:
        # Even deflate's stored blocks add little, and a header may claim a great deal more.
        if info.compress_size > 2 * info.file_size + 1024:
            raise ValueError
        with archive.open(info) as member:
            return member.read(info.file_size + 1)
    except zips.DAMAGE:
        raise Unusable(Note("zip_damaged")) from None
