"""The rows under a header that are not students."""

import re

from judge.gradebook.headers import IDS, KEYS
from judge.gradebook.layout import Layout
from judge.gradebook.spelling import squashed, tidy

_MAXIMUM = re.compile(r"pointspossible|max(imum)?(points|score)?|outof|fullmarks|คะแนนเต็ม")
_SUMMARY = re.compile(
    r"(grand)?(total|sum|count|average|mean|median)(\d*students?)?\d*"
    r"|(รวม(ทั้งหมด|ทั้งสิ้น)?|(ค่า|คะแนน)?เฉลี่ย)(\d+คน)?"
)


def is_student(layout: Layout, row: int, ids: dict[str, str], name: str) -> bool:
    """Not a row of maximums or totals, a remark, or the header again on a printout's next page."""
    header, cells = layout.header, layout.table.rows[row]
    if not squashed("".join((*ids.values(), name))) or (
        header.row >= 0 and cells == layout.table.rows[header.row]
    ):
        return False
    first, *others = (cell.strip() for cell in cells if cell.strip())
    if header.system in ("canvas", "moodle"):
        return bool(others) and bool(re.search(r"\d", ids.get(KEYS[header.system], "")))
    if header.system != "plain":
        return bool(others and ids)
    alone = len(ids) + bool(name) == 1 and "username" not in ids
    if alone and (_SUMMARY.fullmatch(squashed(first)) or is_maximum_row(layout, row, first)):
        return False
    remark = first.startswith("# ") or (
        first.count(" ") > 1 and not re.fullmatch(r"[\d -]+", first)
    )
    return bool(others) or not remark or not ids.keys() - {"student"}


def is_maximum_row(layout: Layout, row: int, label: str) -> bool:
    """Max may also be a student, who has an id as the others do."""
    ids = [layout.cell(row, role) for role in IDS if role in layout.header.columns]
    if squashed(label) == "max" and (not ids or set(ids) - {"", tidy(label)}):
        return False
    return bool(_MAXIMUM.fullmatch(squashed(label)))
