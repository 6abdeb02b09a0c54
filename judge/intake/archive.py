"""Unpack a class's zip, within limits and never outside its folder."""

import errno
import os
import shutil
from itertools import count
from pathlib import Path
from zipfile import BadZipFile, ZipFile, ZipInfo

from judge.errors import UsageError
from judge.i18n import _
from judge.intake import limits, zips
from judge.intake.entry import Entry


def unpack(file: Path, target: Path, shown: str) -> tuple[tuple[Entry, ...], list[Entry]]:
    """The top of the zip, and the entries that are refused. Messages call it `shown`."""
    try:
        with file.open("rb") as stream:
            archive, _left = zips.Rationed(stream, limits.MAX_INDEX_MB << 20).open_zip()
            with archive:
                return _extract(archive, target, shown)
    except zips.Crowded:
        message = _("{file} holds over {entries} files or {limit} GB. Grade it in parts.")
        raise UsageError(
            message.format(file=shown, entries=limits.MAX_ENTRIES, limit=limits.MAX_GB)
        ) from None
    except zips.DAMAGE as error:
        message = _("{file} cannot be unpacked ({error}). Download it again, or give a folder.")
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            message = _("There is no room in {folder} to unpack {file}. Free some, or set TMPDIR.")
        raise UsageError(message.format(file=shown, error=error, folder=target.parent)) from error


def _extract(archive: ZipFile, target: Path, shown: str) -> tuple[tuple[Entry, ...], list[Entry]]:
    infos = archive.infolist()
    if len(infos) > limits.MAX_ENTRIES or sum(e.file_size for e in infos) > limits.MAX_GB << 30:
        raise zips.Crowded
    if zips.is_encrypted(archive):
        message = _("{file} is encrypted. Unpack it with its password, and give the folder.")
        raise UsageError(message.format(file=shown))
    numbers = count()

    def entry_for(info: ZipInfo, name: str) -> Entry:
        # Numbered, so that no name can lead anywhere, be too long, or differ only in its case.
        path = os.path.join(target, str(next(numbers)))
        with archive.open(info) as source:
            if info.file_size <= limits.most_mb(name) << 20:
                with open(path, "xb") as copy:
                    shutil.copyfileobj(source, copy)
            elif len(source.read(limits.MAX_FILE_MB << 20)) < limits.MAX_FILE_MB << 20:
                # Damage made it seem too large, and that must not become the student's zero.
                raise BadZipFile(f"Bad size for file {info.filename!r}")
        return Entry(name=name, path=path, size=info.file_size)

    return zips.arrange(infos, entry_for)
