"""Choose among a student's attempts, by the times that the course system gave them."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from msgspec.structs import replace

from judge.intake.entry import Entry
from judge.intake.files import list_files
from judge.results import Note
from judge.suffixes import HEADER_SUFFIXES


class Choice(NamedTuple):
    entries: list[Entry]
    time: datetime
    notes: tuple[Note, ...]


def choose(attempts: Mapping[datetime, Sequence[Entry]], adding: bool = False) -> Choice:
    """The latest attempt that has code: a report sent in afterwards is no reason for a zero.

    With `adding`, an attempt replaces only the files that it has, and the others stay in use.
    """
    times = sorted(attempts, reverse=True)
    if len(times) == 1:
        return Choice([*attempts[times[0]]], times[0], ())
    chosen = next((at for at, time in enumerate(times) if has_code(attempts[time])), 0)
    entries = [*attempts[times[chosen]]]
    for age, time in enumerate(times[chosen + 1 :], 1):
        for entry in attempts[time]:
            entries.append(replace(entry, age=age) if adding else _passed(entry, "superseded"))
    entries += [_passed(each, "no_code") for time in times[:chosen] for each in attempts[time]]
    params = {"count": len(times), "time": times[chosen].isoformat(" ", "minutes")}
    note = Note("earlier_attempt_used" if chosen else "latest_attempt", params)
    return Choice(entries, times[chosen], (note,))


def _passed(entry: Entry, reason: str) -> Entry:
    return replace(entry, name=entry.given or entry.name, problem=Note(reason))


def has_code(entries: Sequence[Entry]) -> bool:
    try:
        files, _refused = list_files(entries)
    except OSError:
        return True  # So grading meets the same error, and reports it for this student.
    return any(
        file.entry.may_be_work or file.name.suffix.lower() in HEADER_SUFFIXES for file in files
    )
