"""Read, fill and write xlsx workbooks.

Saving an instructor's workbook through openpyxl would drop charts, pictures and the stored values
of formulas, so filling one replaces only the XML of the cells that change.
"""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from decimal import Decimal
from functools import partial
from typing import Any

from openpyxl import Workbook, load_workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import column_index_from_string, get_column_letter

from judge.errors import UsageError
from judge.gradebook.table import MAX_CELLS, MAX_ROWS, Changes, Table, too_large, within_limits
from judge.i18n import _

MAX_UNPACKED_MB = 100
MAX_PARTS = 2000
_MAX_STYLE_TAGS = 300_000
_FORMULA = re.compile(r"<(?:\w+:)?f[\s>/]")
_AFTER_CALCULATION = (
    "oleSize|customWorkbookViews|pivotCaches|smartTagPr|smartTagTypes|webPublishing"
    "|fileRecoveryPr|webPublishObjects|extLst"
)
Cell = str | float | None
# What XML cannot hold.
_UNWRITABLE = dict.fromkeys(
    (*range(9), 11, 12, *range(14, 32), *range(0xD800, 0xE000), 0xFFFE, 0xFFFF), "\ufffd"
)


def read_sheets(data: bytes, file: str) -> list[Table]:
    """The visible sheets, read after a check that the workbook is safe to open."""
    try:
        _check(data, file)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # About features that only saving would lose.
            return list(_sheets(data, file))
    except UsageError:
        raise
    except Exception as error:  # openpyxl passes on whatever its parsers raise.
        message = _("{file} is damaged, or is not an xlsx workbook. Save it again as xlsx or CSV.")
        raise UsageError(message.format(file=file)) from error


def _check(data: bytes, file: str) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = archive.infolist()
        if len(parts) > MAX_PARTS or sum(each.file_size for each in parts) > MAX_UNPACKED_MB << 20:
            message = _(
                "{file} unpacks to more than {size} MB or {parts} parts. "
                "Copy the class's sheet to a new workbook."
            )
            raise UsageError(message.format(file=file, size=MAX_UNPACKED_MB, parts=MAX_PARTS))
        tags = 0
        for part in parts:
            # Only these are unpacked no further than the size that the archive states.
            if part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise zipfile.BadZipFile
            with archive.open(part) as stream:
                content = stream.read(part.file_size + 1)
            # An entity can grow a hundredfold, and no spreadsheet declares one.
            if b"<!ENTITY" in content.replace(b"\0", b"") and not part.filename.endswith(".svg"):
                raise zipfile.BadZipFile
            count = content.count(b"<") - content.count(b"</")
            tags += count
            if tags > 3 * MAX_CELLS or ("styles" in part.filename and count > _MAX_STYLE_TAGS):
                raise too_large(file)


def _sheets(data: bytes, file: str) -> Iterator[Table]:
    book: Any = load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
    cells = 0
    for sheet in book.worksheets:
        if sheet.sheet_state != "visible":
            continue
        sheet.reset_dimensions()  # The stated size is often wrong, and every row is padded to it.
        rows = within_limits(_rows(sheet, file), file)
        cells += sum(len(row) or 1 for row in rows)
        if cells > MAX_CELLS:
            raise too_large(file)
        edit = partial(_rewrite, sheet._worksheet_path, file)
        yield Table(file, rows, edit, sheet=sheet.title)


def _rows(sheet: Any, file: str) -> Iterator[list[str]]:
    """The rows, less the empty ones that formatting a whole column leaves at the end."""
    empty = seen = 0
    for row in sheet.iter_rows():
        seen += len(row) or 1
        if seen > 2 * MAX_CELLS:
            raise too_large(file)
        cells = [_text(cell) for cell in row]
        if any(cells):
            yield from ([] for _gap in range(min(empty, MAX_ROWS + 1)))
            yield cells
        empty = 0 if any(cells) else empty + 1


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, datetime):
        return value.isoformat(" ", "seconds")
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        value = int(value)
    # A format such as 00000 is how a spreadsheet shows a number with leading zeros.
    if isinstance(value, int) and re.fullmatch("0{2,30}", cell.number_format):
        return str(value).zfill(len(cell.number_format))
    return str(value)


