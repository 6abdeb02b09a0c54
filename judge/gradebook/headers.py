"""Find a table's header, what each column holds, and which course system wrote it.

English and Thai headers are known by their words. A table in another language, or with no header,
is known by its shape.
"""

import re
from collections.abc import Callable, Sequence
from typing import Literal

from msgspec import Struct

from judge.gradebook.normalise import squashed, tidy, written_id
from judge.gradebook.table import MAX_COLUMNS

System = Literal["plain", "canvas", "moodle", "blackboard", "brightspace"]
Columns = dict[str, int]

_LEARNER = "(นักศึกษา|นิสิต|นักเรียน|ผู้เรียน|นศ)"
_SPELLINGS = {
    "number": "student(id|no|number|code|idnumber)|(std|stu)(id|no|code)|sid|sisuserid|sisid"
    "|id(number|no)|orgdefinedid|(matric|matriculation|registration|reg|roll)(no|number)"
    f"|(รหัส|เลข|หมายเลข)(ประจำตัว{_LEARNER}?|ทะเบียน{_LEARNER}?|{_LEARNER})",
    "id": "id|userid|รหัส",
    "username": "username|user|login|loginid|sisloginid|netid|ชื่อผู้ใช้(งาน)?",
    "email": "(student)?e?mail(address)?|(ที่อยู่)?อีเม(ล|ล์|ลล์)",
    "alias": "alias(es)?|downloadid|canvas(user)?id|participant(number)?|ชื่อในไฟล์",
    "student": f"student|{_LEARNER}",
    "name": "(full|student|display)name|namesurname|ชื่อเต็ม"
    f"|ชื่อ(และ)?(นาม|ชื่อ)?สกุล{_LEARNER}?|ชื่อ{_LEARNER}|ชื่อนามสกุล.*|ชื่อสกุล.*",
    # The whole name, unless the family name has a column too.
    "first": "name|(first|given|fore)names?|first|ชื่อ(จริง|ต้น|ตัว)?",
    "last": "(last|family|sur)name|last|(นาม|ชื่อ)?สกุล",
    # The section, unless that has a column too.
    "group": "groups?|groupe|gruppe|gruppo|grupo|groep|grupa|กลุ่ม(ที่)?",
    "team": "teams?|(team|group)name|(project|lab)(team|group)|ทีม|ชื่อ(กลุ่ม|ทีม)|กลุ่มงาน",
    "section": "sections?|sec|sect|section(no|name|number)|class"
    "|กลุ่มเรียน|(ตอน|หมู่|ห้อง)(เรียน|ที่)?|เซค|เซคชั่น",
    "identifier": "identifier|ตัวระบุ",
    "grade": "grade|เกรด|คะแนน(ที่ได้)?",
    "maximum": "maximumgrade|(คะแนน|เกรด)(เต็ม|สูงสุด)",
    "scale": "scale",
    "changeable": "gradecanbechanged",
    "submitted": "lastmodifiedsubmission",
    "end": "endoflineindicator",
}
# Folding takes SARA AM apart, so the patterns must have it apart too.
_ROLES = {
    role: re.compile(pattern.replace("\u0e33", "\u0e4d\u0e32"))
    for role, pattern in _SPELLINGS.items()
}
IDS = ("number", "id", "username", "email", "identifier")
KEYS = {"canvas": "id", "moodle": "identifier", "blackboard": "username"}
"""The column whose ids are those in the system's own download."""
IDENTITY = (*IDS, "alias", "student", "name", "first", "last", "section", "group", "team")
HEADER_WITHIN = 50
"""Rows, of which those above it are a title."""
Rows = Sequence[list[str]]
PARTICIPANT = re.compile(r"[^\d@]{2,40}?(\d{1,12})")


class Header(Struct, frozen=True):
    row: int
    """-1 in a list that has none."""
    system: System
    columns: Columns

    @property
    def weight(self) -> tuple[bool, bool, int]:
        """How like a header the row is. A title such as `Section,1` has fewer of its words."""
        known = self.columns.keys() & IDENTITY
        return self.system != "plain", self.row >= 0, len(known) + bool(known & set(IDS))


def find_header(rows: Rows) -> Header | None:
    """The row that is most like a header of students, among the first of a table."""
    rows = [row[:MAX_COLUMNS] for row in rows[: 2 * HEADER_WITHIN]]
    found = []
    for index, row in enumerate(rows[:HEADER_WITHIN]):
        columns = _columns_of(row)
        system = _system_of(row, columns)
        if worksheet := _translated_worksheet(rows, index, columns, system):
            return Header(index, "moodle", worksheet)
        if system == "plain" and (centre := _translated_blackboard(row, columns)):
            return Header(index, "blackboard", centre)
        if system != "plain":
            return Header(index, system, columns)
        # A student may be called Name, but no header is a long number.
        numeric = any(re.fullmatch(r"\d{7,}", written_id(cell)) for cell in row)
        if (columns.keys() - {"section", "group", "team", "alias"}) & set(IDENTITY) and not numeric:
            found.append(Header(index, system, columns))
    if found:
        return max(found, key=lambda each: each.weight)
    return Header(-1, "plain", bare) if (bare := _bare_list(rows)) else None


