"""Find the class's table in a file: its separator or sheet, its header and its columns."""

import re
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from judge.errors import UsageError
from judge.gradebook import delimited
from judge.gradebook.headers import IDENTITY, IDS, Columns, System, columns_of, system_of
from judge.gradebook.spelling import tidy, written_id
from judge.gradebook.table import MOST_COLUMNS, MOST_MB, Table
from judge.gradebook.unlabelled import bare_list, translated_blackboard, translated_worksheet
from judge.i18n import _
from judge.values import clip

HEADER_WITHIN = 50
"""Rows, of which those above it are a title."""


class Header(Struct, frozen=True):
    row: int
    """-1 in a list that has none."""
    system: System
    columns: Columns

    @property
    def weight(self) -> tuple[bool, bool, int]:
        """A title such as `Section,1` has a header's word too, but fewer."""
        known = self.columns.keys() & IDENTITY
        return self.system != "plain", self.row >= 0, len(known) + bool(known & set(IDS))


class Layout(Struct, frozen=True):
    table: Table
    header: Header

    @property
    def titles(self) -> list[str]:
        cells = self.table.rows[self.header.row] if self.header.row >= 0 else []
        return [*map(tidy, cells[:MOST_COLUMNS])]

    @property
    def body(self) -> range:
        return range(self.header.row + 1, len(self.table.rows))

    def cell(self, row: int, role: str) -> str:
        return tidy(self.table.cell(row, self.header.columns.get(role)))


def read_file(path: Path) -> bytes:
    """At most a byte more than `find_layouts` takes."""
    try:
        with path.open("rb") as file:
            return file.read((MOST_MB << 20) + 1)
    except OSError as error:
        message = _("{file}: {reason}. Give a class list or a gradebook, as CSV or xlsx.")
        raise UsageError(message.format(file=path, reason=error.strerror)) from error


def find_layouts(data: bytes, file: str) -> list[Layout]:
    """One, or in a workbook one for each sheet that is as like a class list as any other."""
    if len(data) > MOST_MB << 20:
        message = _("{file} is larger than {limit} MB. Export one class, with fewer columns.")
        raise UsageError(message.format(file=file, limit=MOST_MB))
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        message = _(
            "{file} is an old Excel file, or has a password. Save it as xlsx or CSV without one."
        )
        raise UsageError(message.format(file=file))
    return _in_workbook(data, file) if data.startswith(b"PK\3\4") else [_in_text(data, file)]


def _in_workbook(data: bytes, file: str) -> list[Layout]:
    from judge.gradebook.spreadsheet import read_sheets

    sheets = read_sheets(data, file)
    found = [Layout(each, header) for each in sheets if (header := _header(each.rows))]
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
    text = delimited.text_of(data, file)
    found = []
    for separator in delimited.SEPARATORS:
        rows = delimited.first_rows(text, separator, 2 * HEADER_WITHIN)
        if header := _header(rows):
            found.append((header.weight, len(rows[header.row]), separator, header))
    if not found:
        raise _no_header(file, delimited.first_rows(text, ",", HEADER_WITHIN))
    *_weight, separator, header = max(found, key=lambda each: each[:2])
    return Layout(delimited.read_table(text, separator, file), header)


def _header(rows: Sequence[list[str]]) -> Header | None:
    rows = [row[:MOST_COLUMNS] for row in rows[: 2 * HEADER_WITHIN]]
    found = []
    for index, row in enumerate(rows[:HEADER_WITHIN]):
        columns = columns_of(row)
        system = system_of(row, columns)
        if worksheet := translated_worksheet(rows, index, columns, system):
            return Header(index, "moodle", worksheet)
        if system == "plain" and (centre := translated_blackboard(row, columns)):
            return Header(index, "blackboard", centre)
        if system != "plain":
            return Header(index, system, columns)
        # A student may be called Name, but no header is a long number.
        numeric = any(re.fullmatch(r"\d{7,}", written_id(cell)) for cell in row)
        if (columns.keys() - {"section", "alias"}) & set(IDENTITY) and not numeric:
            found.append(Header(index, system, columns))
    if found:
        return max(found, key=lambda each: each.weight)
    return Header(-1, "plain", bare) if (bare := bare_list(rows)) else None


def _no_header(file: str, rows: Sequence[list[str]]) -> UsageError:
    first = next((", ".join(row) for row in rows if any(map(str.strip, row))), None)
    if first is None:
        return UsageError(_("{file} is empty. Export it again.").format(file=file))
    message = _(
        "{file}: no column of students was found; the file begins `{start}`. "
        "Head one column `Student ID`, `Username`, `Email` or `Name`."
    )
    return UsageError(message.format(file=file, start=clip(tidy(first), 60)))