def _rewrite(sheet: str, file: str, data: bytes, changes: Changes, _decimal_mark: str) -> bytes:
    wanted: dict[int, dict[int, Decimal]] = {}
    for (row, column), number in changes.items():
        wanted.setdefault(row + 1, {})[column + 1] = number
    written = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(data)) as old, zipfile.ZipFile(written, "w") as new:
        for part in old.infolist():
            xml = old.read(part).decode("latin-1")  # It gives every byte back as it was.
            if part.filename == sheet:
                xml = "".join(_filled_sheet(xml, wanted, file))
            elif part.filename == "xl/workbook.xml" and has_formulas(data):
                xml = _recalculating(xml)
            new.writestr(part, xml.encode("latin-1"))
    return written.getvalue()


def has_formulas(data: bytes) -> bool:
    with zipfile.ZipFile(io.BytesIO(data)) as book:
        sheets = (book.read(name) for name in book.namelist() if "worksheets/" in name)
        return any(_FORMULA.search(xml.decode("latin-1")) for xml in sheets)


def _elements(name: str, xml: str) -> Iterator[re.Match[str]]:
    """The elements of this name, each with the groups `prefix`, `attributes` and `body`."""
    start = rf"<(?P<prefix>(?:\w+:)?){name}(?P<attributes>(?:\s[^<>]*?)?)"
    return re.finditer(rf"{start}(?:/>|>(?P<body>.*?)</(?P=prefix){name}\s*>)", xml, re.DOTALL)


def _attribute(element: re.Match[str], name: str) -> str:
    found = re.search(rf"""\s{name}\s*=\s*["'](\w+)""", element["attributes"])
    return found[1] if found else ""


def _filled_sheet(xml: str, wanted: dict[int, dict[int, Decimal]], file: str) -> Iterator[str]:
    number = done = 0
    # Spreadsheets write no comments or CDATA here, inside which a tag would not be one.
    for row in () if "<!" in xml else _elements("row", xml):
        number = int(_attribute(row, "r") or number + 1)
        if number in wanted and row["body"]:
            yield xml[done : row.start("body")]
            yield from _filled_row(row, number, wanted.pop(number), file)
            done = row.end("body")
    if wanted:
        message = _("{file} is written in a way that cannot be filled. Save it again in Excel.")
        raise UsageError(message.format(file=file))
    yield xml[done:]


def _filled_row(
    row: re.Match[str], number: int, values: dict[int, Decimal], file: str
) -> Iterator[str]:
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
    """Have the workbook calculated when it is opened, as a total's stored value is stale."""
    xml = re.sub(r"""\sfullCalcOnLoad=["']\w*["']""", "", xml)
    xml, found = re.subn(r"<(?:\w+:)?calcPr\b", r'\g<0> fullCalcOnLoad="1"', xml)
    if found:
        return xml
    following = rf"<(\w+:|)(?:{_AFTER_CALCULATION})\b|</(\w+:|)workbook>"
    return re.sub(following, r'<\1\2calcPr fullCalcOnLoad="1"/>\g<0>', xml, count=1)


def scores_xlsx(rows: Iterable[Sequence[Cell]]) -> bytes:
    """A new workbook, whose first row is the header. Text stays text, whatever it looks like."""
    table = [list(row) for row in rows]
    book = Workbook(write_only=True)
    sheet = book.create_sheet("scores")
    sheet.freeze_panes = "C2"
    for index, column in enumerate(zip(*table, strict=False), 1):
        longest = max(len(str(cell or "")) for cell in column)
        sheet.column_dimensions[get_column_letter(index)].width = min(max(longest + 4, 9), 60)
    if table:
        sheet.auto_filter.ref = f"A1:{get_column_letter(len(table[0]))}{len(table)}"
    for index, row in enumerate(table):
        sheet.append([_written_cell(sheet, value, heading=index == 0) for value in row])
    written = io.BytesIO()
    book.save(written)
    return written.getvalue()


def _written_cell(sheet: Any, value: Cell, heading: bool) -> Any:
    if not isinstance(value, str) or not value:
        return None if value == "" else value
    cell = WriteOnlyCell(sheet, value.translate(_UNWRITABLE))
    cell.data_type = "s"
    # So that it is still text after somebody edits it.
    cell.number_format = "@" if len(value) < 256 else "General"
    if heading:
        cell.font = Font(bold=True)
    return cell
