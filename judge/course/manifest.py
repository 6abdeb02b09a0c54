"""The file that marks a folder as a handout, and says which labjudge made it."""

import re
from pathlib import Path

import msgspec
from msgspec import Struct

from judge.errors import UsageError
from judge.i18n import _

FORMAT = 1
MANIFEST = "labjudge-handout.json"
FIRST_READER = "0.2.0"
MARKER = f"_needs-labjudge-{FIRST_READER}.yaml"
"""A labjudge that knows no handouts takes it for a bank, and so shows its name."""


class Manifest(Struct, frozen=True):
    format: int
    made_by: str
    files: dict[str, str] = {}
    """Each file's SHA-256, by which a later `handout` knows that it was not edited."""


class _Heading(Struct, frozen=True):
    """What the manifest of any format will have."""

    format: int
    made_by: str


def is_handout(root: Path) -> bool:
    return (root / MANIFEST).exists() or (root / "testcases" / MARKER).exists()


def read_manifest(root: Path) -> Manifest:
    file = root / MANIFEST
    try:
        data = file.read_bytes()
        heading = msgspec.json.decode(data, type=_Heading)
        if heading.format != FORMAT:
            raise needs_version(root, heading.made_by)
        return msgspec.json.decode(data, type=Manifest)
    except (OSError, msgspec.DecodeError) as error:
        raise damaged(file) from error


def damaged(file: Path) -> UsageError:
    message = _("{file} is missing, damaged or not of this bank. Get the handout again.")
    return UsageError(message.format(file=file))


def needs_version(root: Path, version: str) -> UsageError:
    message = _(
        "{folder} is a handout that needs labjudge {version} or later, and this is {own}. "
        "Upgrade labjudge."
    )
    return UsageError(message.format(folder=root, version=version, own=own_version()))


def own_version() -> str:
    from importlib.metadata import version

    return version("labjudge")


def is_later(version: str) -> bool:
    theirs, ours = ([*map(int, re.findall(r"\d{1,9}", v)[:3])] for v in (version, own_version()))
    return theirs > ours
