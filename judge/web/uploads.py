"""Turn what a person sends into files with safe names, and those into what is stored."""

import io
import unicodedata
import zipfile
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import PurePosixPath

from judge.i18n import _
from judge.intake.files import File, Item, list_files
from judge.intake.zips import StudentZips
from judge.languages.model import Unusable
from judge.reports.wording import sentence
from judge.web import limits

Upload = tuple[str, bytes]
_STATUS = {"closed": 403, "attempts": 403, "size": 413, "rate": 429, "key": 409}


class Refused(Exception):
    """What was sent was not stored. Its text is a sentence for the student."""

    def __init__(self, code: str, message: str, retry_seconds: int | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.status = _STATUS.get(code, 400)
        self.retry_seconds = retry_seconds


def unpacked(uploads: Sequence[Upload]) -> dict[str, bytes]:
    """The files, with zips opened and without the folders that all of them are in."""
    check_extent([len(content) for _name, content in uploads])
    found: list[Upload] = []
    for name, content in uploads:
        found += _unzipped(name, content) if name.lower().endswith(".zip") else [(name, content)]
        check_extent([len(content) for _name, content in found])
    paths = [_safe_path(name) for name, _content in found]
    while paths and all(len(path) > 1 and path[0] == paths[0][0] for path in paths):
        paths = [path[1:] for path in paths]
    names = ["/".join(path) for path in paths]
    _check_names(names)
    return {name: content for name, (_given, content) in zip(names, found, strict=True)}


def packed(files: Mapping[str, bytes]) -> bytes:
    """A zip of the files in their order, which has the same bytes whenever it is made."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o644 << 16
            archive.writestr(entry, content)
    return buffer.getvalue()


def check_extent(sizes: Sequence[int]) -> None:
    if len(sizes) > limits.FILES:
        message = _("There are more than {most} files. Send only your source code.")
        raise Refused("size", message.format(most=limits.FILES))
    if len(sizes) == 1:
        check_size(sizes[0], limits.FILE_BYTES)
    elif sum(sizes) > limits.FILE_BYTES:
        message = _("These files are larger than {most} MB together. Send only your source code.")
        raise Refused("size", message.format(most=limits.FILE_BYTES // limits.MB))


def check_size(size: int, most: int) -> None:
    if size > most:
        message = _("This file is larger than {most} MB. Send only your source code.")
        raise Refused("size", message.format(most=most // limits.MB))


def _unzipped(name: str, content: bytes) -> list[Upload]:
    item = Item(name=_safe_name(name.rpartition("/")[2]), size=len(content), member=lambda: content)
    with ExitStack() as stack:
        files, left_out = list_files([item], StudentZips(stack).open)
        for place, reason in left_out:
            if reason.code != "environment":
                raise Refused("file", f"{place}: {sentence(reason)}")
        check_extent([file.item.size for file in files])  # Before any is inflated.
        try:
            return [(_inside_the_zip(file), file.item.read()) for file in files]
        except Unusable as unusable:
            raise Refused("file", f"{item.name}: {sentence(unusable.problem)}") from None


def _inside_the_zip(file: File) -> str:
    return "/".join(file.name.parts[1:])


def _safe_path(given: str) -> list[str]:
    *folders, name = unicodedata.normalize("NFC", given).replace("\\", "/").split("/")
    return [*(_printable(each) for each in folders if each.strip(". ")), _safe_name(name)]


def _safe_name(given: str) -> str:
    """A name that any file system takes."""
    stem, dot, suffix = _printable(given).rpartition(".")
    if not dot:
        return _shortened(suffix) or "answer"
    return f"{_shortened(stem.lstrip('.')) or 'answer'}.{suffix[:20]}"


def _printable(name: str) -> str:
    return "".join(c if c.isprintable() and c not in '<>:"|?*' else "_" for c in name).strip()


def _shortened(stem: str) -> str:
    return stem.encode()[: 2 * limits.NAME_LENGTH].decode(errors="ignore")[: limits.NAME_LENGTH]


def _check_names(names: Sequence[str]) -> None:
    folded = [PurePosixPath(name.casefold()) for name in names]
    folders = {folder for path in folded for folder in path.parents}
    for name, path in zip(names, folded, strict=True):
        if folded.count(path) > 1 or path in folders:
            raise Refused("file", _("Two files are named `{file}`. Rename one.").format(file=name))
        if len(name.encode()) > limits.PATH_BYTES:
            message = _("The name `{file}` is too long. Shorten it, or its folders.")
            raise Refused("file", message.format(file=f"…{name[-60:]}"))
