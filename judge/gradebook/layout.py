"""Find the class's table in a file: its separator or sheet, its header and its students' rows."""

import re
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from judge.errors import UsageError
from judge.gradebook import csv_file
from judge.gradebook.headers import HEADER_WITHIN, IDS, KEYS, Header, find_header, is_name_heading
from judge.gradebook.normalise import squashed, tidy, without_title
from judge.gradebook.table import MAX_COLUMNS, MAX_MB, Table
from judge.i18n import _
from judge.values import clip

_MAXIMUM = re.compile(r"pointspossible|max(imum)?(points|score)?|outof|fullmarks|คะแนนเต็ม")
_SUMMARY = re.compile(
    r"(grand)?(total|sum|count|average|mean|median)(\d*students?)?\d*"
    r"|(รวม(ทั้งหมด|ทั้งสิ้น)?|(ค่า|คะแนน)?เฉลี่ย)(\d+คน)?"
)


class Layout(Struct, frozen=True):
    """A table with the header that was found in it."""

    table: Table
    header: Header

    @property
    def titles(self) -> list[str]:
        cells = self.table.rows[self.header.row] if self.header.row >= 0 else []
        return [*map(tidy, cells[:MAX_COLUMNS])]

    @property
    def body(self) -> range:
        return range(self.header.row + 1, len(self.table.rows))

    def cell(self, row: int, role: str) -> str:
        return tidy(self.table.cell(row, self.header.columns.get(role)))


def read_file(path: Path) -> bytes:
    """The file's bytes, up to one more than `find_layouts` takes."""
    try:
        with path.open("rb") as file:
            return file.read((MAX_MB << 20) + 1)
    except OSError as error:
        message = _("{file}: {reason}. Give a class list or a gradebook, as CSV or xlsx.")
        raise UsageError(message.format(file=path, reason=error.strerror)) from error


def find_layouts(data: bytes, file: str) -> list[Layout]:
    """The file's table, or each sheet of a workbook that is as like a class list as any other."""
    if len(data) > MAX_MB << 20:
        message = _("{file} is larger than {limit} MB. Export one class, with fewer columns.")
        raise UsageError(message.format(file=file, limit=MAX_MB))
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        message = _(
            "{file} is an old Excel file, or has a password. Save it as xlsx or CSV without one."
        )
        raise UsageError(message.format(file=file))
    return _in_workbook(data, file) if data.startswith(b"PK\3\4") else [_in_text(data, file)]


def _in_workbook(data: bytes, file: str) -> list[Layout]:
    from judge.gradebook.xlsx import read_sheets

    sheets = read_sheets(data, file)
    found = [Layout(each, header) for each in sheets if (header := find_header(each.rows))]
    if not found:
        raise _no_header(file, sheets[0].rows if sheets else [])
    best = max(found, key=lambda each: each.header.weight).header
    if best.system == "plain" and best.columns.keys() & IDS:
        return [
            each
            for each in found
            if each.header.columns.keys() & IDS and (each.header.row < 0) == (best.row < 0)
        ]
    return [each for each in found if each.header.weight == best.weight]


def _in_text(data: bytes, file: str) -> Layout:
    text = csv_file.text_of(data, file)
    found = []
    for separator in csv_file.SEPARATORS:
        rows = csv_file.first_rows(text, separator, 2 * HEADER_WITHIN)
        if header := find_header(rows):
            found.append((header.weight, len(rows[header.row]), separator, header))
    if not found:
        raise _no_header(file, csv_file.first_rows(text, ",", HEADER_WITHIN))
    *_weight, separator, header = max(found, key=lambda each: each[:2])
    return Layout(csv_file.read_table(text, separator, file), header)


def _no_header(file: str, rows: Sequence[list[str]]) -> UsageError:
    first = next((", ".join(row) for row in rows if any(map(str.strip, row))), None)
    if first is None:
        return UsageError(_("{file} is empty. Export it again.").format(file=file))
    message = _(
        "{file}: no column of students was found; the file begins `{start}`. "
        "Head one column `Student ID`, `Username`, `Email` or `Name`."
    )
    return UsageError(message.format(file=file, start=clip(tidy(first), 60)))


def name_columns(layout: Layout, role: str) -> range:
    """The columns of a name, whose header may be merged over a title, a first and a last name.

    A merged header leaves empty cells, in CSV too. Such a column is taken while most names are
    still short of a word, and it has one for most of them.
    """
    if (start := layout.header.columns.get(role)) is None:
        return range(0)
    table, titles, end = layout.table, layout.titles, start + 1
    rows = [row for row in layout.body[:200] if table.cell(row, start)]
    needed = 1 if role == "first" and "last" in layout.header.columns else 2

    def continues(row: int) -> bool:
        name = " ".join(table.cell(row, column) for column in range(start, end))
        is_word = re.fullmatch(r"[^\d@]{2,}", table.cell(row, end))
        return len(without_title(name).split()) < needed and bool(is_word)

    while titles and not any(titles[end : end + 1]) and 2 * sum(map(continues, rows)) > len(rows):
        end += 1
    return range(start, end)


def is_student(layout: Layout, row: int, ids: dict[str, str], name: str) -> bool:
    """Whether a row is a student's, and not maximums, totals, a remark or the header again."""
    header, cells = layout.header, layout.table.rows[row]
    if not squashed("".join((*ids.values(), name))) or (
        header.row >= 0 and cells == layout.table.rows[header.row]
    ):
        return False
    if not ids and row == header.row + 1 and sum(map(is_name_heading, cells)) > 1:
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
    """Whether a row holds the maximums. Max may also be a student, who then has an id."""
    ids = [layout.cell(row, role) for role in IDS if role in layout.header.columns]
    if squashed(label) == "max" and (not ids or set(ids) - {"", tidy(label)}):
        return False
    return bool(_MAXIMUM.fullmatch(squashed(label)))
