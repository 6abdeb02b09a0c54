"""The students in a download, and which of each one's attempts is graded."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from judge.intake.files import Item, is_clutter, list_files, on_disk
from judge.languages.registry import is_header
from judge.notes import Note
from judge.policy import Receipt


class GroupWork(Struct, frozen=True):
    """Work that a student has as a member of a group."""

    name: str
    """The group's."""
    id: str
    """The work's, in the download."""


class Student(Struct, frozen=True):
    """A member of the class, and what they handed in."""

    id: str
    paths: tuple[Path, ...]
    """Their folder or their own files, which only a group shares. Empty if nothing came.

    Those of a download may name places in a zip, and only `handed_in` can open them.
    """
    name: str = ""
    """As the download spells it, if it does."""
    receipt: Receipt = Receipt()
    notes: tuple[Note, ...] = ()
    """What was chosen for them, such as the latest of several attempts."""
    aliases: tuple[str, ...] = ()
    """Their other ids in the download, such as an email address."""
    origin: str = ""
    """Their folder's name in a Moodle download, by which Moodle takes feedback back."""
    group: GroupWork | None = None
    assigned: dict[str, str] = {}
    """By lab, the file that the instructor says answers it."""
    items: tuple[Item, ...] | None = None
    """Their part of a download, under restored names. Without it, `paths` are read as they are."""

    @classmethod
    def of(cls, id: str, items: Sequence[Item], **details: Any) -> "Student":
        """A student who is found in a download, which then gives them `paths`."""
        kept = tuple(item for item in items if not is_clutter(item.name))
        return cls(id, (), items=kept, **details)

    def handed_in(self) -> Sequence[Item]:
        if self.items is not None:
            return self.items
        return [unnamed(on_disk(path)) for path in self.paths]


def unnamed(item: Item) -> Item:
    """A student's own folder without its name, which is no part of their files' names."""
    return item.renamed("")


def is_called(path: str, typed: str) -> bool:
    """Whether the instructor means this file, whose folders they may leave out."""
    return f"/{path}".casefold().endswith(f"/{typed}".casefold())


class ChosenAttempt(NamedTuple):
    items: list[Item]
    time: datetime
    notes: tuple[Note, ...]


def choose_attempt(
    attempts: Mapping[datetime, Sequence[Item]], adding: bool = False
) -> ChosenAttempt:
    """The latest attempt that has code: a report sent in afterwards is no reason for a zero.

    With `adding`, an attempt replaces only the files that it has, and the others stay in use.
    """
    times = sorted(attempts, reverse=True)
    if len(times) == 1:
        return ChosenAttempt([*attempts[times[0]]], times[0], ())
    chosen = next((at for at, time in enumerate(times) if has_code(attempts[time])), 0)
    items = [*attempts[times[chosen]]]
    for age, time in enumerate(times[chosen + 1 :], 1):
        for item in attempts[time]:
            items.append(replace(item, age=age) if adding else _passed_over(item, "superseded"))
    items += [_passed_over(each, "no_code") for time in times[:chosen] for each in attempts[time]]
    params = {"count": len(times), "time": times[chosen].isoformat(" ", "minutes")}
    note = Note("earlier_attempt_used" if chosen else "latest_attempt", params)
    return ChosenAttempt(items, times[chosen], (note,))


def _passed_over(item: Item, reason: str) -> Item:
    return replace(item, name=item.given or item.name, problem=Note(reason))


def has_code(items: Sequence[Item]) -> bool:
    try:
        files, _refused = list_files(items)
    except OSError:
        return True  # So grading meets the same error, and reports it for this student.
    return any(file.item.may_be_work or is_header(file.name.name) for file in files)
