"""The images that a lab's statement may show."""

import re
from contextlib import suppress
from pathlib import Path, PurePosixPath
from urllib.parse import unquote

from judge.i18n import _

MAX_MB = 2
MEDIA_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".gif": "image/gif",
    ".webp": "image/webp",
    ".svg": "image/svg+xml",
}


class Refused(Exception):
    """An image that is not shown. Its text is the cure."""


def image_name(address: str) -> str:
    """An image's path from the lab's folder, as its address in Markdown gives it."""
    return PurePosixPath(unquote(address).replace("\\", "/")).as_posix()


def is_elsewhere(address: str) -> bool:
    return bool(re.match(r"(?i)https?:|//", address))


def image_file(folder: Path, address: str) -> Path:
    """The file that an address names. It is an image below `folder`, where links lead too."""
    name = image_name(address)
    file = None
    with suppress(OSError, ValueError, RuntimeError):  # From an endless name, or a circle of links.
        real = (folder / name).resolve()
        if real.is_relative_to(folder.resolve()) and real.is_file():
            file = real
    if file is None or Path(name).anchor or ".." in Path(name).parts:
        raise Refused(_("Put the image in {folder}, and name it from there.").format(folder=folder))
    if not {file.suffix.lower(), Path(name).suffix.lower()} <= MEDIA_TYPES.keys():
        raise Refused(
            _("Use an image that ends in one of: {names}.").format(names=", ".join(MEDIA_TYPES))
        )
    if file.relative_to(folder.resolve()).parts[0].lower().startswith(("mistakes", "solution")):
        raise Refused(
            _("Students may not see the solution or the mistakes. Move or rename the image.")
        )
    if file.stat().st_size > MAX_MB << 20:
        raise Refused(_("Make the image smaller than {limit} MB.").format(limit=MAX_MB))
    return file


def media_type(file: Path) -> str:
    return MEDIA_TYPES[file.suffix.lower()]
