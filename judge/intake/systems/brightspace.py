"""`{user}-{assignment} - {name} - {time}`, as a folder or at the start of a file's name."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from judge.bank.model import Lab
from judge.errors import UsageError
from judge.i18n import _
from judge.intake.attempts import choose
from judge.intake.entry import Entry
from judge.intake.students import Student
from judge.intake.systems import Found, prevail
from judge.policy import Receipt

_NUMBERS = re.compile(r"(\d+)-\d+")
_HAS_YEAR = re.compile(r"(?<!\d)\d{4}\D+\d")
# The colon of "9:19 PM" cannot be in a file's name, and is dropped or replaced.
_CLOCK = re.compile(r"(?P<date>.+)\s(?P<hour>\d\d?)[:_.h]?(?P<minute>\d\d)\s?(?P<half>[ap])?[.m ]*")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_CONTENTS_PAGE = "index.html"


class _Part(NamedTuple):
    numbers: str
    name: str
    when: str
    entry: Entry


def read(entries: Sequence[Entry], labs: Sequence[Lab]) -> Found | None:
    people: dict[tuple[str, str], list[_Part]] = {}
    others = []
    for entry in entries:
        if part := _parse(entry):
            people.setdefault((part.numbers.partition("-")[0], part.name), []).append(part)
        elif entry.name != _CONTENTS_PAGE:
            others.append(entry)
    if not prevail(sum(map(len, people.values())), others):
        return None
    # Two names under one number may be two people, and must not be graded as one.
    names = Counter(number for number, _name in people)
    return [
        _student(number if names[number] == 1 else f"{number} {name}", parts)
        for (number, name), parts in people.items()
    ], others


def _parse(entry: Entry) -> _Part | None:
    """The name and the file's name may hold the separator too."""
    numbers, *rest = entry.name.split(" - ")
    if _NUMBERS.fullmatch(numbers):
        for at, when in enumerate(rest):
            file = " - ".join(rest[at + 1 :])
            if at and _HAS_YEAR.search(when) and (file or entry.is_folder):
                return _Part(numbers, " - ".join(rest[:at]).strip(), when, entry.renamed(file))
    return None


def _student(id: str, parts: Sequence[_Part]) -> Student:
    details = {"name": parts[0].name, "aliases": tuple({each.numbers: 0 for each in parts})}
    attempts: dict[datetime, list[Entry]] = {}
    for part in parts:
        if time := _time(part.when):
            attempts.setdefault(time, []).append(part.entry)
        elif all(each.when == part.when for each in parts):
            return Student.of(id, [each.entry for each in parts], **details)
        else:
            message = _(
                "{file}: cannot read the time {time}, so the latest attempt is not known. "
                "Set your Brightspace account's language to English, and download again."
            )
            raise UsageError(message.format(file=repr(part.entry.given), time=repr(part.when)))
    # Brightspace adds each upload to the earlier ones, so a forgotten file often comes alone.
    entries, time, notes = choose(attempts, adding=True)
    return Student.of(id, entries, receipt=Receipt(time), notes=notes, **details)


def _time(when: str) -> datetime | None:
    """Such as `Aug 28, 2019 919 PM` or `28 August 2019 2119`. `8-9-2019` is not guessed at."""
    if not (found := _CLOCK.fullmatch(when.lower())):
        return None
    hour = int(found["hour"])
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"] == "p")
    numbers = re.findall(r"\d+", found["date"])
    words = re.findall(r"[^\W\d]+", found["date"])
    months = [_MONTHS.index(word[:3]) + 1 for word in words if word[:3] in _MONTHS]
    with suppress(ValueError, OverflowError):
        if len(months) == 1 and len(numbers) == 2:
            day, year = sorted(map(int, numbers))
            return datetime(year, months[0], day, hour, int(found["minute"]))
        if not words and len(numbers) == 3 and len(numbers[0]) == 4:
            year, month, day = map(int, numbers)
            return datetime(year, month, day, hour, int(found["minute"]))
    return None
