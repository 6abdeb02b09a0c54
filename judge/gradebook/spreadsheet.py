"""Read the sheets of an xlsx workbook, after seeing that it is safe to open."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from typing import Any

from openpyxl import load_workbook

from judge.errors import UsageError
from judge.gradebook.sheet_edit import rewrite
from judge.gradebook.table import MOST_CELLS, MOST_ROWS, Table, too_large, within_limits
from judge.i18n import _

MOST_UNPACKED_MB = 100
MOST_PARTS = 2000
_MOST_STYLE_TAGS = 300_000


def read_sheets(data: bytes, file: str) -> list[Table]:
    """The visible ones."""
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
        if (
            len(parts) > MOST_PARTS
            or sum(each.file_size for each in parts) > MOST_UNPACKED_MB << 20
        ):
            message = _(
                "{file} unpacks to more than {size} MB or {parts} parts. "
                "Copy the class's sheet to a new workbook."
            )
            raise UsageError(message.format(file=file, size=MOST_UNPACKED_MB, parts=MOST_PARTS))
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
            if tags > 3 * MOST_CELLS or ("styles" in part.filename and count > _MOST_STYLE_TAGS):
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
        if cells > MOST_CELLS:
            raise too_large(file)
        edit = partial(rewrite, sheet._worksheet_path, file)
        yield Table(file, rows, edit, sheet=sheet.title)


def _rows(sheet: Any, file: str) -> Iterator[list[str]]:
    """Without the empty rows at the end, which formatting a whole column leaves there."""
    empty = seen = 0
    for row in sheet.iter_rows():
        seen += len(row) or 1
        if seen > 2 * MOST_CELLS:
            raise too_large(file)
        cells = [_text(cell) for cell in row]
        if any(cells):
            yield from ([] for _gap in range(min(empty, MOST_ROWS + 1)))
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