def _columns_of(header: Sequence[str]) -> Columns:
    """The first column of each role, where a header that is only that word comes first."""
    cells = [(index, cell) for index, cell in enumerate(header) if 0 < len(cell) <= 80]
    # As in `รหัสนิสิต (Student ID)` and `Name (Thai)`. A number in brackets marks a grade column.
    starts = [
        (index, re.split(r"[(/\n]", cell)[0])
        for index, cell in cells
        if re.search(r"[(/\n]\s*[^\d\s]", cell) and not re.search(r"\(\d+\)|\[", cell)
    ]
    columns: Columns = {}
    for index, cell in cells + starts:
        key = squashed(cell)
        role = next((role for role, each in _ROLES.items() if each.fullmatch(key)), None)
        if role and index not in columns.values():
            columns.setdefault(role, index)
    return columns


def is_name_heading(cell: str) -> bool:
    """Whether a cell heads a part of the name, as in the second line of a header."""
    return any(_ROLES[role].fullmatch(squashed(cell)) for role in ("first", "last"))


def _system_of(header: Sequence[str], columns: Columns) -> System:
    keys = {squashed(cell) for cell in header}
    if "identifier" in columns and columns.keys() & {"maximum", "scale", "submitted"}:
        return "moodle"
    if "end" in columns or "orgdefinedid" in keys:
        return "brightspace"
    # In a sheet of one's own, a small number in brackets is the maximum.
    assignments = any(re.search(r"\((?!100\))\d{3,}\)\s*$", cell) for cell in header)
    if "id" in columns and (
        keys & {"sisloginid", "sisuserid"} or (assignments and "student" in keys)
    ):
        return "canvas"
    marked = any(re.search(r"\|\s*\d+\s*$|\[Total Pts", cell, re.IGNORECASE) for cell in header)
    if "username" in columns and (marked or {"lastaccess", "availability"} <= keys):
        return "blackboard"
    return "plain"


def _translated_worksheet(rows: Rows, at: int, known: Columns, system: System) -> Columns | None:
    """A Moodle worksheet's columns: `Participant 7` first, the grade before a shared maximum."""
    if system not in ("plain", "moodle") or sum(map(bool, rows[at])) < 6:
        return None
    if "scale" in known or {"identifier", "grade", "maximum", "submitted"} <= known.keys():
        return None
    body = [row for row in rows[at + 1 :] if any(map(str.strip, row))]
    if not body or re.search(r"\d", rows[at][0]):
        return None
    if not all(PARTICIPANT.fullmatch(row[0].strip()) for row in body):
        return None
    cells = [[*map(tidy, column)] for column in zip(*body, strict=False)]
    maximum = known.get("maximum") or _last(cells, _is_maximum)
    if not maximum or maximum < 3:
        return None
    times = [index for index in range(maximum + 1, len(cells)) if _is_times(cells[index])]
    if not times:
        return None
    columns = {"identifier": 0, "grade": maximum - 1, "maximum": maximum, "submitted": times[0]}
    if 2 * len(set(cells[1])) > len(body):  # Under blind marking the status stands here.
        columns["name"] = 1
    if email := _last(cells[:maximum], lambda column: all("@" in cell for cell in column)):
        columns["email"] = email
    return columns | {role: index for role, index in known.items() if role != "grade"}


def _translated_blackboard(header: list[str], known: Columns) -> Columns | None:
    """Blackboard's columns: the first three are fixed, and a grade's ends in its number."""
    if any(re.search(r"\]\s*\|\s*\d+\s*$", cell) for cell in header[3:]):
        return {"last": 0, "first": 1, "username": 2} | known
    return None


def _bare_list(rows: Rows) -> Columns | None:
    """The columns of ids with no header, and perhaps a name and an email address beside each."""
    body = [row for row in rows if any(map(str.strip, row))]
    cells = list(zip(*body, strict=False))

    def those(pattern: str) -> list[int]:
        return [
            index
            for index, column in enumerate(cells)
            if all(re.fullmatch(pattern, written_id(cell)) for cell in column)
        ]

    ids, names = those(r"[A-Za-z]{0,3}\d{4,}"), those(r"[^\d@]+")
    if len(ids) != 1:
        return None
    columns = dict(zip(("first", "last"), names, strict=False))
    return columns | dict(zip(("number", "email"), ids + those(r"\S+@\S+"), strict=False))


def _last(cells: Sequence[Sequence[str]], test: Callable[[Sequence[str]], bool]) -> int | None:
    return next((index for index in reversed(range(len(cells))) if test(cells[index])), None)


def _is_maximum(column: Sequence[str]) -> bool:
    return len(set(column)) == 1 and bool(re.fullmatch(r"\d{1,5}([.,]\d+)?", column[0]))


def _is_times(column: Sequence[str]) -> bool:
    return all(cell == "-" or re.search(r"\d:\d\d", cell) for cell in column)
