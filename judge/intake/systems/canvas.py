"""Canvas: `{name}_[LATE_]{user}_{attachment}_{file}`, with no folders."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from msgspec.structs import replace

from judge.bank.model import Lab
from judge.intake.files import UPLOAD_MARK, Item
from judge.intake.lab_matching import names_lab
from judge.intake.students import Student
from judge.intake.systems import Found, are_most, group_items
from judge.languages.registry import is_header
from judge.notes import Note
from judge.policy import Receipt

_FILE = r"_(?:(?P<attachment>[1-9]\d{0,19})_(?P<file>.+)|(?P<typed>(?:text|link)\.html))"
# Anonymous grading has no name, and letters in the id.
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?anon_(?P<user>(?!LATE_)[A-Za-z\d]+)" + _FILE, re.S)
_NUMBERS = re.compile(r"_(?P<late>LATE_|late_)?(?P<user>\d+)" + _FILE + r"\Z", re.S)


class _Upload(NamedTuple):
    attachment: int
    user: str
    name: str
    late: bool
    item: Item

    @property
    def digits(self) -> tuple[int, int]:
        return len(self.user), len(str(self.attachment))


def read(items: Sequence[Item], labs: Sequence[Lab], known: Mapping[str, str]) -> Found | None:
    readings = {item.name: [*_readings(item)] for item in items}
    sure = Counter(each[0].digits for each in readings.values() if len(each) == 1)
    usual = max(sure, key=sure.__getitem__, default=None)

    def parse(item: Item) -> tuple[str, _Upload] | None:
        best = max(readings[item.name], key=lambda e: _likelihood(e, known, usual), default=None)
        return best and (best.user, best)

    users, others = group_items(items, parse)
    files = [each for uploads in users.values() for each in uploads if not each.item.is_folder]
    if not are_most(len(files), others) or _is_coincidence(files, labs):
        return None
    return [_student(user, uploads, labs) for user, uploads in users.items()], others


def _readings(item: Item) -> Iterator[_Upload]:
    """Each way to split a name, of which `team_1_101_9001_a.py` has two.

    A group's name may end in a number, and a file's may begin with one.
    """
    found = _ANONYMOUS.fullmatch(item.name) or _NUMBERS.search(item.name)
    while found:
        name = item.name[: found.start()]
        restored = item.renamed(found["file"] or found["typed"])
        attachment, late = int(found["attachment"] or 0), bool(found["late"])
        yield _Upload(attachment, found["user"], "" if name == "anon" else name, late, restored)
        if late or found.re is _ANONYMOUS:
            return
        found = _NUMBERS.match(item.name, found.end("user"))


def _likelihood(
    upload: _Upload, known: Mapping[str, str], usual: tuple[int, int] | None
) -> tuple[bool, bool, int, bool]:
    """By the roster, then by the lengths of the download's other numbers.

    Last, a number below 100 is more likely part of a group's name than an id.
    """
    letters = [
        sorted(filter(str.isalpha, e.lower())) for e in (upload.name, known.get(upload.user, ""))
    ]
    unusual = sum(abs(a - b) for a, b in zip(upload.digits, usual or upload.digits, strict=True))
    is_user = upload.user in known
    return is_user and letters[0] == letters[1], is_user, -unusual, min(upload.digits) > 2


def _is_coincidence(uploads: Sequence[_Upload], labs: Sequence[Lab]) -> bool:
    """Whether the numbers are people's own, as in `ann_2026_8_x.py`, `lab_7_2_ann.py`."""
    people = {(each.user, each.name) for each in uploads}
    names = {name for _user, name in people}
    if len(people) > len({user for user, _name in people}):
        return True
    if len(names) > 1 or names == {""}:
        return False
    attachments = [each.attachment for each in uploads if each.attachment]
    start = "{0.name}_{0.user}".format(uploads[0])
    return len(set(attachments)) < len(attachments) or any(names_lab(start, lab) for lab in labs)


def _student(user: str, uploads: list[_Upload], labs: Sequence[Lab]) -> Student:
    uploads = sorted(uploads, key=lambda each: each.attachment, reverse=True)
    versions: dict[str, list[Item]] = {}
    for upload in uploads:
        versions.setdefault(_first_name(upload.item, labs), []).append(upload.item)
    items, notes = [], []
    for name, (latest, *earlier) in versions.items():
        # `part-1.py` may be no earlier `part-2.py`, so it keeps its name and a lab may take it.
        items += [latest.renamed(name), *(replace(e, age=at) for at, e in enumerate(earlier, 1))]
        if earlier:
            notes.append(Note("latest_upload", {"file": name, "chosen": latest.name}))
    receipt = Receipt(late=uploads[0].late)
    return Student.of(user, items, name=uploads[0].name, receipt=receipt, notes=tuple(notes))


def _first_name(item: Item, labs: Sequence[Lab]) -> str:
    """`main.py` for `main-1.py`. A data file keeps its name, as a program may open it by either."""
    name = PurePosixPath(item.name)
    if item.is_folder or not (item.may_be_work or is_header(item.name)):
        return item.name
    stem = re.sub(f"(?<=.){UPLOAD_MARK}$", "", name.stem)
    if stem == name.stem or any(names_lab(name.stem, e) and not names_lab(stem, e) for e in labs):
        return item.name  # As in `lab-7.py`.
    return stem + name.suffix
