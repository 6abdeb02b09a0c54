"""What a source makes of an assignment, and how it reads the assignment's files."""

from pathlib import Path
from typing import Any

import yaml
from msgspec import Struct

from judge.bank.files import MAX_BYTES
from judge.errors import UsageError
from judge.i18n import _
from judge.text import decode


class Imported(Struct):
    source: str
    """What it was, such as `Kattis`."""
    bank: dict[str, Any]
    """All but `format`."""
    files: dict[str, bytes] = {}
    """By their paths in `reference/<lab>/`."""
    inputs: dict[str, bytes] = {}
    """By their paths in `testcases/<lab>/`."""
    left_out: list[str] = []
    """A sentence for each thing that could not be carried over."""


def read_bytes(file: Path) -> bytes:
    if file.stat().st_size > MAX_BYTES:
        message = _("{file} is larger than {limit} MB, which is too much to import.")
        raise UsageError(message.format(file=file, limit=MAX_BYTES >> 20))
    return file.read_bytes()


def read_text(file: Path) -> str:
    return (decode(read_bytes(file)) or "").replace("\r\n", "\n")


def read_mapping(text: str, place: object) -> dict[str, Any]:
    """Settings in YAML."""
    try:
        found = yaml.safe_load(text)
    except (yaml.YAMLError, RecursionError) as error:
        raise unreadable(place, error) from None
    if not isinstance(found, dict | None):
        raise unreadable(place, _("Write `key: value` entries here."))
    return found or {}


def unreadable(place: object, cause: object) -> UsageError:
    message = _("{place} cannot be read, so nothing was imported: {cause}")
    return UsageError(message.format(place=place, cause=" ".join(str(cause).split())))


def is_inside(file: Path, folder: Path) -> bool:
    """Whether it is a file of the assignment's own, and no link or `..` leads out of that."""
    return file.is_file() and file.resolve().is_relative_to(folder.resolve())
