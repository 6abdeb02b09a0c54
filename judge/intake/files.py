"""List what one student handed in, never following a link."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from pathlib import PurePosixPath
from typing import NamedTuple

from judge.intake import limits
from judge.intake.entry import Entry
from judge.languages.model import Source, Unusable
from judge.languages.source import read_source
from judge.results import Note
from judge.suffixes import language_of

COPY_MARK = r" ?\(\d+\)"
"""What a browser adds to the name of a file that it downloads again."""
UPLOAD_MARK = r"-(?:\d{1,2}|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})"
"""What Canvas adds to the name of a file that is uploaded again."""
_ARCHIVES = (".zip", ".rar", ".7z", ".gz", ".tgz", ".tar")

OpenZip = Callable[[Entry, int], Sequence[Entry]]


class Place(NamedTuple):
    """Where an entry lies among the student's files."""

    name: str
    given: str = ""
    age: int = 0
    nesting: int = 0
    """How many of the student's zips it is inside."""

    def below(self, entry: Entry, zipped: bool) -> "Place":
        name = f"{self.name}/{entry.name}" if self.name else entry.name
        return Place(name, f"{self.given}/{entry.name}", self.age, self.nesting + zipped)

    @property
    def shown(self) -> str:
        """An earlier attempt's file has a namesake, and only the download tells them apart."""
        return self.given if self.age else self.name


class File:
    def __init__(self, entry: Entry, place: Place) -> None:
        self.entry = entry
        self.place = place
        self.name = PurePosixPath(place.name)
        self.language = language_of(place.name)

    @cached_property
    def content(self) -> Source | Unusable:
        if not self.entry.is_readable:
            return self._too_large(self.entry.most_mb)
        try:
            source = read_source(self.name.name, self.entry.read())
        except Unusable as unusable:
            return unusable
        fits = len(source.text) <= limits.MAX_FILE_MB << 20
        return source if fits else self._too_large(limits.MAX_FILE_MB)

    @property
    def text(self) -> str:
        return self.content.text if isinstance(self.content, Source) else ""

    def _too_large(self, limit: int) -> Unusable:
        return Unusable(Note("file_too_large", {"file": str(self.name), "limit": limit}))


def is_archive(name: str) -> bool:
    return name.lower().endswith(_ARCHIVES)


def list_files(
    entries: Iterable[Entry], open_zip: OpenZip | None = None
) -> tuple[list[File], list[tuple[str, Note]]]:
    """The files, newest and then shallowest first, and the names refused with the reasons."""
    files: list[File] = []
    refused: list[tuple[str, Note]] = []
    pending = [(each, Place(each.name, each.given or each.name, each.age)) for each in entries]
    room = limits.MAX_TOTAL_MB << 20
    for seen, (entry, place) in enumerate(pending):
        if seen > limits.MAX_FILES:
            refused.append(
                (f"{place.shown} …", Note("too_many_files", {"limit": limits.MAX_FILES}))
            )
            break
        try:
            inside = _inside(entry, place, open_zip)
        except Unusable as unusable:
            refused.append((place.shown, unusable.problem))
            continue
        if inside is not None:
            pending += [(each, place.below(each, entry.is_zip)) for each in inside]
            continue
        file = File(entry, place)
        cost = entry.size if file.language and entry.is_readable else 0
        if cost > room:
            refused.append((place.shown, Note("too_much", {"limit": limits.MAX_TOTAL_MB})))
        else:
            room -= cost
            files.append(file)
    return sorted(files, key=lambda file: file.place.age), refused


def _inside(entry: Entry, place: Place, open_zip: OpenZip | None) -> Sequence[Entry] | None:
    """None for a file. Raises Unusable for whatever is refused."""
    if entry.problem:
        raise Unusable(entry.problem)
    if entry.is_zip and open_zip:
        return open_zip(entry, place.nesting)
    if not entry.is_folder:
        return None
    if place.name.count("/") >= limits.MAX_DEPTH:
        raise Unusable(Note("too_deep", {"limit": limits.MAX_DEPTH}))
    inside = entry.children()
    if place.name and any(each.name == "pyvenv.cfg" for each in inside):
        raise Unusable(Note("environment"))
    return inside
