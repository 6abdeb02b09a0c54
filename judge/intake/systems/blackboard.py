"""Blackboard: `{assignment}_{username}_attempt_{time}_{file}`, and a receipt per attempt."""

import os
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from judge.bank.model import Lab
from judge.intake.files import Item
from judge.intake.students import Student, choose_attempt
from judge.intake.systems import Found, are_most, group_items
from judge.languages.model import Unusable
from judge.policy import Receipt
from judge.text import decode

_FORM = re.compile(
    r"(?P<head>[^_]*_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.(?i:txt))", re.S
)
# A receipt is in the course's language, so only its shape is relied on.
_LABEL = re.compile("[:\N{FULLWIDTH COLON}]")


class _Part(NamedTuple):
    time: datetime
    file: str | None
    """None for the receipt."""
    item: Item


class _Receipts(NamedTuple):
    """What the receipts of one student say."""

    username: str
    name: str
    originals: dict[str, str]
    """Blackboard spells a Thai or bracketed file name in codes; this has the student's own."""


def read(items: Sequence[Item], labs: Sequence[Lab]) -> Found | None:
    heads, others = group_items(items, _parse)
    if not are_most(sum(map(len, heads.values())), others):
        return None
    records = {head: _record(head, parts) for head, parts in heads.items()}
    titles = {head.removesuffix(r.username) for head, r in records.items() if r.username}
    titles = titles or {_shared_title(heads)}
    people: dict[str, list[str]] = {}
    for head, record in records.items():
        people.setdefault(record.username or _after_title(head, titles), []).append(head)
    return [
        _student(username, [(heads[head], records[head]) for head in own])
        for username, own in people.items()
    ], others


def _parse(item: Item) -> tuple[str, _Part] | None:
    if "_attempt_" in item.name and (found := _FORM.fullmatch(item.name)):
        with suppress(ValueError):
            time = datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S")
            return found["head"], _Part(time, found["file"], item)
    return None


def _shared_title(heads: Collection[str]) -> str:
    """The title, without receipts: what all share, as it and a username may hold underscores."""
    shared = os.path.commonprefix([head[:-1] for head in heads])  # noqa: RUF071 - no paths
    return shared[: shared.rfind("_") + 1]


def _after_title(head: str, titles: Collection[str]) -> str:
    title = max(filter(head[:-1].startswith, titles), key=len, default="")
    return head[len(title) :] if title else head.rpartition("_")[2] or head


def _record(head: str, parts: Sequence[_Part]) -> _Receipts:
    username = name = ""
    originals: dict[str, str] = {}
    for receipt in (part.item for part in parts if part.file is None):
        values = [_LABEL.split(line, 1)[-1].strip() for line in _text(receipt).split("\n")]
        before, _bracket, inside = values[0].removesuffix(")").rpartition("(")
        if inside and head.endswith(f"_{inside}"):
            username, name = inside, before.strip()
        originals |= {stored: own for own, stored in pairwise(values) if stored.startswith(head)}
    return _Receipts(username, name, originals)


def _text(receipt: Item) -> str:
    if receipt.is_readable and not receipt.problem:
        with suppress(OSError, Unusable):  # The files' own names say nearly as much.
            return decode(receipt.read()) or ""
    return ""


def _student(username: str, assignments: Sequence[tuple[list[_Part], _Receipts]]) -> Student:
    """One student, from perhaps several assignments that were unpacked into one folder."""
    choices = []
    for parts, record in assignments:
        attempts: dict[datetime, list[Item]] = {part.time: [] for part in parts}
        for time, file, item in parts:
            if file:
                attempts[time].append(item.renamed(record.originals.get(item.name) or file))
        choices.append(choose_attempt(attempts))
    return Student.of(
        username,
        [item for choice in choices for item in choice.items],
        name=assignments[0][1].name,
        # One time cannot stand for several assignments.
        receipt=Receipt(choices[0].time if len(choices) == 1 else None),
        notes=tuple(note for choice in choices for note in choice.notes),
    )
