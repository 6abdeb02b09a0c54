"""Unpack a class's zip, within limits and never outside its folder."""

import shutil
import stat
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from judge.errors import UsageError
from judge.i18n import _
from judge.intake.files import is_clutter
from judge.results import Note, Ungraded
from judge.text import decode

MAX_ENTRIES = 200_000
MAX_GB = 4
_DAMAGE = (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, ValueError, OSError)
_UTF8_FLAG = 0x800
_BAD_NAME = (FileExistsError, NotADirectoryError, IsADirectoryError)


def unpack(file: Path, target: Path) -> tuple[Path, list[Ungraded]]:
    """The folder that holds the students, and the entries that were left out."""
    left_out = []
    try:
        with zipfile.ZipFile(file) as archive:
            entries = archive.infolist()
            if len(entries) > MAX_ENTRIES or sum(e.file_size for e in entries) > MAX_GB << 30:
                message = _("{file} holds over {entries} files or {limit} GB. Grade it in parts.")
                raise UsageError(message.format(file=file, entries=MAX_ENTRIES, limit=MAX_GB))
            for entry in entries:
                if reason := _extract(archive, entry, target):
                    left_out.append(Ungraded("", _name_of(entry), Note(reason)))
    except _DAMAGE as error:
        message = _("{file} cannot be unpacked ({error}). Download it again, or give a folder.")
        raise UsageError(message.format(file=file, error=error)) from error
    return _inside_wrapper(target, file.stem), left_out


def _name_of(entry: zipfile.ZipInfo) -> str:
    """Windows and macOS do not say how a name is encoded, and zipfile then takes it for cp437."""
    if entry.flag_bits & _UTF8_FLAG:
        return entry.filename
    return decode(entry.orig_filename.encode("cp437")) or entry.filename


def _extract(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, target: Path) -> str | None:
    name = PurePosixPath(_name_of(entry).replace("\\", "/"))
    if any(map(is_clutter, name.parts)) or not name.parts:
        return None
    path = target.joinpath(*name.parts)
    too_long = len(bytes(path)) > 1000 or any(len(part.encode()) > 255 for part in name.parts)
    if ".." in name.parts or not path.is_relative_to(target) or too_long:
        return "bad_name"
    if stat.S_ISLNK(entry.external_attr >> 16):
        return "link"
    try:
        (path if entry.is_dir() else path.parent).mkdir(parents=True, exist_ok=True)
        if not entry.is_dir():
            with archive.open(entry) as source, path.open("xb") as copy:
                shutil.copyfileobj(source, copy)
    except _BAD_NAME:
        return "bad_name"
    return None


def _inside_wrapper(folder: Path, stem: str) -> Path:
    """Zipping a folder puts the class one level down."""
    match [*folder.iterdir()]:
        case [only] if only.is_dir():
            inside = [*only.iterdir()]
            if only.name in (stem, "submissions") or sum(each.is_dir() for each in inside) > 1:
                return only
    return folder
