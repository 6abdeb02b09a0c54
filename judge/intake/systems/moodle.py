"""`{name}_{participant}_assignsubmission_file`, as a folder or at the start of a file's name."""

import re
from collections.abc import Sequence

from judge.bank.model import Lab
from judge.intake.entry import Entry
from judge.intake.students import Student
from judge.intake.systems import Found, prevail

# Only the group of those who are in no group has no number.
_FORM = re.compile(
    r"(?P<origin>(?P<name>.*?)(?:_(?P<number>\d+))?_assignsubmission_(?P<plugin>[a-z\d]+)(?:_|$))"
    r"(?P<file>.*)",
    re.S,
)
_BLIND = "Participant"


def read(entries: Sequence[Entry], labs: Sequence[Lab]) -> Found | None:
    people: dict[str, list[tuple[re.Match[str], Entry]]] = {}
    others = []
    for entry in entries:
        if (found := _FORM.fullmatch(entry.name)) and (id := found["number"] or found["name"]):
            people.setdefault(id, []).append((found, entry.renamed(found["file"])))
        else:
            others.append(entry)
    if not prevail(sum(map(len, people.values())), others):
        return None
    return [_student(id, parts) for id, parts in people.items()], others


def _student(id: str, parts: Sequence[tuple[re.Match[str], Entry]]) -> Student:
    first = min((found for found, _entry in parts), key=lambda found: found["plugin"] != "file")
    name = "" if first["name"] == _BLIND else first["name"]
    return Student.of(id, [entry for _found, entry in parts], name=name, origin=first["origin"])
