"""Brightspace: `{user}-{assignment} - {name} - {time}`, as a folder or a file's prefix."""

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from judge.bank.model import Lab
from judge.errors import UsageError
from judge.i18n import _
from judge.intake.files import Item
from judge.intake.students import Student, choose_attempt
from judge.intake.systems import Found, are_most, group_items
from judge.policy import Receipt
from judge.times import read_time

_NUMBERS = re.compile(r"(\d+)-\d+")
_HAS_YEAR = re.compile(r"(?<!\d)\d{4}\D+\d")
# The colon of "9:19 PM" cannot be in a file's name, and is dropped or replaced.
_CLOCK = re.compile(r"(?P<date>.+)\s(?P<hour>\d\d?)[:_.h]?(?P<minute>\d\d)\s?(?P<half>[ap])?[.m ]*")
_CONTENTS_PAGE = "index.html"


class _Part(NamedTuple):
    numbers: str
    name: str
    when: str
    item: Item


def read(items: Sequence[Item], labs: Sequence[Lab]) -> Found | None:
    people, others = group_items([e for e in items if e.name != _CONTENTS_PAGE], _parse)
    if not are_most(sum(map(len, people.values())), others):
        return None
    # Two names under one number may be two people, and must not be graded as one.
    numbers = {key: key.partition(" ")[0] for key in people}
    names = Counter(numbers.values())
    return [
        _student(number if names[number] == 1 else key, people[key])
        for key, number in numbers.items()
    ], others


def _parse(item: Item) -> tuple[str, _Part] | None:
    """Split a name under the key `{user} {name}`. Names may hold the separator too."""
    numbers, *rest = item.name.split(" - ")
    if found := _NUMBERS.fullmatch(numbers):
        for at, when in enumerate(rest):
            file = " - ".join(rest[at + 1 :])
            if at and _HAS_YEAR.search(when) and (file or item.is_folder):
                name = " - ".join(rest[:at]).strip()
                return f"{found[1]} {name}", _Part(numbers, name, when, item.renamed(file))
    return None


def _student(id: str, parts: Sequence[_Part]) -> Student:
    details = {"name": parts[0].name, "aliases": tuple({each.numbers: 0 for each in parts})}
    attempts: dict[datetime, list[Item]] = {}
    for part in parts:
        if time := _time(part.when):
            attempts.setdefault(time, []).append(part.item)
        elif all(each.when == part.when for each in parts):
            return Student.of(id, [each.item for each in parts], **details)
        else:
            message = _(
                "{file}: cannot read the time {time}, so the latest attempt is not known. "
                "Set your Brightspace account's language to English, and download again."
            )
            raise UsageError(message.format(file=repr(part.item.given), time=repr(part.when)))
    # Brightspace adds each upload to the earlier ones, so a forgotten file often comes alone.
    items, time, notes = choose_attempt(attempts, adding=True)
    return Student.of(id, items, receipt=Receipt(time), notes=notes, **details)


def _time(when: str) -> datetime | None:
    """Read `Aug 28, 2019 919 PM` or `28 août 2019 2119`. `8-9-2019` is not guessed at."""
    if not (found := _CLOCK.fullmatch(when.lower())):
        return None
    half = f"{found['half']}m" if found["half"] else ""
    return read_time(f"{found['date']} {found['hour']}:{found['minute']} {half}")
