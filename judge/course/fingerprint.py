"""Digests that change whenever a result could, and that are the same on every machine."""

import os
from collections.abc import Iterable, Iterator
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from msgspec import Struct

from judge.bank.data import CLUTTER
from judge.bank.model import Lab
from judge.errors import UsageError
from judge.suffixes import language_of

_PACKAGE = Path(__file__).resolve().parents[1]
_JUDGING = (
    "bank",
    "course",
    "kinds",
    "grading",
    "intake",
    "languages",
    "sandbox",
    "lab.py",
    "results.py",
    "text.py",
    "values.py",
)
_CHUNK = 1 << 20


def digest(*parts: object) -> str:
    """Of plain values, whose `repr` does not vary."""
    return sha256(ascii(parts).encode()).hexdigest()[:32]


def lab_fingerprint(lab: Lab) -> str:
    return digest(bank_fingerprint(lab), reference_fingerprint(lab))


def bank_fingerprint(lab: Lab) -> str:
    """Of what the bank means: its comments, its layout and where it lies do not count."""
    return digest(_plain(lab))


def reference_fingerprint(lab: Lab) -> str:
    """Of the solution, hooks, known mistakes and data files. The statement changes no result."""
    data = set(lab.data_files)
    own = [
        (name, _content(file, exact=file in data))
        for name, file in _files(lab.folder)
        if not (name.startswith("statement") and name.endswith(".md"))
    ]
    return digest(own, [_content(file, exact=True) for file in lab.data_files])


@cache
def judge_fingerprint() -> str:
    """Of the code that grades. A change to the reports or the website leaves it as it is."""
    return package_fingerprint(_JUDGING)


def package_fingerprint(parts: Iterable[str]) -> str:
    return digest(
        [(part, name, _content(file)) for part in parts for name, file in _files(_PACKAGE / part)]
    )


def _files(top: Path) -> Iterator[tuple[str, Path]]:
    """In one order everywhere, without what editors and file managers leave behind."""
    if top.is_file():
        yield "", top
    seen = set()
    for folder, folders, names in os.walk(top, followlinks=True):
        seen.add(os.path.realpath(folder))
        folders[:] = [
            name for name in _kept(folders) if os.path.realpath(f"{folder}/{name}") not in seen
        ]
        for file in (Path(folder, name) for name in _kept(names)):
            if file.is_file():
                yield file.relative_to(top).as_posix(), file


def _kept(names: Iterable[str]) -> list[str]:
    return sorted(n for n in names if n[0] != "." and n[-1] != "~" and n not in CLUTTER)


def _content(file: Path, exact: bool = False) -> str:
    """A checkout on Windows has other line ends, which mean nothing in code."""
    try:
        if not exact and (language_of(file.name) or file.suffix in (".yaml", ".h")):
            return sha256(file.read_bytes().replace(b"\r\n", b"\n")).hexdigest()
        found = sha256()
        with file.open("rb") as stream:
            while chunk := stream.read(_CHUNK):
                found.update(chunk)
        return found.hexdigest()
    except OSError as error:
        raise UsageError(f"{file}: {error.strerror}") from error


def _plain(value: Any) -> Any:
    if isinstance(value, Struct):
        names = (name for name in value.__struct_fields__ if name != "place")
        return [(name, _plain(getattr(value, name))) for name in names]
    if isinstance(value, Path):
        return value.name
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(ascii(_plain(each)) for each in value)
    if isinstance(value, tuple | list):
        return [_plain(each) for each in value]
    return value
