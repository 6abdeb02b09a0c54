"""Digests that change whenever a result could, and that are the same on every machine."""

from collections.abc import Iterable, Iterator
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

from msgspec import NODEFAULT, Struct
from msgspec.structs import replace

from judge.bank.model import Lab
from judge.course import group_hints
from judge.course.lab_files import files_below
from judge.errors import JudgeFault, UsageError
from judge.languages.base import language
from judge.languages.registry import FIRST_LANGUAGES, LANGUAGES, language_of

_PACKAGE = Path(__file__).resolve().parents[1]
_JUDGING = (
    "audience.py",
    "bank",
    "codec.py",
    "course",
    "kinds",
    "grading",
    "intake",
    "languages",
    "sandbox",
    "lab.py",
    "results.py",
    "text.py",
    "times.py",
    "values.py",
)
_CHUNK = 1 << 20
_AS_FIRST_STORED = {"functions": False, "program": True}
"""Ledgers store these digests, in which the first two kinds stand as a `whole_program` flag."""
_FIRST_OPTIONAL_FIELDS = {
    "Bound": "name",
    "Comparison": "tolerance ignore_case space order",
    "Entry": "fixed generator inputs_each recipe",
    "Fixed": "expected",
    "Function": "reader checker comparison raises rules",
    "Items": "unique sorted same_length",
    "Lab": "languages data_files shared minutes language_limits packages",
    "Letters": "separator",
    "Limits": "cpu_seconds sleep_seconds memory_mb output_mb scratch_mb threads",
    "Numbers": "decimals",
    "Rules": "forbid require",
    "Type": "of array",
}
"""Any other counts only where a bank sets it, so that a new key changes no stored digest."""


def digest(*parts: object) -> str:
    """A digest of plain values, whose `repr` does not vary."""
    return sha256(ascii(parts).encode()).hexdigest()[:32]


def lab_fingerprint(lab: Lab, hints: bool = True) -> str:
    """Without `hints`, those for groups do not count."""
    return digest(bank_fingerprint(lab), reference_fingerprint(lab, hints))


def bank_fingerprint(lab: Lab) -> str:
    """A digest of what the bank means: its comments, layout and place do not count.

    Nor does its rubric, or the languages that a later release adds to a bank which names none.
    """
    if not lab.names_languages:
        lab = replace(lab, languages=tuple(n for n in lab.languages if n in FIRST_LANGUAGES))
    lab = replace(lab, names_languages=False, unoffered=(), rubric=())
    return digest(
        [
            ("whole_program", _AS_FIRST_STORED.get(value, value))
            if name == "kind"
            else (name, value)
            for name, value in _plain(lab)
        ]
    )


def reference_fingerprint(lab: Lab, hints: bool = True) -> str:
    """A digest of the solution, hooks, mistakes and data. The statement changes no result."""
    data = set(lab.data_files)
    own = [
        (name, _content(file, exact=file in data))
        for name, file in _files(lab.folder)
        if not (name.startswith("statement") and name.endswith(".md"))
        if hints or not name.startswith(f"{group_hints.FOLDER}/")
    ]
    return digest(own, [_content(file, exact=True) for file in lab.data_files])


@cache
def judge_fingerprint() -> str:
    """A digest of the code that grades, which a change to reports or the website leaves alone."""
    return package_fingerprint(_JUDGING)


def compiler_fingerprint(lab: Lab, language_name: str | None) -> str:
    """A digest of what runs this lab's answers in a language here, or nothing if it is missing.

    Unlike the others, it differs from machine to machine.
    """
    return _installed(language_name) if language_name and lab.takes(language_name) else ""


@cache
def _installed(language_name: str) -> str:
    try:
        return digest(language(language_name).installed(LANGUAGES[language_name].tool))
    except JudgeFault:
        return ""


def package_fingerprint(parts: Iterable[str]) -> str:
    return digest(
        [(part, name, _content(file)) for part in parts for name, file in _files(_PACKAGE / part)]
    )


def _files(top: Path) -> Iterator[tuple[str, Path]]:
    if top.is_file():
        yield "", top
    yield from ((file.relative_to(top).as_posix(), file) for file in files_below(top))


def _content(file: Path, exact: bool = False) -> str:
    """A checkout on Windows has other line ends, which mean nothing in code."""
    try:
        if not exact and (language_of(file.name, headers=True) or file.suffix == ".yaml"):
            return sha256(file.read_bytes().replace(b"\r\n", b"\n")).hexdigest()
        found = sha256()
        with file.open("rb") as stream:
            while chunk := stream.read(_CHUNK):
                found.update(chunk)
        return found.hexdigest()
    except OSError as error:
        raise UsageError(f"{file}: {error.strerror}") from error


@cache
def _counted_fields(kind: type[Struct]) -> list[tuple[str, Any]]:
    """Each field's name, and the value at which it is left out of a digest."""
    first = _FIRST_OPTIONAL_FIELDS.get(kind.__name__, "").split()
    names, defaults = kind.__struct_fields__, kind.__struct_defaults__
    padded = (NODEFAULT,) * (len(names) - len(defaults)) + defaults
    return [
        (name, NODEFAULT if name in first else getattr(default, "factory", lambda d=default: d)())
        for name, default in zip(names, padded, strict=True)
        if name != "place"
    ]


def _plain(value: Any) -> Any:
    if isinstance(value, Struct):
        return [
            (name, _plain(getattr(value, name)))
            for name, default in _counted_fields(type(value))
            if default is NODEFAULT or getattr(value, name) != default
        ]
    if isinstance(value, Path):
        return value.name
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, set | frozenset):
        return sorted(ascii(_plain(each)) for each in value)
    if isinstance(value, tuple | list):
        return [_plain(each) for each in value]
    return value
