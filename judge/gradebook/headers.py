"""What a column holds, from its header in English or Thai, and which system wrote the file."""

import re
from collections.abc import Sequence
from typing import Literal

from judge.gradebook.spelling import squashed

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
    "section": "sections?|sec|sect|section(no|name|number)|groups?|class"
    "|(กลุ่ม|ตอน|หมู่|ห้อง)(เรียน|ที่)?|เซค|เซคชั่น",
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
IDENTITY = (*IDS, "alias", "student", "name", "first", "last", "section")


def columns_of(header: Sequence[str]) -> Columns:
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


def system_of(header: Sequence[str], columns: Columns) -> System:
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
