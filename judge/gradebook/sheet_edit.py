"""Put numbers into one sheet of a workbook.

Saving through openpyxl would drop charts, pictures and the stored values of formulas, so only the
XML of those cells is replaced.
"""

import io
import re
import zipfile
from collections.abc import Iterator
from decimal import Decimal

from openpyxl.utils import column_index_from_string, get_column_letter

from judge.errors import UsageError
from judge.gradebook.table import Changes
from judge.i18n import _

_FORMULA = re.compile(r"<(?:\w+:)?f[\s>/]")
_AFTER_CALCULATION = (
    "oleSize|customWorkbookViews|pivotCaches|smartTagPr|smartTagTypes|webPublishing"
    "|fileRecoveryPr|webPublishObjects|extLst"
)


def rewrite(sheet: str, file: str, data: bytes, changes: Changes, _decimal_mark: str) -> bytes:
    wanted: dict[int, dict[int, Decimal]] = {}
    for (row, column), number in changes.items():
        wanted.setdefault(row + 1, {})[column + 1] = number
    written = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(written, "w") as new:
        for part in old.infolist():
            xml = old.read(part).decode("latin-1")  # It gives every byte back as it was.
            if part.filename == sheet:
                xml = "".join(_sheet(xml, wanted, file))
            elif part.filename == "xl/workbook.xml" and has_formulas(data):
                xml = _recalculating(xml)
            new.writestr(part, xml.encode("latin-1"))
    return written.getvalue()


def has_formulas(data: bytes) -> bool:
    with zipfile.ZipFile(io.BytesIO(data)) as book:
        sheets = (book.read(name) for name in book.namelist() if "worksheets/" in name)
        return any(_FORMULA.search(xml.decode("latin-1")) for xml in sheets)


def _elements(name: str, xml: str) -> Iterator[re.Match[str]]:
    """Each has the groups `prefix`, `attributes` and `body`."""
    start = rf"<(?P<prefix>(?:\w+:)?){name}(?P<attributes>(?:\s[^<>]*?)?)"
    return re.finditer(rf"{start}(?:/>|>(?P<body>.*?)</(?P=prefix){name}\s*>)", xml, re.DOTALL)


def _attribute(element: re.Match[str], name: str) -> str:
    found = re.search(rf"""\s{name}\s*=\s*["'](\w+)""", element["attributes"])
    return found[1] if found else ""


def _sheet(xml: str, wanted: dict[int, dict[int, Decimal]], file: str) -> Iterator[str]:
    number = done = 0
    # Spreadsheets write no comments or CDATA here, inside which a tag would not be one.
    for row in () if "<!" in xml else _elements("row", xml):
        number = int(_attribute(row, "r") or number + 1)
        if number in wanted and row["body"]:
            yield xml[done : row.start("body")]
            yield from _row(row, number, wanted.pop(number), file)
            done = row.end("body")
    if wanted:
        message = _("{file} is written in a way that cannot be filled. Save it again in Excel.")
        raise UsageError(message.format(file=file))
    yield xml[done:]


def _row(row: re.Match[str], number: int, values: dict[int, Decimal], file: str) -> Iterator[str]:
    xml, prefix, waiting = row["body"], row["prefix"], sorted(values)

    def new_cell(style: str = "") -> str:
        column = waiting.pop(0)
        attributes = f'r="{get_column_letter(column)}{number}"' + (style and f' s="{style}"')
        return f"<{prefix}c {attributes}><{prefix}v>{values[column]:f}</{prefix}v></{prefix}c>"

    column = done = 0
    for cell in _elements("c", xml):
        letters = _attribute(cell, "r").rstrip("0123456789")
        column = column_index_from_string(letters) if letters else column + 1
        yield xml[done : cell.start()]
        done = cell.end()
        while waiting and waiting[0] < column:
            yield new_cell()
        if column not in values:
            yield cell[0]
        elif _FORMULA.search(cell[0]):
            message = _("{file}: cell {cell} holds a formula. Clear it, or give another --column.")
            raise UsageError(message.format(file=file, cell=f"{get_column_letter(column)}{number}"))
        else:
            yield new_cell(_attribute(cell, "s"))
    while waiting:
        yield new_cell()
    yield xml[done:]


def _recalculating(xml: str) -> str:
    """A total's stored value is now stale, so the workbook asks to be calculated when opened."""
    xml = re.sub(r"""\sfullCalcOnLoad=["']\w*["']""", "", xml)
    xml, found = re.subn(r"<(?:\w+:)?calcPr\b", r'\g<0> fullCalcOnLoad="1"', xml)
    if found:
        return xml
    following = rf"<(\w+:|)(?:{_AFTER_CALCULATION})\b|</(\w+:|)workbook>"
    return re.sub(following, r'<\1\2calcPr fullCalcOnLoad="1"/>\g<0>', xml, count=1)
