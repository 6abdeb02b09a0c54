"""Moodle: `{name}_{participant}_assignsubmission_file`, as a folder or a file's prefix."""

import re
from collections.abc import Sequence

from judge.bank.model import Lab
from judge.intake.files import Item
from judge.intake.students import Student
from judge.intake.systems import Found, are_most, group_items

# Only the group of those who are in no group has no number.
_FORM = re.compile(
    r"(?P<origin>(?P<name>.*?)(?:_(?P<number>\d+))?_assignsubmission_(?P<plugin>[a-z\d]+)(?:_|$))"
    r"(?P<file>.*)",
    re.S,
)
_BLIND = "Participant"


def read(items: Sequence[Item], labs: Sequence[Lab]) -> Found | None:
    people, others = group_items(items, _parse)
    if not are_most(sum(map(len, people.values())), others):
        return None
    return [_student(id, parts) for id, parts in people.items()], others


def _parse(item: Item) -> tuple[str, tuple[re.Match[str], Item]] | None:
    if (found := _FORM.fullmatch(item.name)) and (id := found["number"] or found["name"]):
        return id, (found, item.renamed(found["file"]))
    return None


def _student(id: str, parts: Sequence[tuple[re.Match[str], Item]]) -> Student:
    first = min((found for found, _item in parts), key=lambda found: found["plugin"] != "file")
    name = "" if first["name"] == _BLIND else first["name"]
    return Student.of(id, [item for _found, item in parts], name=name, origin=first["origin"])
